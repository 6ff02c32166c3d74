// The rows of the filter for patterns such as `[0-9a-f]{32}`, which spell out no text.
//
// There are four classes of byte: digits, hexadecimal digits, letters, and all bytes. For each class and each length,
// one row has the groups with a run of at least that length, and one those with a token that is such a run as a whole.
import { FIRST_RUN_ROW } from './layout';

export const CLASS_COUNT: u32 = 4;
/** Longer runs count as this long. */
export const LONGEST_RUN: u32 = 31;
export const RUN_ROWS: u32 = 2 * CLASS_COUNT * (LONGEST_RUN + 1);

/** Four bytes, one for each class: 255 if the byte is in the class, and otherwise 0. */
export function classesOf(byte: u32): u32 {
  const letter = (byte | 32) - 97;
  const digit = select<u32>(0xffff, 0, byte - 48 < 10);
  return 0xff000000 | digit | select<u32>(0xff00, 0, letter < 6) | select<u32>(0xff0000, 0, letter < 26);
}

export function rowOfRun(byteClass: u32, length: u32): u32 {
  return FIRST_RUN_ROW + 2 * byteClass * (LONGEST_RUN + 1) + min(length, LONGEST_RUN);
}

/** A length of 0 stands for any length. */
export function rowOfWholeToken(byteClass: u32, length: u32): u32 {
  return inline.always(rowOfRun(byteClass, length)) + LONGEST_RUN + 1;
}

/** `runs` holds, for each class, the length of the run that ends at a byte. This gives the same for the next byte. */
export function runsAfter(runs: u32, classes: u32): u32 {
  const longer = runs + 0x01010101;
  // A length that has reached 32 goes back to 31.
  return (longer - ((longer >> 5) & 0x01010101)) & classes;
}
