// Learns, from one segment to the next, whether looking a piece up saves more reading than it costs. In `a->next`, the
// piece `->` is costly and rules out next to nothing, but only a trial shows that.

/** The share of the time of reading the remaining lines that a piece may take, since other threads share that reading. */
export const BUDGET_SHARE = 0.6;
/** The microseconds within which a piece counts as cheap. */
export const CHEAP_BUDGET = 300;
/** The share of the reading time that a piece is given on trust: until it has had its trials, and afterwards. */
const TRUSTED_SHARE = { untried: 0.2, tried: 0.02 };
const TRIALS = 2;

/** The microseconds that one piece may still take to narrow the lines that other pieces left. */
export class Credit {
  #microseconds = CHEAP_BUDGET;
  #trials = 0;

  /** Adds the trusted share of `cost`, the microseconds that reading a segment's remaining lines takes. Returns the credit. */
  grant(cost: number): number {
    return (this.#microseconds += cost * TRUSTED_SHARE[this.#trials < TRIALS ? 'untried' : 'tried']);
  }

  /** Records a look-up. `saved` is the reading that it ruled out, or undefined if it ran out of its budget. */
  settle(spent: number, saved?: number): void {
    this.#microseconds += BUDGET_SHARE * (saved ?? 0) - spent;
    if (saved !== undefined) this.#trials++;
  }
}
