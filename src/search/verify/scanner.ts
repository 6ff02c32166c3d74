// Verifies a stream of candidates in batches, on as many threads as it is worth, and gives the results in order.
import type { Pattern } from '../../text/pattern/pattern.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import { BatchSource, INLINE_COST } from './batches.js';
import { resumed, type Piece } from '../plan/candidates.js';
import { SLOTS, type Lanes } from './lanes.js';
import {
  scanWith,
  type Finding,
  type Hit,
  type ScanQuery,
  type ScanResult,
  type ScanTask,
} from './scan-job.js';
import { Waits } from './waits.js';

/** The matches in one piece of a file. */
export interface Matches {
  file: FileEntry;
  count: number;
  hits: Hit[];
}

/** What is asked of the lines in one stream. */
export type Selection = Pick<ScanQuery, 'lines' | 'graded' | 'names'>;

export interface ScannerOptions {
  lanes: Lanes;
  root: string;
  pattern: Pattern;
  /** Set for a regex of our own that takes linear time, which spares it the watchdog. */
  linear?: boolean;
  encoding?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  onFinding(file: FileEntry, finding: Finding): void;
}

type Lane = 'inline' | 'quick' | 'slow';

interface Batch {
  pieces: Piece[];
  lane: Lane;
  result?: ScanResult;
  done?: Promise<void>;
}

/** One piece that costs more than this would keep others waiting in the quick lane. */
const SLOW_COST = 50_000;
const SLICE_MS = { inline: 5, quick: 50, slow: 50 };
/** A regex that spends this long on one piece is moved on to the next lane. */
const STOP_MS = { inline: 25, quick: 200 };

let nextQueryId = 0;

/** One search's use of the threads. It may run several streams, which share its deadline and its accounts. */
export class Scanner {
  servedMs = 0;
  filesRead = 0;
  /** Set when the deadline passed. The results that came after that have gaps between them. */
  timedOut = false;
  /** The file on which a regex was seen to run long. */
  stuckOn?: string;
  /** The files that were read by the index's offsets, which a write in the meantime would have shifted. */
  readonly readByOffset: FileEntry[] = [];
  readonly #id = nextQueryId++;
  readonly #deadline: number;
  #inlineCost = 0;
  #lastRead?: FileEntry;
  /** Kept from the first paged stream on, since a page may come back to a file. A plain count never does. */
  #read?: Set<FileEntry>;

  constructor(private readonly options: ScannerOptions) {
    this.#deadline = performance.now() + options.timeoutMs;
  }

