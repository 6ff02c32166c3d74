// The filter that tells which groups of the dictionary may hold a piece of text.
//
// It is a table of bits with a column for each group. Each run of two, three or four bytes in a token picks a row or
// two, and sets the bit of the token's group there. The start and the end of a token count as bytes too. Letter case
// is ignored, and runs of two or three treat all digits alike, so that they also serve a pattern such as `x\d`.
// The rows for runs of four tell most, and come first so that they can be kept in memory. The last rows are for runs of
// a class of bytes, which runs.ts describes.
import {
  FIRST_RUN_ROW,
  FOUR_ROWS,
  inlineBytes,
  MAX_TOKEN_BYTES,
  postingBytes,
  PAIR_ROWS,
  THREE_ROWS,
  readEntry,
  sharedBytes,
  suffixBytes,
} from './layout';
import { CLASS_COUNT, classesOf, LONGEST_RUN, rowOfRun, rowOfWholeToken, RUN_ROWS, runsAfter } from './runs';

export const FILTER_ROWS: u32 = FIRST_RUN_ROW + RUN_ROWS;

/** One byte of every row, for the eight groups that are being added. */
const COLUMN: usize = memory.data(8192, 16);
/** For each length of prefix of the current token, its last symbols, its last folded bytes and its runs of classes. */
const PREFIXES: usize = memory.data(16 * (MAX_TOKEN_BYTES + 1), 16);
/** `classesOf` each byte. */
const CLASSES: usize = memory.data(4 * 256, 16);

/** A byte in five bits. The edge of a token is 0. */
export function symbolOf(byte: u32): u32 {
  return select<u32>(27, byte & 31, byte - 48 < 10);
}

/** A byte without its letter case. The edge of a token is 0. */
export function foldedByte(byte: u32): u32 {
  return byte | 32;
}

function hashedRow(hash: u32, rows: u32): u32 {
  return ((hash >> 16) * rows) >> 16;
}

/** `symbols` holds five bits for each byte, with the last byte lowest. */
export function rowOfPair(symbols: u32): u32 {
  return FOUR_ROWS + THREE_ROWS + (symbols & (PAIR_ROWS - 1));
}

/** A run of three is all that a three-letter keyword has, so it gets two rows. */
export function firstRowOfThree(symbols: u32): u32 {
  return FOUR_ROWS + inline.always(hashedRow((symbols & 0x7fff) * 0x9e3779b1, THREE_ROWS));
}

export function secondRowOfThree(symbols: u32): u32 {
  return FOUR_ROWS + inline.always(hashedRow((symbols | ~0x7fff) * 0x85ebca6b, THREE_ROWS));
}

/** `folded` holds four folded bytes, with the last lowest. */
export function rowOfFour(folded: u32): u32 {
  return inline.always(hashedRow((folded ^ (folded >> 15)) * 0xc2b2ae35, FOUR_ROWS));
}

function mark(row: u32, bit: u32): void {
  store<u8>(row, u32(load<u8>(row, COLUMN)) | bit, COLUMN);
}

function markRuns(symbols: u32, folded: u32, bit: u32): void {
  inline.always(mark(inline.always(rowOfPair(symbols)), bit));
  inline.always(mark(inline.always(firstRowOfThree(symbols)), bit));
  inline.always(mark(inline.always(secondRowOfThree(symbols)), bit));
  inline.always(mark(inline.always(rowOfFour(folded)), bit));
}

/** Marks the classes that make up a whole token. `runs` are those at its end. */
function markWholeToken(runs: u32, length: u32, bit: u32): void {
  for (let byteClass: u32 = 0; byteClass < CLASS_COUNT; byteClass++, runs >>= 8) {
    const wholeBit = select<u32>(bit, 0, (runs & 255) === min(length, LONGEST_RUN));
    inline.always(mark(inline.always(rowOfWholeToken(byteClass, length)), wholeBit));
    inline.always(mark(inline.always(rowOfWholeToken(byteClass, 0)), wholeBit));
  }
}

/** Marks the tokens of one group. The runs in a shared prefix were marked for an earlier token. */
function markGroup(at: usize, end: usize, bit: u32): void {
  let longest = i8x16.splat(0);
  while (at < end) {
    at = readEntry(at);
    let prefix = usize(sharedBytes) << 4;
    let symbols = load<u32>(prefix, PREFIXES);
    let folded = load<u32>(prefix + 4, PREFIXES);
    let runs = load<u32>(prefix + 8, PREFIXES);
    for (const stop = at + suffixBytes; at < stop; at++) {
      const byte = u32(load<u8>(at));
      symbols = (symbols << 5) | inline.always(symbolOf(byte));
      folded = (folded << 8) | inline.always(foldedByte(byte));
      runs = inline.always(runsAfter(runs, load<u32>(byte << 2, CLASSES)));
      longest = i8x16.max_u(longest, i32x4.splat(runs));
      prefix += 16;
      store<u64>(prefix, (u64(folded) << 32) | symbols, PREFIXES);
      store<u32>(prefix + 8, runs, PREFIXES);
      inline.always(markRuns(symbols, folded, bit));
    }
    at += inline.always(inlineBytes(postingBytes));
    inline.always(markRuns(symbols << 5, folded << 8, bit));
    inline.always(markWholeToken(runs, u32(prefix >> 4), bit));
  }
  const lengths = u32(i32x4.extract_lane(longest, 0));
  for (let byteClass: u32 = 0; byteClass < CLASS_COUNT; byteClass++)
    for (let length = (lengths >> (8 * byteClass)) & 255; length; length--)
      mark(rowOfRun(byteClass, length), bit);
}

/** Writes the filter of a dictionary at `out`. `groups` is the table of where each group starts. */
export function writeFilter(dictionary: usize, groups: usize, groupCount: u32, out: usize): void {
  const rowBytes = (groupCount + 7) >> 3;
  for (let byte: u32 = 0; byte < 256; byte++) store<u32>(byte << 2, classesOf(byte), CLASSES);
  for (let group: u32 = 0; group < groupCount; group++) {
    const entry = groups + (group << 3);
    markGroup(dictionary + load<u32>(entry), dictionary + load<u32>(entry, 8), 1 << (group & 7));
    if ((group & 7) < 7 && group + 1 < groupCount) continue;
    for (let row: u32 = 0; row < FILTER_ROWS; row++)
      store<u8>(out + row * rowBytes + (group >> 3), load<u8>(row, COLUMN));
    memory.fill(COLUMN, 0, FILTER_ROWS);
  }
}
