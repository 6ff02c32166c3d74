// What a segment of the token index stores.
//
// A token is a run of word bytes (letters, digits, `_` and bytes above 127) or a run of punctuation. A run of blanks is
// one too if it mixes different blanks or ends a line. So `a->len += 1; ` has `a`, `->`, `len`, `+=`, `1`, `;` and ` \n`.
//
// Nearly every number is a token that `\d+` matches, so the shapes of dates, addresses and ids get a token of their own.
// A joint is one punctuation mark between two hexadecimal digits. Its token is the mark and four lengths, each up to 9:
// of the hexadecimal and of the decimal digits before it, and of those after it. So `3f2a-77b` has the joint `-4032`.
//
// The lines of all the segment's files are numbered through from 0, and fall into blocks of 32. Each file starts a new
// block. The sections are:
//
// - postings: for each token, in the dictionary's order, the lines that hold it (kernel/postings.ts).
// - dictionary: the distinct tokens in their own case, by kind and then in byte order, in groups of up to 128. An entry
//   is three varints and a suffix: the bytes shared with the token before it, the suffix's length, and the length of its
//   postings. After `mutex_lock`, `mutex_unlock` with 40 bytes of postings is 6, 6, 40, "unlock". Postings of up to 8 bytes
//   follow the suffix, and are not in their own section.
// - filter: which groups may hold a piece of text (kernel/filter.ts).
// - offsets: for each block, 32 bits that say where in its file it starts.
// - names: the blocks in which each name is defined (names.ts).
// - hashes: for each file, a 64-bit hash of its contents (job.ts), or zeros if it could not be read.
//
// Two things are too costly to store, and every search reads them instead. One is a line with a token of over 8 KB (or
// with one of two rare letters, see kernel/token-table.ts). The other is a file that does not fit a segment.
import { endianness } from 'node:os';
import { DEFINITIONS_VERSION } from '../../languages/definitions.js';
import type { SegmentFile } from '../segment-file.js';
import type { NameTable } from './names.js';

/** Raise the number with any change to the layout. The keys of names follow Unicode's letter cases. */
export const TOKEN_FORMAT = `4 ${DEFINITIONS_VERSION} ${process.versions.unicode} ${endianness()}`;

/** The first three numbers are also in kernel/layout.ts. */
export const SECTION = { postings: 0, dictionary: 1, filter: 2, offsets: 3, names: 4, hashes: 5 } as const;
/** The kinds of token, as in kernel/layout.ts. A wide word has at least one byte above 127. */
export const KIND = { blank: 0, punctuation: 1, word: 2, wideWord: 3, joint: 4 } as const;
export const BLOCK_LINES = 32;
/** The rows of the filter, and how many of them, from the first, are kept in memory. They follow from kernel/layout.ts. */
export const [FILTER_ROWS, HELD_ROWS] = [7680, 2560];

export interface TokenTables {
  /** File f has the blocks from `firstBlocks[f]` up to `firstBlocks[f + 1]`. */
  firstBlocks: Uint32Array;
  /** The files whose text did not fit, and that every search has to read. */
  scannedFiles: number[];
  /** For each group of the dictionary, and once more for the end, its offsets in the dictionary and in the postings. */
  groups: Uint32Array;
  /** The first group of each kind of token, and then the number of groups. */
  kindStarts: number[];
  /** The length of a row of the filter; 0 if the dictionary is too small to need one. */
  filterRowBytes: number;
  /** The length of the first postings, which list the lines with a token that the dictionary does not store. */
  unstoredBytes: number;
  names: NameTable;
}

export type TokenSegment = SegmentFile<TokenTables>;