  /** `wanted` tells how many more lines the caller can use; without it, the whole stream will be read. */
  async *scan(
    pieces: Iterator<Piece>,
    selection: Selection,
    wanted?: () => number,
  ): AsyncGenerator<Matches[]> {
    const { root, pattern, encoding, signal } = this.options;
    const query: ScanQuery = { id: this.#id, root, pattern: pattern.spec, encoding, ...selection };
    const source = new BatchSource(pieces, wanted !== undefined);
    if (wanted) this.#read ??= new Set();
    const queue: Batch[] = [];
    let waits: Waits | undefined;
    const start = (batch: Batch): Batch => {
      const task = (): ScanTask => this.#task(query, batch, wanted?.() ?? Infinity);
      if (batch.lane === 'inline') batch.result = scanWith(task(), pattern);
      else batch.done = this.#send(batch, task, (waits ??= new Waits(this.#deadline, signal)));
      return batch;
    };
    try {
      while (!this.timedOut) {
        signal?.throwIfAborted();
        while (queue.length < (wanted ? SLOTS : 2 * SLOTS) && queue.at(-1)?.lane !== 'inline') {
          const batch = this.#nextBatch(source, queue.length === 0);
          if (!batch) break;
          queue.push(start(batch));
        }
        const head = queue[0];
        if (!head) return;
        if (!head.result) await waits!.for(head.done!);
        if (!head.result || (head.lane === 'slow' && head.result.cut === 'stopped')) break;
        queue.shift();
        const rest = this.#remainder(head, head.result);
        const matches = this.#matches(head, head.result, false);
        if (matches.length > 0) yield matches;
        queue.unshift(...rest.map(start));
      }
      this.timedOut = true;
      yield queue.flatMap((batch) => (batch.result ? this.#matches(batch, batch.result, true) : []));
    } finally {
      waits?.end();
    }
  }

  #nextBatch(source: BatchSource, idle: boolean): Batch | undefined {
    const { pieces, cost } = source.take();
    if (pieces.length === 0) return undefined;
    if (cost > SLOW_COST) return { pieces, lane: 'slow' };
    const inline = idle && (source.mayEndEarly || source.ended) && this.#inlineCost + cost <= 2 * INLINE_COST;
    this.#inlineCost += inline ? cost : Infinity;
    return { pieces, lane: inline ? 'inline' : 'quick' };
  }

  #task(query: ScanQuery, { pieces, lane }: Batch, limit: number): ScanTask {
    const layout: number[] = [];
    for (const { file, ranges = [], afterLine = 0 } of pieces) {
      layout.push(file.size, afterLine, ranges.length / 3);
      for (const value of ranges) layout.push(value);
    }
    // The slow lane stops a little early, to bring back what it found before the deadline.
    const stopMs = lane === 'slow' ? this.#deadline - performance.now() - 150 : STOP_MS[lane];
    const mayRunAway = (query.pattern.regex && !this.options.linear) || lane === 'slow';
    const paths = pieces.map(({ file }) => file.path).join('\0');
    return { query, paths, layout, limit, sliceMs: SLICE_MS[lane], stopMs: mayRunAway ? stopMs : undefined };
  }

  #send(batch: Batch, task: () => ScanTask, waits: Waits): Promise<void> {
    const { lanes } = this.options;
    const stillWanted = (): ScanTask => (waits.ended ? { ...task(), paths: '', layout: [] } : task());
    const running =
      batch.lane === 'slow' ? lanes.slow(task(), waits.signal) : lanes.quick(this, 'scanPieces', stillWanted);
    const done = running.then((result) => void (batch.result = result));
    // Only the batch at the head is awaited; the others' failures are seen when they get there, or never.
    done.catch(() => undefined);
    return done;
  }

  /** The batches for the work that a task left undone. */
  #remainder({ pieces, lane }: Batch, { counts, hits, cut }: ScanResult): Batch[] {
    const last = pieces[counts.length - 1];
    const unread = pieces.slice(counts.length);
    if (cut === 'limit') unread.unshift(resumed(last, hits.at(-1)!.line)!);
    const rest: Batch[] =
      unread.length > 0
        ? [{ pieces: unread, lane: lane === 'inline' && cut !== 'limit' ? 'quick' : lane }]
        : [];
    if (cut !== 'stopped') return rest;
    this.#inlineCost = Infinity;
    this.servedMs += STOP_MS.inline;
    if (lane === 'quick') this.stuckOn = last.file.path;
    return [{ pieces: [last], lane: lane === 'inline' ? 'quick' : 'slow' }, ...rest];
  }

  /** A piece that was broken off is read again, unless this is the `final` word on it. */
  #matches({ pieces }: Batch, { counts, hits, findings, cut }: ScanResult, final: boolean): Matches[] {
    const matches: Matches[] = [];
    const usable = cut === 'stopped' && !final ? counts.length - 1 : counts.length;
    for (let index = 0, first = 0; index < usable; first += counts[index++]) {
      const { file, ranges } = pieces[index];
      if (ranges) this.readByOffset.push(file);
      if (file !== this.#lastRead && !this.#read?.has(file)) this.filesRead++;
      this.#read?.add(file);
      this.#lastRead = file;
      if (counts[index] > 0)
        matches.push({ file, count: counts[index], hits: hits.slice(first, first + counts[index]) });
    }
    for (const [index, finding] of findings) this.options.onFinding(pieces[index].file, finding);
    return matches;
  }
}
