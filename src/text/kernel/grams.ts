// Hashes the grams of a text into a set of 32,768 bits. A block and a keyword go through the same code,
// so the bits of a keyword are always among those of a block that holds it.
//
// Each 3-gram sets two bits, so that a short keyword has two chances to rule a block out. Each 5-gram sets one,
// which tells a phrase from its common words. At equal size, that let fewer blocks through than 3- and 4-grams.

import { lineEnd } from './newlines';

/** A byte for each bit makes marking a plain store, and this many still fit the first-level cache. */
const SLOTS: usize = 32768;
const MARKS: usize = memory.data(32768, 64);
const BITMAP_BYTES: usize = SLOTS / 8;
/** Followed by zeros, which the last load of a fold reads. */
const BITMAP: usize = memory.data(4096 + 16, 64);
export const SIGNATURE: usize = memory.data(4096 + 16, 64);

const MIX: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** It may change up to 15 bytes past the end. */
export function lowerAscii(at: usize, end: usize): void {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const upper = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(65)), i8x16.splat(26));
    v128.store(at, v128.or(bytes, v128.and(upper, i8x16.splat(32))));
  }
}

function hashOfFive(at: usize): usize {
  return <usize>(((load<u64>(at) << 24) * MIX) >> 49);
}

/** Both of a 3-gram's hashes come from this one product. */
function mixOfThree(at: usize): u64 {
  return (load<u64>(at) & 0xffffff) * MIX;
}

/** Hash number `which` (0 and 1 for the 3-gram, 2 for the 5-gram) of the lowered text at an address. */
export function gramHash(at: usize, which: i32): usize {
  if (which === 2) return hashOfFive(at);
  return which === 0 ? <usize>(mixOfThree(at) >> 49) : (<u32>mixOfThree(at)) >> 17;
}

/** No keyword's gram holds a line feed or begins in indentation. Leaving those out saves an eighth of the bits. */
function markLine(at: usize, end: usize): void {
  while (at < end && load<u8>(at) <= 32) at++;
  for (; at + 3 <= end; at++) {
    const three = mixOfThree(at);
    store<u8>(<usize>(three >> 49), 255, MARKS);
    store<u8>((<u32>three) >> 17, 255, MARKS);
    if (at + 5 <= end) store<u8>(hashOfFive(at), 255, MARKS);
  }
}

/** Fills BITMAP from the text, which is lowered in place. Gives the bits set. */
export function markGrams(start: usize, end: usize): i32 {
  lowerAscii(start, end);
  for (let at = start; at < end;) {
    const stop = lineEnd(at, end);
    inline.always(markLine(at, stop));
    at = stop + 1;
  }

  let count = 0;
  for (let slot: usize = 0; slot < SLOTS; slot += 32) {
    const bits = i8x16.bitmask(v128.load(slot, MARKS)) | (i8x16.bitmask(v128.load(slot + 16, MARKS)) << 16);
    store<i32>(slot >> 3, bits, BITMAP);
    count += popcnt(bits);
  }
  memory.fill(MARKS, 0, SLOTS);
  return count;
}

/** Folds BITMAP into the first bytes of SIGNATURE: bit h goes to bit h % (8 * bytes). */
export function foldBitmap(bytes: usize): void {
  for (let column: usize = 0; column < bytes; column += 16) {
    let folded = i8x16.splat(0);
    for (let at = column; at < BITMAP_BYTES; at += bytes) folded = v128.or(folded, v128.load(at, BITMAP));
    v128.store(column, folded, SIGNATURE);
  }
}
