// Hashes the grams of a text. A block and a keyword go through the same code, so the bits of a keyword are
// always among those of a block that holds it.
//
// Each 5-gram sets one bit, which tells a phrase from its common words. At equal size, that let fewer blocks
// through than 4-grams. Shorter grams go through slots.ts.
import { BITMAP, MIX, setBit } from './marks';
import { lineEnd } from './newlines';
import { PAIR_SLOTS, SEEN, SET_BYTES } from './slots';

// A byte for each hash of a 5-gram, and for each pair of 7-bit bytes. Storing a byte is quicker than setting a bit.
const FIVES: usize = memory.data(32768, 64);
const PAIRS: usize = memory.data(32768, 64);

/** It may change up to 15 bytes past the end. */
export function lowerAscii(at: usize, end: usize): void {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const upper = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(65)), i8x16.splat(26));
    v128.store(at, v128.or(bytes, v128.and(upper, i8x16.splat(32))));
  }
}

function slotOf(bytes: u64): u32 {
  return u32(((bytes & 0xffffff) * MIX) >> 47);
}

function hashOf(bytes: u64): u32 {
  return u32((bytes * (MIX << 24)) >> 49);
}

export function slotOfThree(at: usize): u32 {
  return slotOf(load<u64>(at));
}

export function hashOfFive(at: usize): u32 {
  return hashOf(load<u64>(at));
}

export function slotOfPair(at: usize): u32 {
  return u32(PAIR_SLOTS << 3) + ((u32(load<u8>(at, 1) & 127) << 7) | (load<u8>(at) & 127));
}

function markPair(bytes: u64): void {
  store<u8>(usize(bytes) & 0x7f7f, 255, PAIRS);
}

function markAt(bytes: u64): void {
  inline.always(setBit(SEEN, inline.always(slotOf(bytes))));
  store<u8>(inline.always(hashOf(bytes)), 255, FIVES);
  inline.always(markPair(bytes));
}

function markLine(at: usize, end: usize): void {
  // Where speculation is limited, as on many virtual machines, a load waits until the stores before it know their
  // addresses. So the text is loaded a step ahead, and once for four places.
  for (let next = load<u64>(at); at + 8 <= end; at += 4) {
    const bytes = next;
    next = load<u64>(at, 4);
    inline.always(markAt(bytes));
    inline.always(markAt(bytes >> 8));
    inline.always(markAt(bytes >> 16));
    inline.always(markAt(bytes >> 24));
  }
  for (let bytes = load<u64>(at); at + 5 <= end; at++, bytes >>= 8) inline.always(markAt(bytes));
  for (; at + 2 <= end; at++) {
    if (at + 3 <= end) inline.always(setBit(SEEN, slotOfThree(at)));
    inline.always(markPair(load<u64>(at)));
  }
}

/** Turns 128 bytes into as many bits, and clears them. */
function gather(bytes: usize, bits: usize): void {
  for (let part: usize = 0; part < 8; part++) {
    store<u16>(bits + (part << 1), i8x16.bitmask(v128.load(bytes + (part << 4))));
    v128.store(bytes + (part << 4), i8x16.splat(0));
  }
}

/** How many bytes two texts have in common at their starts, up to `most`. */
function sharedLength(a: usize, b: usize, most: usize): usize {
  for (let length: usize = 0; length < most; length += 16) {
    const differing = i8x16.bitmask(i8x16.ne(v128.load(a + length), v128.load(b + length)));
    if (differing) return min(length + ctz(differing), most);
  }
  return most;
}

/**
 * Starts a block: fills SEEN, and marks the 5-grams. No keyword's gram holds a line feed, and only pairs begin in
 * indentation. Leaving the others out saves an eighth of the bits.
 */
export function markGrams(start: usize, end: usize): void {
  memory.fill(SEEN, 0, SET_BYTES);
  let above = start;
  let aboveLength: usize = 0;
  for (let at = start; at < end;) {
    const stop = lineEnd(at, end);
    while (at < stop && load<u8>(at) <= 32) inline.always(markPair(load<u64>(at++)));
    // Lines of tables and logs begin like the one above, whose grams are marked already.
    const shared = sharedLength(above, at, min(aboveLength, stop - at));
    inline.always(markLine(at + max(shared, 4) - 4, stop));
    above = at;
    aboveLength = stop - at;
    at = stop + 1;
  }
  for (let row: usize = 0; row < 256; row++) inline.always(gather(FIVES + (row << 7), BITMAP + (row << 4)));
  for (let row: usize = 0; row < 128; row++)
    inline.always(gather(PAIRS + (row << 8), SEEN + PAIR_SLOTS + (row << 4)));
}
