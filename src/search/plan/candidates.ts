// Streams the pieces of files that a search has to read, in path order or best class of file first.
import { boundsOf, inRange, type PathRange } from '../../base/sorted-paths.js';
import { isIn, nextIn, type BitSet } from '../../index/ngram/bit-set.js';
import type { SegmentData } from '../../index/ngram/segment.js';
import { FILE_CLASSES } from '../../catalog/file-class.js';
import { extendsAscii } from '../../text/chunks.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import type { Snapshot } from '../../index/ngram/layers.js';
import type { Segment } from '../../index/ngram/live-segment.js';
import type { Scope } from '../../catalog/scope.js';

export interface Piece {
  file: FileEntry;
  /** Triples of start, end and first line. Without them, the whole file. */
  ranges?: number[];
  bytes: number;
  /** Matches up to this line were served before. */
  afterLine?: number;
}

/** A place in a stream: everything up to this line of this file is behind. */
export interface Position {
  rank: number;
  path: string;
  line: number;
}

export interface CandidateQuery {
  snapshot: Snapshot;
  scope: Scope;
  lookup: (segment: SegmentData) => BitSet;
  /** Files that are known to have no match. */
  barren: ReadonlySet<FileEntry>;
  encoding?: string;
  /** Whether files must be read whole. */
  wholeFiles: boolean;
}

/** A large file is shared out in pieces of about this size. */
const MAX_PIECE_BYTES = 1024 * 1024;

export function wholeFile(file: FileEntry): Piece {
  return { file, bytes: file.size };
}

/** Whether the offsets that the index has for a file can be used to read it. */
export function readsByOffset(file: FileEntry, encoding?: string): boolean {
  if (file.superseded || file.content === 'utf16') return false;
  return !encoding || (file.content === 'ascii' && extendsAscii(encoding));
}

/** Adds a block to a list of ranges, joining it to the last one where they meet. Gives its size. */
export function addBlock(ranges: number[], data: SegmentData, block: number): number {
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

function* fromSegment(segment: Segment, query: CandidateQuery, range: PathRange): Generator<Piece> {
  const { snapshot, scope, lookup, encoding, wholeFiles } = query;
  const { data } = segment;
  const [firstSlot, endSlot] = boundsOf(segment.slots, range);
  if (firstSlot >= endSlot) return;
  const marks = lookup(data);
  const endBlock = data.firstBlock[endSlot];
  for (let block = nextIn(marks, data.firstBlock[firstSlot]); block >= 0 && block < endBlock;) {
    const slot = data.blockFile[block];
    const fileEnd = data.firstBlock[slot + 1];
    const file = segment.fileAt(slot, snapshot.epoch);
    if (file && scope.accepts(file) && !(encoding && isBeyondIndex(file, encoding))) {
      if (wholeFiles || !readsByOffset(file, encoding)) yield wholeFile(file);
      else {
        while (block < fileEnd) {
          const ranges: number[] = [];
          let bytes = 0;
          for (; block < fileEnd && bytes < MAX_PIECE_BYTES; block++)
            if (isIn(marks, block)) bytes += addBlock(ranges, data, block);
          if (ranges.length > 0) yield { file, ranges, bytes };
        }
      }
    }
    block = nextIn(marks, fileEnd);
  }
}

function* fromList(files: readonly FileEntry[], query: CandidateQuery, range: PathRange): Generator<Piece> {
  const [first, end] = boundsOf(files, range);
  for (let index = first; index < end; index++)
    if (query.scope.accepts(files[index]) && !query.barren.has(files[index])) yield wholeFile(files[index]);
}

/** Segments seldom overlap, so each is drawn from until another's next path comes up, and opened only then. */
function* merged(sources: { first: string; pieces: Generator<Piece> }[]): Generator<Piece> {
  const heads: { path: string; piece?: Piece; pieces: Generator<Piece> }[] = sources.map(
    ({ first, pieces }) => ({
      path: first,
      pieces,
    }),
  );
  while (heads.length > 0) {
    heads.sort((a, b) => (a.path < b.path ? 1 : -1));
    const head = heads.pop()!;
    const bound = heads.at(-1)?.path;
    if (head.piece) yield head.piece;
    for (let next = head.pieces.next(); !next.done; next = head.pieces.next()) {
      const piece = next.value;
      if (bound !== undefined && piece.file.path > bound) {
        heads.push({ path: piece.file.path, piece, pieces: head.pieces });
        break;
      }
      yield piece;
    }
  }
}

function inPathOrder(query: CandidateQuery, range: PathRange): Generator<Piece> {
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
      pieces: fromSegment(segment, query, range),
    })),
    ...lists.map((files) => ({ first: files[0].path, pieces: fromList(files, query, range) })),
  ]);
}

/** What is left of a piece after a line; undefined when nothing is. */
export function resumed(piece: Piece, line: number): Piece | undefined {
  if (line === Infinity) return undefined;
  let { ranges } = piece;
  while (ranges && ranges.length > 3 && ranges[5] <= line) ranges = ranges.slice(3);
  return { ...piece, ranges, afterLine: line };
}

export function* candidates(query: CandidateQuery, byRank: boolean, after?: Position): Generator<Piece> {
  const { range } = query.scope;
  const skipsAhead = after && !byRank && inRange(range, after.path);
  const firstRank = after?.rank ?? 0;
  const later: Piece[][] = Array.from({ length: FILE_CLASSES }, () => []);
  for (const piece of inPathOrder(query, skipsAhead ? { ...range, from: after.path } : range)) {
    const rank = byRank ? piece.file.rank : 0;
    if (rank > firstRank) later[rank].push(piece);
    else if (!after || (rank === firstRank && piece.file.path > after.path)) yield piece;
    else if (piece.file.path === after.path) {
      const rest = resumed(piece, after.line);
      if (rest) yield rest;
    }
  }
  for (const pieces of later) yield* pieces;
}
