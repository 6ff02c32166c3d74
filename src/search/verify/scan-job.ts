// Reads candidate pieces of files and finds their matching lines. It runs in the pool, or inline when small.
import { systemCode } from '../../base/errors.js';
import { finishesWithin } from '../../base/time-limit.js';
import { languageOf } from '../../text/definitions.js';
import {
  closeCurrentFile,
  MAX_DECODED_BYTES,
  readChunks,
  readRanges,
  readText,
  type ChunkVisitor,
  type Content,
} from '../../text/chunks.js';
import { threadKernel } from '../../text/kernel.js';
import { LineFinder } from '../../text/line-finder.js';
import { Pattern, type PatternSpec } from '../../text/pattern/pattern.js';
import { columnOf, previewOf } from '../../text/preview.js';
import { eachSpannedLine } from '../../text/spanning.js';
import { faultOf } from '../../workspace/failures.js';
import type { LineResult } from '../api.js';
import { gradeLine, namingLanguage } from './grade.js';

export interface ScanQuery {
  /** Unique to a search, whose tasks then share one compiled pattern in each thread. */
  id: number;
  /** With its closing separator. */
  root: string;
  pattern: PatternSpec;
  encoding?: string;
  /** Without it, lines are only counted. */
  lines?: 'previews' | 'whole';
  graded?: boolean;
  /** Keeps the lines that define a name with one of these keys, or all the other lines. */
  names?: { keys: number[]; keep: 'naming' | 'others'; covered: boolean };
}

export interface ScanTask {
  query: ScanQuery;
  /** Joined by NUL: one string crosses between threads faster than many. */
  paths: string;
  /** For each piece: the file's size, the line after which to begin, a number of ranges (0: all of it), and those. */
  layout: number[];
  /** The task ends once it has this many lines, or after the piece during which `sliceMs` runs out. */
  limit: number;
  sliceMs: number;
  /** When to break off even in mid-piece, for a regex that may backtrack without end. */
  stopMs?: number;
}

export interface Hit extends Omit<LineResult, 'path'> {
  tier: number;
  weight: number;
}

/** `oversized` is too large for this search only. `no_match` spares a later stream of the search the file. */
export type Finding = Content | 'unreadable' | 'failed' | 'oversized' | 'no_match';

export interface ScanResult {
  /** Matching lines in each piece that was begun. `hits` holds them in the same order. */
  counts: number[];
  hits: Hit[];
  /** What was learned about the file of a piece. */
  findings: [piece: number, finding: Finding][];
  /** Why the last of those pieces is unfinished, if it is. */
  cut?: 'limit' | 'stopped';
}

const compiled = new Map<number, { pattern: Pattern; finder: LineFinder }>();
const MAX_COMPILED = 8;

/** A caller that has the pattern compiled already can hand it over. */
function compile(
  { id, pattern: spec }: ScanQuery,
  ready?: Pattern,
): { pattern: Pattern; finder: LineFinder } {
  let entry = compiled.get(id);
  if (!entry) {
    if (compiled.size >= MAX_COMPILED) compiled.delete(compiled.keys().next().value!);
    const pattern = ready ?? new Pattern(spec);
    compiled.set(id, (entry = { pattern, finder: new LineFinder(threadKernel(), pattern) }));
  }
  return entry;
}

class Scan {
  readonly result: ScanResult = { counts: [], hits: [], findings: [] };
  readonly #query: ScanQuery;
  #piece = { index: 0, path: '', size: 0, afterLine: 0 };
  /** The number of the line at `#counted`, which trails the scan so that newlines are counted once. */
  #line = 1;
  #counted = 0;
  #matched = false;

  constructor(
    private readonly task: ScanTask,
    private readonly pattern: Pattern,
    private readonly finder: LineFinder,
  ) {
    this.#query = task.query;
  }

