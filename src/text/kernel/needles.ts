// Looks for up to 64 needles at once. A needle is a short run of byte classes.
// Three probes test 16 positions at a time by nibble look-ups (the "Teddy" method); each of the eight
// bits of a look-up stands for the needles whose number has that remainder.

/**
 * For each of the three probes, 16 bytes for the low nibble and 16 for the high one. Then a mask and a value
 * for each of the first two, or zeros when comparing will not do.
 */
export const PROBES: usize = memory.data(100, 16);
/** A needle: 256 words whose bit i says that the byte may stand at position i; its length; its anchor. */
export const NEEDLE_STRIDE: usize = 1032;
export const NEEDLES: usize = memory.data(64 * 1032, 16);

export let needleCount: u32 = 0;
let secondOffset: usize = 0;
let thirdOffset: usize = 0;

/** The offsets are from the first probe, which stands at each needle's anchor. */
export function useNeedles(count: u32, second: i32, third: i32): void {
  needleCount = count;
  secondOffset = <usize>second;
  thirdOffset = <usize>third;
}

function probe(at: usize, low: v128, high: v128): v128 {
  const bytes = v128.load(at);
  const nibble = i8x16.splat(15);
  return v128.and(
    i8x16.swizzle(low, v128.and(bytes, nibble)),
    i8x16.swizzle(high, v128.and(i16x8.shr_u(bytes, 4), nibble)),
  );
}

function needleAt(needle: usize, at: usize, from: usize, end: usize): bool {
  const length = load<u32>(needle, 1024);
  const start = at - load<u32>(needle, 1028);
  if (start < from || start + length > end) return false;
  for (let i: u32 = 0; i < length; i++) {
    if (!((load<u32>(needle + ((<usize>load<u8>(start + i)) << 2)) >> i) & 1)) return false;
  }
  return true;
}

const LANES: usize = memory.data(16, 16);

/** Tries the needles that the third probe leaves in 16 positions. Gives a position inside the first, or 0. */
function confirm(at: usize, buckets: v128, from: usize, end: usize): usize {
  const left = v128.and(buckets, probe(at + thirdOffset, v128.load(PROBES, 64), v128.load(PROBES, 80)));
  v128.store(LANES, left);
  for (let lanes = i8x16.bitmask(i8x16.ne(left, i8x16.splat(0))); lanes; lanes &= lanes - 1) {
    const lane = <usize>ctz(lanes);
    for (let bits = <u32>load<u8>(LANES + lane); bits; bits &= bits - 1) {
      for (let n = ctz(bits); n < needleCount; n += 8) {
        if (needleAt(NEEDLES + <usize>n * NEEDLE_STRIDE, at + lane, from, end)) return at + lane;
      }
    }
  }
  return 0;
}

function equals(at: usize, mask: v128, value: v128): v128 {
  return i8x16.eq(v128.and(v128.load(at), mask), value);
}

/** For one needle whose first two probes are masked comparisons, which take half the time of look-ups. */
function findByComparing(from: usize, end: usize): usize {
  const mask0 = v128.load8_splat(PROBES, 96);
  const value0 = v128.load8_splat(PROBES, 97);
  const mask1 = v128.load8_splat(PROBES, 98);
  const value1 = v128.load8_splat(PROBES, 99);
  const second = secondOffset;
  for (let at = from; at < end; at += 32) {
    const near = v128.and(equals(at, mask0, value0), equals(at + second, mask1, value1));
    const far = v128.and(equals(at + 16, mask0, value0), equals(at + 16 + second, mask1, value1));
    if (!v128.any_true(v128.or(near, far))) continue;
    let found = inline.always(confirm(at, near, from, end));
    if (!found) found = inline.always(confirm(at + 16, far, from, end));
    if (found) return found;
  }
  return 0;
}

/** A position inside the first needle in `[from, end)`, or 0. */
export function findNeedle(from: usize, end: usize): usize {
  if (load<u8>(PROBES, 96)) return findByComparing(from, end);
  const low0 = v128.load(PROBES);
  const high0 = v128.load(PROBES, 16);
  const low1 = v128.load(PROBES, 32);
  const high1 = v128.load(PROBES, 48);
  const second = secondOffset;
  for (let at = from; at < end; at += 16) {
    const buckets = v128.and(probe(at, low0, high0), probe(at + second, low1, high1));
    if (!v128.any_true(buckets)) continue;
    const found = inline.always(confirm(at, buckets, from, end));
    if (found) return found;
  }
  return 0;
}
