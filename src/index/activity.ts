// Tells background work when searches have left the machine to it.
import { setTimeout as sleep } from 'node:timers/promises';

/** Calls come in bursts, so a short lull is not yet idleness. */
const LULL_MS = 30;

export class Activity {
  readonly #running = new Set<Promise<unknown>>();
  #lastEnded = -Infinity;

  async during<T>(work: Promise<T>): Promise<T> {
    this.#running.add(work);
    try {
      return await work;
    } finally {
      this.#running.delete(work);
      this.#lastEnded = performance.now();
    }
  }

  /** Resolves after a lull, or after `patienceMs` at the latest, so that a busy daemon still gets its work done. */
  async idle(patienceMs = 1000): Promise<void> {
    const until = performance.now() + patienceMs;
    while (
      (this.#running.size > 0 || performance.now() - this.#lastEnded < LULL_MS) &&
      performance.now() < until
    ) {
      await sleep(LULL_MS, undefined, { ref: false });
    }
  }
}
