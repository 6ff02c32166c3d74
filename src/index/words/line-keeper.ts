// Keeps a line index alive: builds it when the engine is idle, follows changes, and replaces it when it
// has crashed or holds too much that is dead.
import { messageOf } from '../../base/errors.js';
import type { FoundLine } from '../../search/corpus.js';
import type { IndexState } from '../../search/api.js';
import type { Logger } from '../../base/log.js';
import type { Catalog } from '../../catalog/catalog.js';
import { LineThread, type Lookup } from './line-thread.js';

/** What the thread takes of the budget before it holds a line. */
const THREAD_BYTES = 24 * 1024 * 1024;
/** The share of the rest that the index may fill, leaving room for garbage that is not yet collected. */
const LIVE_SHARE = 0.62;
/** Edits are gathered for this long, so that a file that is written constantly is not indexed constantly. */
const SETTLE_MS = 1000;
/** A search brings the index up to date first if that means reading no more than this. */
const CATCH_UP_BYTES = 256 * 1024;
/** A search does not wait behind a step larger than this, which is one big file. */
const LONG_STEP_BYTES = 1024 * 1024;
/** After this many crashes with no finished build between them, the n-gram index answers alone. */
const MAX_CRASHES = 4;

export interface LineKeeperOptions {
  catalog: Catalog;
  maxBytes: number;
  background: boolean;
  log: Logger;
  idle(): Promise<void>;
}

export interface IndexedLines {
  lines: FoundLine[];
  /** No more lines of the index match. */
  complete: boolean;
  /** The index held every line of the workspace. */
  covered: boolean;
}

function capacityFor(budget: number): number {
  return Math.max(budget - THREAD_BYTES, budget / 8) * LIVE_SHARE;
}

export class LineKeeper {
  #thread?: LineThread;
  #built = false;
  #building = false;
  #closed = false;
  #crashes = 0;
  #timer?: NodeJS.Timeout;

  constructor(private readonly host: LineKeeperOptions) {
    if (!host.background) return;
    host.catalog.onChange((changes) => {
      for (const { before, after } of changes) this.#thread?.changed((after ?? before)!.path);
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        void this.#build();
      }, SETTLE_MS).unref();
    });
    // The engine that owns `host` is still being put together.
    setImmediate(() => void this.#build()).unref();
  }

  get #wanted(): boolean {
    const { background, maxBytes } = this.host;
    return background && maxBytes > 0 && !this.#closed && this.#crashes < MAX_CRASHES;
  }

  async #build(): Promise<void> {
    if (this.#building) return;
    this.#building = true;
    while (this.#wanted && (!this.#built || this.#thread?.hasWork)) {
      let thread = this.#thread;
      try {
        if (!thread) await this.host.catalog.fresh();
        await this.host.idle();
        if (!this.#wanted) break;
        // The likeliest cause of a crash is memory, so each new try aims lower.
        const capacity = capacityFor(this.host.maxBytes) * 0.75 ** this.#crashes;
        thread = this.#thread ??= new LineThread(this.host.catalog, capacity);
        await this.#step(thread);
        if (thread === this.#thread && !thread.hasWork) [this.#built, this.#crashes] = [true, 0];
      } catch (error) {
        await this.#crashed(thread, error);
      }
    }
    this.#building = false;
  }

  async #step(thread: LineThread): Promise<void> {
    await thread.step();
    if (thread.size.deadBytes > thread.capacity / (thread.full ? 16 : 4)) await this.#discard(thread);
  }

  async #crashed(thread: LineThread | undefined, error: unknown): Promise<void> {
    if (thread !== this.#thread || this.#closed) return;
    this.#crashes++;
    this.host.log.warn({ error: messageOf(error) }, 'The line index failed, and is built again.');
    await this.#discard(thread);
  }

  /** Ending the thread is the one sure way to give its memory back. */
  async #discard(thread: LineThread | undefined): Promise<void> {
    if (thread !== this.#thread) return;
    [this.#thread, this.#built] = [undefined, false];
    await thread?.close();
    void this.#build();
  }

  /** Never gives a line of a file that has changed since it was indexed. Undefined when there is no index to ask. */
  async lookUp(lookup: Lookup): Promise<IndexedLines | undefined> {
    const thread = this.#thread;
    if (!thread || thread.runningBytes > LONG_STEP_BYTES) return undefined;
    try {
      // Bounded, because a writer may keep up with us.
      for (let steps = 0; steps < 4 && thread.hasWork && thread.lacksAtMost(CATCH_UP_BYTES); steps++) {
        await this.#step(thread);
      }
      return thread === this.#thread ? await thread.lookUp(lookup) : undefined;
    } catch (error) {
      void this.#crashed(thread, error);
      return undefined;
    }
  }

  info(): { state: IndexState; bytes: number; lines: number } {
    const { bytes = 0, lines = 0 } = this.#thread?.size ?? {};
    return { state: this.#built || !this.#wanted ? 'ready' : 'building', bytes, lines };
  }

  /** What an index that does not cover the workspace holds, and why, as a phrase for a reply. */
  shortfall(): string {
    if (!this.#wanted) return 'no line index in this process';
    const held = `${this.info().lines} lines of ${this.#thread?.files ?? 0} files, definitions first`;
    if (this.#thread?.full) return `the line index is at its memory budget with ${held}`;
    return this.#built
      ? 'the line index lacks some large or just changed files'
      : 'the line index is building';
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#thread?.close();
  }
}