  run(): void {
    const { layout, sliceMs } = this.task;
    const paths = this.task.paths.split('\0');
    const until = performance.now() + sliceMs;
    for (let index = 0, at = 0; at < layout.length && !this.result.cut; index++) {
      if (index > 0 && index % 8 === 0 && performance.now() > until) return;
      this.#piece = { index, path: paths[index], size: layout[at], afterLine: layout[at + 1] };
      const ranges = layout.slice(at + 3, (at += 3 + 3 * layout[at + 2]));
      this.result.counts.push(0);
      this.#matched = false;
      const finding = this.#read(ranges);
      if (finding) this.result.findings.push([index, finding]);
      if (finding && this.#query.names && !this.#matched) this.result.findings.push([index, 'no_match']);
    }
  }

  #read(ranges: number[]): Finding | undefined {
    const { root, encoding, lines } = this.#query;
    const { path, size } = this.#piece;
    const visit = lines ? this.#collect : this.#count;
    this.#line = 1;
    try {
      if (this.pattern.spansLines) return this.#readSpanning(root + path);
      if (ranges.length === 0) return readChunks(root + path, { size, encoding }, visit);
      return void readRanges(root + path, ranges, (line) => (this.#line = line), visit);
    } catch (error) {
      // V8 gives up on a regex whose backtracking outgrows its stack.
      if (error instanceof RangeError && !systemCode(error)) return 'failed';
      const fault = faultOf(error);
      return fault === 'gone' ? undefined : fault;
    }
  }

  readonly #count: ChunkVisitor = (start, end) => {
    this.result.counts[this.#piece.index] += this.finder.count(start, end);
    return true;
  };

  readonly #collect: ChunkVisitor = (start, end) => {
    const { api } = threadKernel();
    this.#counted = start;
    this.finder.each(start, end, (text, address) => {
      this.#line += api.countNewlines(this.#counted, address);
      this.#counted = address;
      return this.#take(text, this.#line);
    });
    this.#line += api.countNewlines(this.#counted, end);
    return !this.result.cut;
  };

  #readSpanning(path: string): Finding | undefined {
    const { encoding, lines } = this.#query;
    const { size, index } = this.#piece;
    let possible = false;
    const content = readChunks(path, { size, encoding }, (start, end) => {
      possible ||= this.finder.mayMatch(start, end);
      return true;
    });
    if (!possible) return content;
    if (size > MAX_DECODED_BYTES) return 'oversized';
    eachSpannedLine(this.pattern, readText(path, encoding), (text, line, start, end) =>
      lines ? this.#take(text, line, [start, end]) : ++this.result.counts[index] > 0,
    );
    return content;
  }

  /** Gives false once the task has its fill. */
  #take(text: string, line: number, span?: [number, number]): boolean {
    const { graded, names, lines } = this.#query;
    const { path, size, afterLine, index } = this.#piece;
    this.#matched = true;
    if (line <= afterLine) return true;
    const spans = (): Iterable<[number, number]> => (span ? [span] : this.pattern.spansIn(text));
    const grade = graded ? gradeLine(this.pattern, text, spans(), languageOf(path)) : undefined;
    if (names) {
      const named =
        grade?.key !== undefined && names.keys.includes(grade.key) && (grade.coversName || !names.covered);
      if ((named && namingLanguage(path, size) !== undefined) !== (names.keep === 'naming')) return true;
    }
    const [[start, end] = [0, 0]] = spans();
    const hit: Hit = {
      line,
      column: columnOf(text, start),
      preview: lines === 'whole' ? text : previewOf(text, start, end),
      tier: grade?.tier ?? 0,
      weight: grade?.weight ?? 0,
    };
    if (grade?.kind) hit.kind = grade.kind;
    if (lines === 'whole') hit.span = [start, end];
    this.result.counts[index]++;
    if (this.result.hits.push(hit) >= this.task.limit) this.result.cut = 'limit';
    return !this.result.cut;
  }
}

export function scanWith(task: ScanTask, ready?: Pattern): ScanResult {
  const { pattern, finder } = compile(task.query, ready);
  const scan = new Scan(task, pattern, finder);
  if (task.stopMs === undefined) {
    scan.run();
  } else if (!finishesWithin(task.stopMs, () => scan.run())) {
    closeCurrentFile();
    // The automaton may have been caught between two of its steps.
    compiled.delete(task.query.id);
    if (scan.result.counts.length === 0) scan.result.counts.push(0);
    scan.result.cut = 'stopped';
  }
  return scan.result;
}

export function scanPieces(task: ScanTask): ScanResult {
  return scanWith(task);
}
