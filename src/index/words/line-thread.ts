// One life of the line index: its thread, and the account of which files it holds and which it still lacks.
import { WorkerPool } from '../../pool/worker-pool.js';
import { languageOf } from '../../text/definitions.js';
import { fileClass } from '../../catalog/file-class.js';
import type { IndexedFile, LineIndexSize, LineLookup, Tier } from './line-index.js';
import type { Catalog } from '../../catalog/catalog.js';
import type { LineJobs } from './line-jobs.js';

const MB = 1024 * 1024;
/** A step is about 30 ms of work, which is the longest that a search should wait behind it. */
const STEP_BYTES: Record<Tier, number> = { naming: 512 * 1024, rest: 128 * 1024 };
/** What opening a file costs, in bytes of text. */
const FILE_BYTES = 512;
/** An index that lacks lines gives only its best. The n-gram index has to be asked anyway, and finds the rest. */
const SUPPLEMENT_LINES = 1000;
const YOUNG_HEAP_MB = 3;
/** The old heap of a thread that has loaded its code, with room to work. */
const BASE_HEAP_MB = 24;

export type Lookup = Omit<LineLookup, 'only'> & { includes?: (path: string) => boolean };

export class LineThread {
  size: LineIndexSize = { bytes: 0, deadBytes: 0, lines: 0 };
  /** Set once the capacity has run out; nothing more is added. */
  full = false;
  /** The bytes of the step that is running. */
  runningBytes = 0;

  readonly #pool: WorkerPool<LineJobs>;
  /** The files that the thread was given, as they are now. */
  readonly #ids = new Map<string, number>();
  readonly #pending: Record<Tier, Set<string>> = { naming: new Set(), rest: new Set() };
  readonly #leftOut = new Set<string>();
  #removed: number[] = [];
  #nextId = 0;
  /** Jobs run one at a time, each made up when its turn comes. After one failure all of them fail. */
  #queue: Promise<unknown>;

  constructor(
    private readonly catalog: Catalog,
    readonly capacity: number,
  ) {
    this.#pool = new WorkerPool<LineJobs>('line-index', {
      minThreads: 1,
      maxThreads: 1,
      resourceLimits: {
        maxYoungGenerationSizeMb: YOUNG_HEAP_MB,
        // Without a ceiling near the need, V8 lets garbage grow to several times the live heap.
        maxOldGenerationSizeMb: BASE_HEAP_MB + Math.ceil((1.25 * capacity) / MB),
      },
    });
    const workspace = catalog.root;
    this.#queue = this.#pool.run('open', { workspace, capacity, maxFileBytes: capacity / 8 });
    this.#queue.catch(() => undefined);
    // Source first, and there the files nearest the root, which tend to be a project's core.
    const ranked = catalog.files
      .sorted()
      .map(({ path, size }) => ({ path, rank: 1000 * fileClass(path, size) + path.split('/').length }));
    for (const { path } of ranked.sort((a, b) => a.rank - b.rank)) this.#want(path);
  }

  #want(path: string): void {
    if (languageOf(path)) this.#pending.naming.add(path);
    this.#pending.rest.add(path);
  }

  changed(path: string): void {
    const id = this.#ids.get(path);
    if (id !== undefined) this.#removed.push(id);
    for (const holder of [this.#ids, this.#leftOut, this.#pending.naming, this.#pending.rest])
      holder.delete(path);
    if (!this.full && this.catalog.files.get(path)) this.#want(path);
  }

  get hasWork(): boolean {
    return this.#removed.length + this.#pending.naming.size + this.#pending.rest.size > 0;
  }

  /** Whether every line of every text file is in the index. */
  get complete(): boolean {
    return !this.full && this.runningBytes === 0 && this.#pending.rest.size + this.#leftOut.size === 0;
  }

  /** How many files have some lines in the index. */
  get files(): number {
    return this.#ids.size - this.#leftOut.size;
  }

  /** Whether the files still to be read come to at most `bytes`. */
  lacksAtMost(bytes: number): boolean {
    bytes -= this.runningBytes;
    for (const path of this.#pending.rest) {
      bytes -= FILE_BYTES + (this.catalog.files.get(path)?.size ?? 0);
      if (bytes < 0) break;
    }
    return bytes >= 0;
  }

  /** Indexes the next few files. */
  step(): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.hasWork) return;
      const tier = this.#pending.naming.size > 0 ? 'naming' : 'rest';
      const add = this.#take(tier);
      const { done, leftOut, ...size } = await this.#pool.run('update', {
        remove: this.#removed.splice(0),
        add,
        tier,
      });
      this.size = size;
      this.runningBytes = 0;
      for (const path of leftOut) if (this.#ids.has(path)) this.#leftOut.add(path);
      if (done < add.length) {
        this.full = true;
        this.#pending.naming.clear();
        this.#pending.rest.clear();
      }
    });
  }

  #take(tier: Tier): IndexedFile[] {
    const files: IndexedFile[] = [];
    for (const path of this.#pending[tier]) {
      if (this.runningBytes >= STEP_BYTES[tier]) break;
      this.#pending[tier].delete(path);
      const size = this.catalog.files.get(path)?.size ?? 0;
      const id = this.#ids.get(path) ?? this.#nextId++;
      this.#ids.set(path, id);
      files.push({ id, path, fileClass: fileClass(path, size) });
      this.runningBytes += FILE_BYTES + size;
    }
    return files;
  }

  /** `covered` says whether the index held the whole workspace when it was asked. */
  lookUp({ includes, ...lookup }: Lookup): Promise<ReturnType<LineJobs['lookUp']> & { covered: boolean }> {
    return this.#inTurn(async () => {
      const only = includes && new Uint8Array(this.#nextId);
      if (only) for (const [path, id] of this.#ids) only[id] = Number(includes(path));
      const covered = this.complete;
      if (!covered) lookup.limit = Math.min(lookup.limit, SUPPLEMENT_LINES);
      // The removals stay listed for the next step, which reports the new size. Repeating them is harmless.
      return { ...(await this.#pool.run('lookUp', { ...lookup, only, remove: this.#removed })), covered };
    });
  }

  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(job);
    this.#queue = result;
    return result;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
