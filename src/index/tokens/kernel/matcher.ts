// Matches tokens against a small pattern: up to 63 positions, each a set of bytes that may be optional or repeat.
//
// The state is one 64-bit number (the "shift-and" method). Bit n is set when the bytes so far can end at position n,
// and bit 0 when a match can start. ../program.ts writes the pattern to PROGRAM.
import { firstRowOfThree, foldedByte, rowOfFour, rowOfPair, secondRowOfThree, symbolOf } from './filter';
import { considerPosition, resetPair } from './pair';
import { CLASS_COUNT, classesOf, rowOfRun, rowOfWholeToken } from './runs';

/** The number of positions, the flags below, and then nine words for each position: its 256 bits and its flags. */
export const PROGRAM: usize = memory.data(8 + 63 * 36, 16);
const STARTS_TOKEN = 1;
const ENDS_TOKEN = 2;

// The flags of a position.
const OPTIONAL = 1;
const REPEATS = 2;
/** It also takes any number of further bytes above 127, as the rest of a character. */
const TAKES_TAIL = 4;

/** For each byte, the positions that it can enter, and then the positions that it can stay in. */
export const TRANSITIONS: usize = memory.data(256 * 16, 16);
export let accepting: u64 = 0;
export let optional: u64 = 0;
/** The position before each run of optional ones, and the last of each such run. */
let beforeOptional: u64 = 0;
let lastOptional: u64 = 0;

/** The rows of the filter in which a group must have its bit to hold a match, the most telling first. */
export const ROWS: usize = memory.data(4 * 4 * 66, 4);
export let rowsEnd: usize = 0;

/** For each position, with the token's edges as two more: its symbol, its folded byte, and whether it repeats. */
const OUTLINE: usize = memory.data(12 * 66, 4);
/** For each position, the classes (runs.ts) that all its bytes are in. */
const POSITION_CLASSES: usize = memory.data(4 * 64, 4);
/** In OUTLINE, for a position whose bytes do not agree, or that may be absent. */
const VARIES: u32 = 256;
/** Nearly every group has a shorter run of each class. */
const LEAST_TELLING_RUN: u32 = 3;
/** With this many rows for its text, a pattern gains nothing from those for classes. */
const ENOUGH_ROWS: usize = 8;

/** Adds the positions that can be reached by skipping optional ones. */
export function skipOptional(state: u64): u64 {
  const filled = state | lastOptional;
  return state | (optional & (~(filled - beforeOptional) ^ filled));
}

function allow(byte: u32, field: usize, bit: u64): void {
  const at = TRANSITIONS + (byte << 4) + field;
  store<u64>(at, load<u64>(at) | bit);
}

function outline(index: u32, symbol: u32, folded: u32, repeats: bool): void {
  store<u32>(OUTLINE + 12 * index, symbol);
  store<u32>(OUTLINE + 12 * index, folded, 4);
  store<u32>(OUTLINE + 12 * index, u32(repeats), 8);
}

function compilePosition(position: u32): void {
  const source = PROGRAM + 8 + 36 * (position - 1);
  const flags = load<u32>(source, 32);
  const bit = u64(1) << position;
  let symbol = VARIES;
  let classes: u32 = ~0;
  let lowest: u32 = 255;
  let highest: u32 = 0;
  let isFirst = true;
  for (let word: u32 = 0; word < 8; word++) {
    for (let bits = load<u32>(source + (word << 2)); bits; bits &= bits - 1, isFirst = false) {
      const byte = (word << 5) + ctz(bits);
      allow(byte, 0, bit);
      classes &= classesOf(byte);
      if (flags & REPEATS) allow(byte, 8, bit);
      symbol = isFirst || symbol === symbolOf(byte) ? symbolOf(byte) : VARIES;
      lowest = min(lowest, foldedByte(byte));
      highest = max(highest, foldedByte(byte));
    }
  }
  let folded = lowest === highest ? lowest : VARIES;
  considerPosition(lowest, highest, (flags & OPTIONAL) !== 0);
  if (flags & TAKES_TAIL) for (let byte: u32 = 128; byte < 256; byte++) allow(byte, 8, bit);
  if (flags & OPTIONAL) optional |= bit;
  if (flags & (OPTIONAL | TAKES_TAIL)) symbol = folded = VARIES;
  store<u32>(position << 2, flags & TAKES_TAIL ? classes & classesOf(128) : classes, POSITION_CLASSES);
  outline(position, symbol, folded, (flags & REPEATS) !== 0);
}

