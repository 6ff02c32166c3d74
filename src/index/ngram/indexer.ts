// Brings pending files into segments and compacts old ones, in the background and one round at a time.
import { join } from 'node:path';
import type { Progress } from '../../base/call.js';
import type { Logger } from '../../base/log.js';
import { collectGarbage } from '../../base/memory.js';
import { byPath } from '../../base/sorted-paths.js';
import { CORES, WorkerPool } from '../../pool/worker-pool.js';
import type { Catalog } from '../../catalog/catalog.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import type { Change } from '../../catalog/file-set.js';
import type { IndexState } from '../../search/api.js';
import type { buildSegment } from './index-job.js';
import { IndexStore } from './index-store.js';
import { Layers } from './layers.js';
import { costOf, cutIntoRuns, segmentsToCompact } from './schedule.js';
import { Segment } from './live-segment.js';

export interface IndexerOptions {
  cacheFolder: string;
  maxBytes: number;
  background: boolean;
  log: Logger;
}

const MB = 1024 * 1024;
/** A changed file rests this long before it is indexed, since one edit tends to follow another. */
const REST_MS = 1000;
/** A large file that keeps changing, such as a log, rests longer, so that it takes a small share of a core. */
const REST_MS_PER_MB = 100;
const RETRY_MS = 5000;
/** With more than this waiting, searches are noticeably slower and the index calls itself `building`. */
const NOTICEABLE_COST = 16 * MB;
const SAVE_AFTER_MS = 5 * 60_000;
/** Index bytes for each byte of cost, on the high side, to judge beforehand whether a run fits. */
const SIZE_ESTIMATE = 0.15;

export class Indexer {
  readonly layers = new Layers();
  readonly store: IndexStore;
  /** Resolves once the saved index, if any, is in use. */
  readonly restored: Promise<void>;
  /** Whether the memory cap keeps files out of the index. */
  capped = false;
  readonly #pool = new WorkerPool<{ buildSegment: typeof buildSegment }>('index', { idleMs: 3000 });
  #rounds: Promise<unknown>;
  #built = false;
  #closed = false;
  #timer?: { at: number; handle: NodeJS.Timeout };
  #saveTimer?: NodeJS.Timeout;
  #onProgress?: (progress: Progress) => void;

