// Lists every folder again and again, a few at a time, which bounds how long a dropped event goes unnoticed.
import { setTimeout as sleep } from 'node:timers/promises';

export interface Sweepable {
  /** The folders, in groups that take a few milliseconds to list. None when no sweep is needed. */
  slices(): Iterable<string[]>;
  relist(folders: string[]): Promise<void>;
}

const BETWEEN_PASSES_MS = 5000;
/** Resting this many times as long as it works, it takes about 3% of a core. */
const REST_FACTOR = 30;
/** A slice may have waited for other work, or through a laptop's sleep. */
const MAX_REST_MS = 2000;

export class BackgroundSweep {
  /** From the end of one pass to the end of the next, as last measured. */
  periodMs = BETWEEN_PASSES_MS;

  /** Rejects once `signal` is aborted. */
  async run(target: Sweepable, signal: AbortSignal): Promise<never> {
    const rest = (ms: number): Promise<void> => sleep(ms, undefined, { signal, ref: false });
    for (;;) {
      const passBegan = performance.now();
      await rest(BETWEEN_PASSES_MS);
      for (const slice of target.slices()) {
        const began = performance.now();
        await target.relist(slice);
        await rest(Math.min((performance.now() - began) * REST_FACTOR, MAX_REST_MS));
      }
      this.periodMs = performance.now() - passBegan;
    }
  }
}