function addRow(row: u32): void {
  for (let at = ROWS; at < rowsEnd; at += 4) if (load<u32>(at) === row) return;
  store<u32>(rowsEnd, row);
  rowsEnd += 4;
}

/** Adds the rows for the run of `width` positions from `first`, if all its matches have the same ones. */
function addRowsOfRun(first: u32, width: u32): void {
  let run: u32 = 0;
  for (let index = first; index < first + width; index++) {
    const value = load<u32>(OUTLINE + 12 * index + (width === 4 ? 4 : 0));
    const isInner = index > first && index + 1 < first + width;
    if (value === VARIES || (isInner && load<u32>(OUTLINE + 12 * index, 8))) return;
    run = (run << (width === 4 ? 8 : 5)) | value;
  }
  addRow(width === 4 ? rowOfFour(run) : width === 3 ? firstRowOfThree(run) : rowOfPair(run));
  if (width === 3) addRow(secondRowOfThree(run));
}

/** Adds the row that tells most about the pattern's bytes of one class. `isWhole` says that it has both anchors. */
function addRowOfClass(byteClass: u32, count: u32, isWhole: bool): void {
  let run: u32 = 0;
  let longest: u32 = 0;
  let hasOneLength = true;
  for (let position: u32 = 1; position <= count; position++) {
    const flags = load<u32>(PROGRAM + 8 + 36 * (position - 1), 32);
    const isInClass = load<u8>((position << 2) + byteClass, POSITION_CLASSES) !== 0;
    run = isInClass ? run + u32(!(flags & OPTIONAL)) : 0;
    longest = max(longest, run);
    if (!isInClass) isWhole = false;
    if (flags) hasOneLength = false;
  }
  if (isWhole) addRow(rowOfWholeToken(byteClass, hasOneLength ? count : 0));
  if (longest >= LEAST_TELLING_RUN && !(isWhole && hasOneLength)) addRow(rowOfRun(byteClass, longest));
}

export function compileProgram(): void {
  const count = load<u32>(PROGRAM);
  const flags = load<u32>(PROGRAM, 4);
  accepting = u64(1) << count;
  optional = 0;
  resetPair();
  // Without an anchor, any byte may come before or after the match.
  const stays = (flags & STARTS_TOKEN ? u64(0) : u64(1)) | (flags & ENDS_TOKEN ? u64(0) : accepting);
  const empty = i64x2.replace_lane(i64x2.splat(0), 1, stays);
  for (let at: usize = 0; at < 256 * 16; at += 16) v128.store(at, empty, TRANSITIONS);
  for (let position: u32 = 1; position <= count; position++) compilePosition(position);
  beforeOptional = (optional >> 1) & ~optional;
  lastOptional = optional & ~(optional >> 1);

  const start = flags & STARTS_TOKEN ? 0 : VARIES;
  const end = flags & ENDS_TOKEN ? 0 : VARIES;
  outline(0, start, start, false);
  outline(count + 1, end, end, false);
  rowsEnd = ROWS;
  // Runs that overlap tend to occur together, so distant ones come first.
  for (let width: u32 = 4; width >= 2; width--)
    for (let phase: u32 = 0; phase < 3; phase++)
      for (let first = phase; first + width <= count + 2 && rowsEnd < ROWS + 4 * 32; first += 3)
        addRowsOfRun(first, width);
  if (rowsEnd >= ROWS + 4 * ENOUGH_ROWS) return;
  for (let byteClass: u32 = 0; byteClass < CLASS_COUNT; byteClass++)
    addRowOfClass(byteClass, count, flags === (STARTS_TOKEN | ENDS_TOKEN));
}