  constructor(
    private readonly catalog: Catalog,
    private readonly options: IndexerOptions,
  ) {
    this.store = new IndexStore(join(options.cacheFolder, 'ngram.index'), this.layers, options.log);
    catalog.onChange((changes) => this.#changed(changes));
    // A first walk that fails is tried again, and reported, by the first call.
    const walked = catalog.fresh().catch(() => undefined);
    this.#rounds = this.restored = this.store.restore(catalog.files, walked, options.maxBytes);
    if (options.background) this.#inBackground();
    void this.restored.then(() => (this.#built ||= this.store.bytes > 0));
  }

  get state(): IndexState {
    let cost = 0;
    for (const [file, dueAt] of this.layers.pending) {
      if (dueAt < Infinity && (cost += costOf([file])) > NOTICEABLE_COST) return 'building';
    }
    return this.#built ? 'ready' : 'building';
  }

  /** Resolves when the rounds that are under way or queued have ended. */
  async settled(): Promise<void> {
    await this.#rounds;
  }

  /** Indexes every pending file, and again those that `again` gives, then saves. Gives the files that were read. */
  async reindex(
    again: () => readonly FileEntry[],
    onProgress?: (progress: Progress) => void,
  ): Promise<FileEntry[]> {
    this.#onProgress = onProgress;
    const started = this.layers.snapshot().pending;
    try {
      return await this.#enqueue(async () => {
        // A build that was already under way has just read these.
        const justRead = new Set(
          started.filter((file) => !this.layers.pending.has(file) && !file.superseded),
        );
        const files = await this.#round(
          Infinity,
          again().filter((file) => !justRead.has(file)),
        );
        await this.store.save(true);
        // Compaction may have read some of them again.
        return [...new Set([...justRead, ...files])];
      });
    } finally {
      if (this.#onProgress === onProgress) this.#onProgress = undefined;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer?.handle);
    clearTimeout(this.#saveTimer);
    await this.#pool.close();
    await this.#rounds;
    await this.store.save();
  }

  #changed(changes: Change[]): void {
    const now = Date.now();
    const first = !this.#built;
    this.layers.apply(changes, ({ before, after }) =>
      first ? 0 : now + REST_MS + (before ? (after!.size / MB) * REST_MS_PER_MB : 0),
    );
    this.#wakeAt(now + REST_MS);
  }

  #wakeAt(at: number): void {
    if (!this.options.background || this.#closed || (this.#timer?.at ?? Infinity) <= at) return;
    clearTimeout(this.#timer?.handle);
    const wake = (): void => {
      this.#timer = undefined;
      this.#inBackground();
    };
    this.#timer = { at, handle: setTimeout(wake, Math.max(0, at - Date.now())).unref() };
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#rounds.then(work);
    this.#rounds = result.catch(() => undefined);
    return result;
  }

  #inBackground(): void {
    this.#enqueue(async () => {
      // Files that are nearly due go along, so that a burst makes one segment.
      const files = await this.#round(Date.now() + REST_MS / 2, []);
      if (files.length === 0) return;
      if (this.store.bytes === 0 || costOf(files) > this.catalog.files.bytes / 2 + NOTICEABLE_COST)
        await this.store.save();
      this.#saveTimer ??= setTimeout(() => {
        this.#saveTimer = undefined;
        void this.store.save();
      }, SAVE_AFTER_MS).unref();
    }).catch((error: unknown) => {
      if (!this.#closed) this.options.log.warn({ err: error }, 'Indexing failed, and will be tried again');
      this.#wakeAt(Date.now() + RETRY_MS);
    });
  }

  async #round(dueBy: number, again: readonly FileEntry[]): Promise<FileEntry[]> {
    const due = [...this.layers.pending].filter(([, dueAt]) => dueAt <= dueBy).map(([file]) => file);
    const compacted = segmentsToCompact(this.layers.segments).flatMap((segment) => segment.files());
    const files = [...new Set([...due, ...compacted, ...again])].sort(byPath);
    const urgent = costOf(due) + costOf(again) > costOf(compacted);
    const read = await this.#buildAll(files, urgent ? CORES : 1);
    this.#built = true;
    if (costOf(files) > NOTICEABLE_COST) collectGarbage();
    let next = Infinity;
    for (const dueAt of this.layers.pending.values()) next = Math.min(next, dueAt);
    this.#wakeAt(next);
    return read;
  }

  /** Gives the files that were read. Those that the memory cap has no room for are left to be scanned. */
  async #buildAll(files: FileEntry[], threads: number): Promise<FileEntry[]> {
    const { layers } = this;
    const runs = cutIntoRuns(files, threads);
    const done = runs.map(() => 0);
    const report = (index: number, count: number): void => {
      done[index] = Math.max(done[index], count);
      this.#onProgress?.({
        done: done.reduce((a, b) => a + b),
        total: files.length,
        message: 'Indexing files',
      });
    };
    const waiting = runs.entries();
    const built: FileEntry[][] = [];
    let reserved = 0;
    const work = async (): Promise<void> => {
      for (const [index, run] of waiting) {
        const added = run.filter((file) => layers.pending.has(file));
        const size = costOf(added) * SIZE_ESTIMATE;
        if (size > 0 && layers.memoryBytes + reserved + size > this.options.maxBytes) {
          for (const file of added) layers.pending.set(file, Infinity);
          this.capped = true;
          continue;
        }
        reserved += size;
        await this.#build(run, (count) => report(index, count));
        reserved -= size;
        built.push(run);
      }
    };
    const outcomes = await Promise.allSettled(Array.from({ length: CORES }, work));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    this.capped &&= layers.pending.size > 0;
    return built.flat();
  }

  async #build(run: FileEntry[], report: (files: number) => void): Promise<void> {
    const task = {
      root: join(this.catalog.root, '/'),
      paths: run.map(({ path }) => path),
      sizes: run.map(({ size }) => size),
    };
    const { data, contents } = await this.#pool.run('buildSegment', task, {
      onProgress: ({ done }) => report(done),
    });
    const slots = run.map((file, slot) => {
      const content = contents[slot];
      if (file.superseded) return { path: file.path };
      if (content) this.catalog.files.learn(file, content);
      // Every search tries a file that could not be read, and counts it, until it changes or is reindexed.
      else this.layers.evict(file, Infinity);
      return content ? file : { path: file.path };
    });
    this.layers.install(new Segment(data, slots));
    report(run.length);
  }
}
