// Reads the candidates (the files, or parts of files, that the index could not rule out) to find the real matches. It
// works in batches, uses worker threads when that pays, and yields the results in the candidates' order.
import type { LineRuns } from '../../base/line-runs.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import type { Pattern } from '../../regex/pattern.js';
import type { Candidate, Candidates } from '../plan/candidates.js';
import { BatchSource, INLINE_COST } from './batches.js';
import { Deadline } from './deadline.js';
import { SLOTS } from './lanes.js';
import { FileChanged, type SearchRun } from './run.js';
import {
  scanWith,
  type Hit,
  type RawLines,
  type ScanQuery,
  type ScanResult,
  type ScanTask,
} from './scan-job.js';

/** The matches in one candidate. */
export interface Matches {
  file: FileEntry;
  count: number;
  hits: Hit[];
  raw?: RawLines;
}

/** Which matching lines a scan should return, and in what form. */
export type Selection = Pick<ScanQuery, 'lines' | 'raw' | 'graded' | 'names' | 'slack'>;

/**
 * Where a batch is read: on this thread (`inline`) or in one of the pools of lanes.ts. `index` is for a batch that
 * needs no reading, since the index has counted its matches.
 */
type Lane = 'index' | 'inline' | 'quick' | 'large' | 'runaway';

interface Batch {
  candidates: Candidate[];
  lane: Lane;
  result?: ScanResult;
  done?: Promise<void>;
}

/**
 * A batch that is estimated to take more microseconds than this goes to the `large` lane, so as not to delay others.
 */
const LARGE_COST = 50_000;
const INLINE_BUDGET = 2 * INLINE_COST;
const SLICE_MS = { inline: 5, other: 50 };
/** A regex that spends this long on one batch, or on one chunk of a large file, is moved on to the next lane. */
const STOP_MS = { inline: 25, quick: 200, large: 500 };
/** Jobs in the `large` and `runaway` lanes stop this long before the deadline, so that their results arrive in time. */
const RETURN_MS = 150;

let nextQueryId = 0;

export class Scanner {
  /** Files that were read whole and had no match. A later scan for the same pattern skips them. */
  protected readonly withoutMatch = new Set<FileEntry>();
  /** With `changed_lines`, the only lines that may match, by path. */
  protected onlyLines?: ReadonlyMap<string, LineRuns>;
  readonly #id = nextQueryId++;
  #inlineCost = 0;

  constructor(
    readonly run: SearchRun,
    readonly pattern: Pattern,
    private readonly linear: boolean,
  ) {
    this.onlyLines = run.scope.changes?.lines;
  }

  /** Lets every line match, even with `changed_lines`, for a question about whole files. */
  inWholeFiles(): this {
    this.onlyLines = undefined;
    return this;
  }

