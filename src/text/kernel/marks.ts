// The set of 32,768 bits that a block's hashes are gathered in, and its folding into a signature.

const BITMAP_BYTES: usize = 4096;
/** Followed by zeros, which the last load of a fold reads. */
export const BITMAP: usize = memory.data(4096 + 16, 64);
export const SIGNATURE: usize = memory.data(4096 + 16, 64);

export const MIX: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** The bits for a key that has to rule blocks out by itself. Each lets two blocks in five through. */
export const STRONG_HASHES = 6;

export function setBit(set: usize, bit: u32): void {
  const at = set + ((bit >> 5) << 2);
  store<u32>(at, load<u32>(at) | (1 << bit));
}

export function strongHash(key: u32, which: i32): u32 {
  const once = (u64(key) * STRONG_HASHES + which + 1) * MIX;
  return u32(((once ^ (once >> 32)) * MIX) >> 49);
}

export function markStrongly(key: u32): void {
  for (let which = 0; which < STRONG_HASHES; which++) setBit(BITMAP, strongHash(key, which));
}

export function countBits(at: usize, end: usize): i32 {
  let count = 0;
  for (; at < end; at += 4) count += popcnt(load<u32>(at));
  return count;
}

export function countMarks(): i32 {
  return countBits(BITMAP, BITMAP + BITMAP_BYTES);
}

/** Folds BITMAP into the first bytes of SIGNATURE: bit h goes to bit h % (8 * bytes). */
export function foldBitmap(bytes: usize): void {
  for (let column: usize = 0; column < bytes; column += 16) {
    let folded = i8x16.splat(0);
    for (let at = column; at < BITMAP_BYTES; at += bytes) folded = v128.or(folded, v128.load(at, BITMAP));
    v128.store(column, folded, SIGNATURE);
  }
}
