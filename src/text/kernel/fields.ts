// Marks the fields of a text: numbers that stand between two punctuation marks, as in a date, an address or
// `[12]`. A regex for such things has no three letters to look up.
import { markStrongly } from './marks';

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
