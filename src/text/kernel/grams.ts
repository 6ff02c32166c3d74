// Hashes the grams of a text. A block and a keyword go through the same code, so the bits of a keyword are
// always among those of a block that holds it.
//
// Each 5-gram sets one bit, which tells a phrase from its common words. At equal size, that let fewer blocks
// through than 4-grams. A 3-gram sets more bits the rarer it is, since one may be all that a short keyword has.
import { BITMAP, clearMarks, MIX, setBit, STRONG_HASHES } from './marks';
import { lineEnd } from './newlines';

// Sets of 3-grams, with a bit for each of 2 ** 17 slots: the block's, and two that follow each other.
const SET_BYTES: usize = 16384;
export const SEEN: usize = memory.data(16384, 64);
export const RARITY: usize = memory.data(2 * 16384, 64);
const RARE: usize = 0;
const FREQUENT: usize = SET_BYTES;

const STEPS = memory.data<u32>([0x9e3779b1, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f, 0x165667b1, 0x6a09e667]);

/** It may change up to 15 bytes past the end. */
export function lowerAscii(at: usize, end: usize): void {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const upper = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(65)), i8x16.splat(26));
    v128.store(at, v128.or(bytes, v128.and(upper, i8x16.splat(32))));
  }
}

export function slotOfThree(at: usize): u32 {
  return u32(((load<u64>(at) & 0xffffff) * MIX) >> 47);
}

export function hashOfFive(at: usize): u32 {
  return u32(((load<u64>(at) << 24) * MIX) >> 49);
}

/** The 128 slots of one vector go to the same vector of BITMAP, so that they can be moved together. */
function placeOf(offset: usize, which: i32): usize {
  return ((u32(offset >> 4) * load<u32>(STEPS + (which << 2))) >> 24) << 4;
}

export function hashOfSlot(slot: u32, which: i32): u32 {
  return (u32(placeOf(slot >> 3, which)) << 3) | (slot & 127);
}

function markSlots(offset: usize, which: i32, slots: v128): void {
  const at = BITMAP + placeOf(offset, which);
  v128.store(at, v128.or(v128.load(at), slots));
}

/** Gives the 3-grams in SEEN their bits: one if frequent, STRONG_HASHES if rare, and else two. */
export function markThrees(): void {
  for (let offset: usize = 0; offset < SET_BYTES; offset += 16) {
    const seen = v128.load(offset, SEEN);
    const rare = v128.and(seen, v128.load(offset + RARE, RARITY));
    const infrequent = v128.andnot(seen, v128.load(offset + FREQUENT, RARITY));
    inline.always(markSlots(offset, 0, seen));
    inline.always(markSlots(offset, 1, infrequent));
    if (!v128.any_true(rare)) continue;
    for (let which = 2; which < STRONG_HASHES; which++) inline.always(markSlots(offset, which, rare));
  }
}

function markLine(at: usize, end: usize): void {
  for (; at + 5 <= end; at++) {
    const slot = slotOfThree(at);
    const five = hashOfFive(at);
    inline.always(setBit(SEEN, slot));
    inline.always(setBit(BITMAP, five));
  }
  for (; at + 3 <= end; at++) inline.always(setBit(SEEN, slotOfThree(at)));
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
 * Starts a block: fills SEEN, and marks the 5-grams. No keyword's gram holds a line feed or begins in
 * indentation, and leaving those out saves an eighth of the bits.
 */
export function markGrams(start: usize, end: usize): void {
  clearMarks();
  memory.fill(SEEN, 0, SET_BYTES);
  let above = start;
  let aboveLength: usize = 0;
  for (let at = start; at < end;) {
    const stop = lineEnd(at, end);
    while (at < stop && load<u8>(at) <= 32) at++;
    // Lines of tables and logs begin like the one above, whose grams are marked already.
    const shared = sharedLength(above, at, min(aboveLength, stop - at));
    inline.always(markLine(at + max(shared, 4) - 4, stop));
    above = at;
    aboveLength = stop - at;
    at = stop + 1;
  }
}
