// Marks what a regex of classes has in place of a literal.
//
// A field is a number between two punctuation marks, as in a date, an address or `[12]`. A run is a row of digits,
// of hexadecimal digits or of letters. It is marked by its length, and again with the byte on either side.
import { markStrongly } from './marks';
import { RUN_SLOTS, SEEN } from './slots';

/** Longer fields share one key. */
const MAX_WIDTH = 63;
/** Stands for a text that is not all ASCII, in which `\d` may match other digits. */
export const WIDE_KEY: u32 = 1 << 23;

/** A width of 0 stands for any. */
export function fieldKey(before: u32, after: u32, width: u32, hex: bool): u32 {
  return (u32(hex) << 22) | (min(width, MAX_WIDTH) << 16) | (before << 8) | after;
}

function within(bytes: v128, first: i8, count: i8): v128 {
  return i8x16.lt_s(i8x16.sub(bytes, i8x16.splat(first ^ -128)), i8x16.splat(count ^ -128));
}

function isDigit(byte: u32): bool {
  return byte - 48 < 10;
}

function isHex(byte: u32): bool {
  return isDigit(byte) || byte - 97 < 6;
}

/** `_` belongs to names. */
function isPunctuation(byte: u32): bool {
  return byte - 33 < 94 && !isDigit(byte) && byte - 97 >= 26 && byte !== 95;
}

/** Marks the field, if any, that follows the punctuation mark at `mark`. */
function markField(mark: usize, end: usize): void {
  let at = mark + 1;
  let digits = true;
  for (; at < end && isHex(load<u8>(at)); at++) digits = digits && isDigit(load<u8>(at));
  if (at >= end || !isPunctuation(load<u8>(at))) return;
  const width = <u32>(at - mark - 1);
  if (digits) markStrongly(fieldKey(load<u8>(mark), load<u8>(at), 0, false));
  if (width < 2) return;
  if (digits) markStrongly(fieldKey(load<u8>(mark), load<u8>(at), width, false));
  markStrongly(fieldKey(load<u8>(mark), load<u8>(at), width, true));
}

/** The text must be lowered. Each step looks at the punctuation marks in 15 bytes, and what follows them. */
export function markFields(start: usize, end: usize): void {
  for (let at = start; at < end; at += 15) {
    const bytes = v128.load(at);
    const digits = within(bytes, 48, 10);
    const named = v128.or(v128.or(digits, within(bytes, 97, 26)), within(bytes, 95, 1));
    const marks = i8x16.bitmask(v128.andnot(within(bytes, 33, 94), named));
    const hex = i8x16.bitmask(v128.or(digits, within(bytes, 97, 6)));
    const opened = (marks << 1) & hex;
    // Adding its first bit to a run of digits carries just past the run. Most end in a letter, and are words.
    for (let ends = (hex + opened) & ~hex & (marks | (1 << 16)); ends; ends &= ends - 1) {
      markField(at + 30 - clz(opened & ((1 << ctz(ends)) - 1)), end);
    }
  }
}

// The kinds, and below the shortest run of each that is marked. Shorter ones are in every block.
const DIGITS = 0;
const HEX = 1;
const LETTERS = 2;
const FIRST_LEVELS = memory.data<u8>([0, 3, 5]);
/** By a run's length, the last level that it reaches: 1, 2, 3, 4, 6, 8, 12, 16, 24 or 32. It is marked at all of them. */
const LEVELS = memory.data<u8>([
  0, 0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7, 8, 8, 8, 8, 8, 8, 8, 8, 9,
]);
/** No plan asks for a line feed beside a run, so it stands for any byte. */
const ANY: u32 = 10;

/** The offset in SEEN of a run's 16 levels. All digits are one neighbour. */
function placeOf(kind: i32, after: bool, neighbour: u32): usize {
  const byte = neighbour - 48 < 10 ? 48 : neighbour & 127;
  return RUN_SLOTS + ((((kind << 1) | i32(after)) << 7) | byte) * 2;
}

function levelOf(length: usize): u32 {
  return load<u8>(LEVELS + min(length, 32));
}

/** 0 for a run that is too short to be marked. */
export function slotOfRun(kind: i32, length: u32, after: bool, neighbour: u32): u32 {
  const level = levelOf(length);
  return length === 0 || level < load<u8>(FIRST_LEVELS + kind)
    ? 0
    : u32(placeOf(kind, after, neighbour) << 3) + level;
}

function isOf(kind: i32, byte: u32): bool {
  return (kind !== LETTERS && byte - 48 < 10) || (kind !== DIGITS && byte - 97 < (kind === HEX ? 6 : 26));
}

function add(place: usize, levels: u32): void {
  store<u16>(place, load<u16>(place, SEEN) | levels, SEEN);
}

/** The top 16 bits of `members` are for the bytes from `at`, and the rest for those before. `ends` has the same places. */
function markEnding(kind: i32, members: u64, ends: u64, at: usize, start: usize): void {
  for (ends &= u64(0xffff) << 48; ends; ends &= ends - 1) {
    const bit = ctz(ends);
    const stop = at + usize(bit) - 48;
    let from = stop - usize(clz(~(members << (64 - bit))));
    if (stop - from >= 48) while (from > start && isOf(kind, load<u8>(from - 1))) from--;
    const levels = (2 << levelOf(stop - from)) - (1 << load<u8>(FIRST_LEVELS + kind));
    inline.always(add(inline.always(placeOf(kind, true, ANY)), levels));
    inline.always(add(inline.always(placeOf(kind, true, load<u8>(stop))), levels));
    inline.always(add(inline.always(placeOf(kind, false, load<u8>(from - 1))), levels));
  }
}

function pushed(members: u64, lanes: v128): u64 {
  return (members >> 16) | (u64(i8x16.bitmask(lanes)) << 48);
}

/** The bits that end four members in a row. */
function fourth(members: u64): u64 {
  const second = members & (members << 1);
  return second & (second << 2);
}

/** The text must be lowered. It writes 16 bytes past the end. */
export function markRuns(start: usize, end: usize): void {
  v128.store(end, i8x16.splat(10));
  let digits: u64 = 0;
  let hex: u64 = 0;
  let letters: u64 = 0;
  for (let at = start; at <= end; at += 16) {
    const bytes = v128.load(at);
    const digitLanes = within(bytes, 48, 10);
    digits = pushed(digits, digitLanes);
    hex = pushed(hex, v128.or(digitLanes, within(bytes, 97, 6)));
    letters = pushed(letters, within(bytes, 97, 26));
    const fourLetters = fourth(letters);
    inline.always(markEnding(DIGITS, digits, (digits << 1) & ~digits, at, start));
    inline.always(markEnding(HEX, hex, (fourth(hex) << 1) & ~hex, at, start));
    inline.always(
      markEnding(LETTERS, letters, (fourLetters << 1) & (fourLetters << 5) & ~letters, at, start),
    );
  }
}
