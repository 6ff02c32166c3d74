// The rarest two neighbouring bytes that every match of the current program holds. Vector instructions test a token for
// them several times faster than the matcher can judge it, and most tokens lack them.
//
// Each of the two is a range of folded bytes (see `foldedByte`), so that a class such as `\d` serves too.

/** Each lane has the lowest byte of a range, or the distance from there to its highest. */
export const PAIR: usize = memory.data(4 * 16, 16);

/** About how many in a thousand bytes of the names in source code are each letter, from `a` to `z`. */
const LETTER_SHARES: usize = memory.data<u8>([
  55, 15, 45, 40, 85, 22, 20, 15, 55, 2, 10, 35, 35, 45, 40, 35, 4, 60, 60, 65, 22, 12, 10, 15, 8, 3,
]);
const UNDERSCORE: u32 = 95 | 32;
const ALL_SHARES: u32 = 1000;

/** The share of the pair that was chosen so far, in millionths. */
let pairShare: u32 = 0;
/** The range of the previous position, which is all bytes if that may be absent. */
let previousLow: u32 = 0;
let previousHigh: u32 = 0;

function shareOf(low: u32, high: u32): u32 {
  let share: u32 = 0;
  for (let byte = low; byte <= high && share < ALL_SHARES; byte++) {
    if (byte - 97 < 26) share += load<u8>(byte - 97, LETTER_SHARES);
    else share += byte === UNDERSCORE ? 110 : byte - 48 < 10 ? 12 : 5;
  }
  return share;
}

function setRange(at: usize, low: u32, high: u32): void {
  v128.store(at, i8x16.splat(i8(low)));
  v128.store(at, i8x16.splat(i8(high - low)), 16);
}

/** Starts the choice for a new program, with a pair that every token has. */
export function resetPair(): void {
  pairShare = u32.MAX_VALUE;
  previousLow = 0;
  previousHigh = 255;
  setRange(PAIR, 0, 255);
  setRange(PAIR + 32, 0, 255);
}

/** Takes the next position of the program, whose folded bytes lie from `low` to `high`. */
export function considerPosition(low: u32, high: u32, isOptional: bool): void {
  const share = shareOf(previousLow, previousHigh) * shareOf(low, high);
  if (!isOptional && share < pairShare) {
    pairShare = share;
    setRange(PAIR, previousLow, previousHigh);
    setRange(PAIR + 32, low, high);
  }
  previousLow = isOptional ? 0 : low;
  previousHigh = isOptional ? 255 : high;
}

/** Zero in each lane whose byte is in the range at `range`. */
function distanceFromRange(bytes: v128, range: usize): v128 {
  const fromLowest = i8x16.sub(v128.or(bytes, i8x16.splat(32)), v128.load(range));
  return i8x16.sub_sat_u(fromLowest, v128.load(range, 16));
}

/** The first lane in which `before` and `bytes` make the pair, or 32 if there is none. */
export function laneOfPair(before: v128, bytes: v128): u32 {
  const first = inline.always(distanceFromRange(before, PAIR));
  const second = inline.always(distanceFromRange(bytes, PAIR + 32));
  return ctz(i8x16.bitmask(i8x16.eq(v128.or(first, second), i8x16.splat(0))));
}
