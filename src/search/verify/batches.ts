// Cuts a stream of candidates into batches that grow with the work done, so that little is read in vain
// and little is left to one thread at the end.
import type { Candidate } from '../plan/candidates.js';

// Costs are estimates in microseconds.
const CANDIDATE_COST = 7;
const BYTES_PER_COST = 3000;
/** A hop to another thread and back costs about 300, so a search does this much itself before it asks. */
export const INLINE_COST = 1500;
/** A stream that may end early starts with batches this small. */
const FIRST_BATCH_COST = 200;
const MAX_BATCH_COST = 12_000;

export function costOf({ bytes }: Candidate): number {
  return CANDIDATE_COST + bytes / BYTES_PER_COST;
}

export class BatchSource {
  #next: IteratorResult<Candidate, unknown>;
  #taken = 0;

  constructor(
    private readonly candidates: Iterator<Candidate>,
    readonly mayEndEarly: boolean,
  ) {
    this.#next = candidates.next();
  }

  get ended(): boolean {
    return this.#next.done === true;
  }

  take(): { candidates: Candidate[]; cost: number } {
    const least = this.mayEndEarly ? FIRST_BATCH_COST : this.#taken === 0 ? INLINE_COST : INLINE_COST / 2;
    const budget = Math.min(MAX_BATCH_COST, Math.max(least, this.#taken / (this.mayEndEarly ? 3 : 8)));
    const candidates: Candidate[] = [];
    let cost = 0;
    while (!this.#next.done && cost < budget) {
      const added = costOf(this.#next.value);
      if (candidates.length > 0 && added > MAX_BATCH_COST) break;
      candidates.push(this.#next.value);
      cost += added;
      this.#next = this.candidates.next();
    }
    this.#taken += cost;
    return { candidates, cost };
  }
}
