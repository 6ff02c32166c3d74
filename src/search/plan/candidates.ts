// Streams the parts of files that a search has to read, in path order or best class of file first.
import { boundsOf, inRange, type PathRange } from '../../base/sorted-paths.js';
import { isIn, nextIn, type BitSet } from '../../index/ngram/bit-set.js';
import type { NgramData, NgramTables } from '../../index/ngram/builder.js';
import { FILE_CLASSES } from '../../catalog/file-class.js';
import { extendsAscii } from '../../text/chunks.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import type { NgramSnapshot } from '../../index/ngram/ngram-index.js';
import type { Segment } from '../../index/segment.js';
import type { Scope } from '../../catalog/scope.js';

/** A file, or some blocks of it, that the index cannot rule out. */
export interface Candidate {
  file: FileEntry;
  /** Triples of start, end and first line. Without them, the whole file. */
  ranges?: number[];
  bytes: number;
  /** Matches up to this line were served before. */
  afterLine?: number;
}

/** A place in a stream: everything up to this line of this file is behind. */
export interface Position {
  fileClass: number;
  path: string;
  line: number;
}

export interface CandidateSource {
  snapshot: NgramSnapshot;
  scope: Pick<Scope, 'range' | 'accepts' | 'liveFiles'>;
  lookup: (segment: NgramData) => BitSet;
  /** Files that are known to have no match. */
  withoutMatch: ReadonlySet<FileEntry>;
  encoding?: string;
  /** Whether files must be read whole. */
  wholeFiles: boolean;
}

/** A large file is shared out in candidates of about this size. */
const MAX_CANDIDATE_BYTES = 1024 * 1024;

/** Checking that a file still fits its offsets costs as much as reading this many more bytes, which spares the check. */
const CHECK_BYTES = 12 * 1024;

export function wholeFile(file: FileEntry): Candidate {
  return { file, bytes: file.size };
}

/** Whether the offsets that the index has for a file can be used to read it. */
export function readsByOffset(file: FileEntry, encoding?: string): boolean {
  if (file.superseded || file.content === 'utf16') return false;
  return !encoding || (file.content === 'ascii' && extendsAscii(encoding));
}

/** Adds a block to a list of ranges, joining it to the last one where they meet. Gives its size. */
export function addBlock(ranges: number[], data: NgramTables, block: number): number {
  const start = block === data.firstBlock[data.blockFile[block]] ? 0 : data.blockEnd[block - 1];
  if (ranges.length > 0 && ranges[ranges.length - 2] === start)
    ranges[ranges.length - 2] = data.blockEnd[block];
  else ranges.push(start, data.blockEnd[block], data.blockLine[block]);
  return data.blockEnd[block] - start;
}

/** The index saw UTF-8, so under another encoding it speaks for ASCII files only. */
function isBeyondIndex(file: FileEntry, encoding: string): boolean {
  if (file.content === 'too_large' || file.content === 'utf16') return false;
  return !extendsAscii(encoding) || (file.content !== 'ascii' && file.content !== 'binary');
}

function* fromSegment(
  segment: Segment<NgramTables>,
  query: CandidateSource,
  range: PathRange,
): Generator<Candidate> {
  const { snapshot, scope, lookup, encoding, wholeFiles } = query;
  const data = segment.data.tables;
  const [firstSlot, endSlot] = boundsOf(segment.slots, range);
  if (firstSlot >= endSlot) return;
  const marks = lookup(segment.data);
  const endBlock = data.firstBlock[endSlot];
  for (let block = nextIn(marks, data.firstBlock[firstSlot]); block >= 0 && block < endBlock;) {
    const slot = data.blockFile[block];
    const fileEnd = data.firstBlock[slot + 1];
    const file = segment.fileAt(slot, snapshot.epoch);
    if (file && scope.accepts(file) && !(encoding && isBeyondIndex(file, encoding))) {
      if (wholeFiles || !readsByOffset(file, encoding)) yield wholeFile(file);
      else {
        for (let isFirst = true; block < fileEnd; isFirst = false) {
          const ranges: number[] = [];
          let bytes = 0;
          for (; block < fileEnd && bytes < MAX_CANDIDATE_BYTES; block++)
            if (isIn(marks, block)) bytes += addBlock(ranges, data, block);
          if (isFirst && block === fileEnd && file.size - bytes <= CHECK_BYTES)
            yield { file, ranges: [0, file.size, 1], bytes: file.size };
          else if (ranges.length > 0) yield { file, ranges, bytes };
        }
      }
    }
    block = nextIn(marks, fileEnd);
  }
}

