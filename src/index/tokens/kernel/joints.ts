// Joints, the extra tokens that tell the shape of a number such as `12:30` or `0f3a-77b1`. ../format.ts describes them.

export const JOINT_BYTES: u32 = 5;
/** The joint that `spellJoint` last wrote. */
export const JOINT_TEXT: usize = memory.data(32, 16);

const LONGEST_RUN: u32 = 9;
/** The letter `x` stands for the length of a run with a byte above 127, which may be part of a digit of another script. */
const UNKNOWN_LENGTH: u32 = 120;

/** Writes two characters at `out`: how many hexadecimal digits, and how many decimal ones, run from `at` in a direction. */
function spellRun(at: usize, step: isize, out: usize): void {
  let digits: u32 = 0;
  let decimals: u32 = 0;
  for (; digits < LONGEST_RUN; digits++, at += step) {
    const byte = u32(load<u8>(at));
    if (byte >= 128) {
      memory.fill(out, u8(UNKNOWN_LENGTH), 2);
      return;
    }
    if (byte - 48 < 10) decimals += u32(decimals === digits);
    else if ((byte | 32) - 97 >= 6) break;
  }
  store<u8>(out, 48 + digits);
  store<u8>(out, 48 + decimals, 1);
}

/** Writes the joint of the punctuation mark at `mark`. */
export function spellJoint(mark: usize): void {
  store<u8>(JOINT_TEXT, load<u8>(mark));
  spellRun(mark - 1, -1, JOINT_TEXT + 1);
  spellRun(mark + 1, 1, JOINT_TEXT + 3);
}

/** Whether a token that starts with punctuation is a joint. No other such token has a digit or a letter. */
export function isJoint(text: usize, length: u32): bool {
  return length > 1 && (u32(load<u8>(text, 1)) - 48 < 10 || load<u8>(text, 1) === UNKNOWN_LENGTH);
}