  /**
   * Yields the matches in the candidates. `wanted` tells how many more lines the caller can use, and without it all
   * candidates are read. The caller must stop within `selection.slack` lines after that, because a file that was cut
   * short is never resumed: it could have changed in between.
   */
  async *scan(
    candidates: Candidates,
    selection: Selection,
    wanted?: () => number,
  ): AsyncGenerator<Matches[]> {
    const { run, pattern } = this;
    const { encoding, signal } = run.options;
    const query: ScanQuery = { id: this.#id, root: run.root, pattern: pattern.spec, encoding, ...selection };
    const source = new BatchSource(run, candidates, wanted !== undefined);
    const queue: Batch[] = [];
    let deadline: Deadline | undefined;
    const start = (batch: Batch): Batch => {
      const task = (): ScanTask => this.#task(query, batch, wanted?.() ?? Infinity);
      if (batch.lane === 'index')
        batch.result = { counts: batch.candidates.map(({ count }) => count!), hits: [], findings: [] };
      else if (batch.lane === 'inline') batch.result = scanWith(run.options.reader, task(), pattern);
      else batch.done = this.#send(batch, task, (deadline ??= new Deadline(run.deadline, signal)));
      return batch;
    };
    try {
      while (!run.timedOut) {
        signal?.throwIfAborted();
        while (queue.length < (wanted ? SLOTS : 2 * SLOTS) && queue.at(-1)?.lane !== 'inline') {
          const batch = this.#nextBatch(source, queue.length === 0);
          if (!batch) break;
          queue.push(start(batch));
        }
        const head = queue.at(0);
        if (!head && source.ended) return;
        if (!source.ended && run.isDueToPause) {
          if (!(await run.pause())) break;
          // The pool may have room for more batches while this one is still under way.
          if (!head?.result) continue;
        }
        if (!head) continue;
        if (!head.result) await deadline!.race(head.done!);
        if (!head.result || head.result.cut === 'deadline') break;
        queue.shift();
        const matches = this.#matches(head, head.result, false);
        if (matches.length > 0) yield matches;
        queue.unshift(...this.#remainder(head, head.result).map(start));
      }
      run.timedOut = true;
      yield queue.flatMap((batch) => (batch.result ? this.#matches(batch, batch.result, true) : []));
    } finally {
      deadline?.end();
    }
  }

  #nextBatch(source: BatchSource, idle: boolean): Batch | undefined {
    const { candidates, cost } = source.take();
    if (candidates.length === 0) return undefined;
    if (candidates[0].count !== undefined) return { candidates, lane: 'index' };
    if (cost > LARGE_COST) return { candidates, lane: 'large' };
    const isSmall = (source.mayEndEarly || source.ended) && this.#inlineCost + cost <= INLINE_BUDGET;
    // Starting the workers takes as long as searching a thousand files, so this thread does the work until they are up.
    const standsIn = (): boolean =>
      this.#inlineCost < Infinity && cost <= INLINE_BUDGET && !this.run.options.lanes.wake();
    const inline = idle && (isSmall || standsIn());
    this.#inlineCost += inline ? cost : Infinity;
    return { candidates, lane: inline ? 'inline' : 'quick' };
  }

  #task(query: ScanQuery, { candidates, lane }: Batch, limit: number): ScanTask {
    const layout: number[] = [];
    for (const { file, ranges = [], afterLine = 0 } of candidates) {
      layout.push(file.size, file.ctimeMs, file.ino, afterLine, ranges.length / 3);
      for (const value of ranges) layout.push(value);
    }
    const paths = candidates.map(({ file }) => file.path).join('\0');
    const task: ScanTask = {
      query,
      paths,
      layout: new Float64Array(layout),
      limit,
      sliceMs: SLICE_MS[lane === 'inline' ? lane : 'other'],
    };
    const { onlyLines } = this;
    if (onlyLines) task.onlyLines = candidates.map(({ file }) => onlyLines.get(file.path));
    if (lane === 'large' || lane === 'runaway')
      task.deadlineMs = this.run.deadline - performance.now() - RETURN_MS;
    // A time limit starts a thread for each batch, and a pattern of a few fixed texts cannot run away.
    if (query.pattern.regex && !this.linear && !this.pattern.sufficient && lane !== 'runaway')
      task[lane === 'large' ? 'chunkStopMs' : 'stopMs'] = STOP_MS[lane as keyof typeof STOP_MS];
    return task;
  }

  #send(batch: Batch, task: () => ScanTask, deadline: Deadline): Promise<void> {
    const { lanes } = this.run.options;
    const stillWanted = (): ScanTask =>
      deadline.ended ? { ...task(), paths: '', layout: new Float64Array() } : task();
    const running =
      batch.lane === 'large' || batch.lane === 'runaway'
        ? lanes.long(batch.lane, task(), deadline.signal)
        : lanes.quick(this.run, 'scanCandidates', stillWanted);
    const done = running.then((result) => void (batch.result = result));
    // Only the first batch in the queue is awaited. Keep a later one's failure from being an unhandled rejection.
    done.catch(() => undefined);
    return done;
  }

  /** The batches for the work that a task left undone. */
  #remainder({ candidates, lane }: Batch, { counts, hits, cut }: ScanResult): Batch[] {
    if (cut === 'limit')
      throw new Error(`A scan was asked for more than the ${hits.length} lines it was told of.`);
    const last = candidates[counts.length - 1];
    const unread = candidates.slice(counts.length);
    const next =
      lane === 'inline' && (cut || (hits.length === 0 && this.run.options.lanes.wake())) ? 'quick' : lane;
    const rest: Batch[] = unread.length > 0 ? [{ candidates: unread, lane: next }] : [];
    if (cut !== 'stopped') return rest;
    this.#inlineCost = Infinity;
    this.run.servedMs += STOP_MS.inline;
    if (lane !== 'inline') this.run.stuckOn = last.file.path;
    return [{ candidates: [last], lane: lane === 'inline' ? 'quick' : 'runaway' }, ...rest];
  }

  /**
   * Converts a batch's result into matches by file. An interrupted candidate is left out, to be read again, unless
   * `final` says that the search has timed out.
   */
  #matches(
    { candidates, lane }: Batch,
    { counts, hits, raw, findings, cut }: ScanResult,
    final: boolean,
  ): Matches[] {
    const changed = new Set<number>();
    for (const [index, finding] of findings) {
      const { file } = candidates[index];
      if (finding === 'no_match') this.withoutMatch.add(file);
      else if (finding !== 'changed') this.run.findings.set(file, finding);
      else if (final) changed.add(index);
      else throw new FileChanged();
    }
    const matches: Matches[] = [];
    const usable = cut === 'stopped' && !final ? counts.length - 1 : counts.length;
    for (let index = 0, first = 0; index < usable; first += counts[index++]) {
      const { file } = candidates[index];
      if (lane !== 'index') this.run.filesRead.add(file);
      if (counts[index] > 0 && !changed.has(index))
        matches.push({
          file,
          count: counts[index],
          hits: hits.slice(first, first + counts[index]),
          raw: raw?.[index],
        });
    }
    return matches;
  }
}