function* fromList(
  files: readonly FileEntry[],
  query: CandidateSource,
  range: PathRange,
): Generator<Candidate> {
  const [first, end] = boundsOf(files, range);
  for (let index = first; index < end; index++)
    if (query.scope.accepts(files[index]) && !query.withoutMatch.has(files[index]))
      yield wholeFile(files[index]);
}

/** Segments seldom overlap, so each is drawn from until another's next path comes up, and opened only then. */
function* merged(sources: { first: string; candidates: Generator<Candidate> }[]): Generator<Candidate> {
  const heads: { path: string; candidate?: Candidate; candidates: Generator<Candidate> }[] = sources.map(
    ({ first, candidates }) => ({
      path: first,
      candidates,
    }),
  );
  while (heads.length > 0) {
    heads.sort((a, b) => (a.path < b.path ? 1 : -1));
    const head = heads.pop()!;
    const bound = heads.at(-1)?.path;
    if (head.candidate) yield head.candidate;
    for (let next = head.candidates.next(); !next.done; next = head.candidates.next()) {
      const candidate = next.value;
      if (bound !== undefined && candidate.file.path > bound) {
        heads.push({ path: candidate.file.path, candidate, candidates: head.candidates });
        break;
      }
      yield candidate;
    }
  }
}

function inPathOrder(query: CandidateSource, range: PathRange): Generator<Candidate> {
  const { snapshot, scope, encoding } = query;
  const beyond = encoding
    ? snapshot.segments.map((segment) =>
        segment.files(snapshot.epoch).filter((file) => isBeyondIndex(file, encoding)),
      )
    : [];
  const lists = [snapshot.pending, scope.liveFiles, ...beyond].filter((files) => files.length > 0);
  return merged([
    ...snapshot.segments.map((segment) => ({
      first: segment.slots[0].path,
      candidates: fromSegment(segment, query, range),
    })),
    ...lists.map((files) => ({ first: files[0].path, candidates: fromList(files, query, range) })),
  ]);
}

/** What is left of a candidate after a line; undefined when nothing is. */
function resumed(candidate: Candidate, line: number): Candidate | undefined {
  if (line === Infinity) return undefined;
  let { ranges } = candidate;
  while (ranges && ranges.length > 3 && ranges[5] <= line) ranges = ranges.slice(3);
  return { ...candidate, ranges, afterLine: line };
}

export function* candidates(
  query: CandidateSource,
  byClass: boolean,
  after?: Position,
): Generator<Candidate> {
  const { range } = query.scope;
  const skipsAhead = after && !byClass && inRange(range, after.path);
  const firstRank = after?.fileClass ?? 0;
  const later: Candidate[][] = Array.from({ length: FILE_CLASSES }, () => []);
  for (const candidate of inPathOrder(query, skipsAhead ? { ...range, from: after.path } : range)) {
    const rank = byClass ? candidate.file.rank : 0;
    if (rank > firstRank) later[rank].push(candidate);
    else if (!after || (rank === firstRank && candidate.file.path > after.path)) yield candidate;
    else if (candidate.file.path === after.path) {
      const rest = resumed(candidate, after.line);
      if (rest) yield rest;
    }
  }
  for (const candidates of later) yield* candidates;
}
