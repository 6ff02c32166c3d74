// Hashes the grams of a text into a set of 65,536 bits. A block and a keyword go through the same code,
// so the bits of a keyword are always among those of a block that holds it.

const SLOTS: usize = 65536;
/** A byte for each bit: marking is then a plain store, with no read to wait for. */
const MARKS: usize = memory.data(65536, 64);
export const BITMAP: usize = memory.data(8192, 64);

const MIX: u64 = 0x9e3779b97f4a7c15;

function lowerAscii(at: usize, end: usize): void {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const upper = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(65)), i8x16.splat(26));
    v128.store(at, v128.or(bytes, v128.and(upper, i8x16.splat(32))));
  }
}

function mark(gram: u64): void {
  store<u8>(<usize>((gram * MIX) >> 48), 255, MARKS);
}

/** Fills BITMAP from the text, which is lowered in place (up to 15 bytes past it too). Gives the bits set. */
export function markGrams(start: usize, end: usize): i32 {
  lowerAscii(start, end);
  let at = start;
  for (; at + 4 <= end; at++) {
    const four = <u64>load<u32>(at);
    mark(four);
    mark(four & 0xffffff);
  }
  if (at + 3 <= end) mark((<u64>load<u32>(at)) & 0xffffff);

  let count = 0;
  for (let slot: usize = 0; slot < SLOTS; slot += 32) {
    const bits = i8x16.bitmask(v128.load(slot, MARKS)) | (i8x16.bitmask(v128.load(slot + 16, MARKS)) << 16);
    store<i32>(slot >> 3, bits, BITMAP);
    count += popcnt(bits);
  }
  memory.fill(MARKS, 0, SLOTS);
  return count;
}
