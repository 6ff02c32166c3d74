// Sorts 64 bytes of text at a time into the classes that the tokenizer needs, as one bit for each byte.

/** Bytes of words: letters, digits, `_` and bytes above 127. */
export let words: u64 = 0;
/** Hexadecimal digits, and bytes above 127. */
export let digits: u64 = 0;
export let blanks: u64 = 0;
/** Line feeds, and blanks before a different blank. Those mark a run that is worth storing. */
export let singles: u64 = 0;

// V8 builds a constant vector anew at each use, with four instructions. One that is in memory costs a single load.
const VECTORS: usize = memory.data(16 * 8, 16);
const SPACE = 0;
const LINE_FEED = 16;
const UNDERSCORE = 32;
// For each range of bytes, the number that moves its first byte to -128, and where its last byte then lies.
const TO_LETTERS = 48;
const LAST_LETTER = 64;
const LAST_HEX_LETTER = 80;
const TO_DECIMALS = 96;
const LAST_DECIMAL = 112;

export function prepareClasses(): void {
  memory.fill(VECTORS + SPACE, 32, 16);
  memory.fill(VECTORS + LINE_FEED, 10, 16);
  memory.fill(VECTORS + UNDERSCORE, 95, 16);
  memory.fill(VECTORS + TO_LETTERS, 128 - 97, 16);
  memory.fill(VECTORS + LAST_LETTER, 128 + 25, 16);
  memory.fill(VECTORS + LAST_HEX_LETTER, 128 + 5, 16);
  memory.fill(VECTORS + TO_DECIMALS, 128 - 48, 16);
  memory.fill(VECTORS + LAST_DECIMAL, 128 + 9, 16);
}

function vector(name: usize): v128 {
  return v128.load(VECTORS + name);
}

function addPart(at: usize, shift: u64): void {
  const bytes = v128.load(at);
  const next = v128.load(at, 1);
  const space = inline.always(vector(SPACE));
  const letters = i8x16.add(v128.or(bytes, space), inline.always(vector(TO_LETTERS)));
  const decimals = i8x16.add(bytes, inline.always(vector(TO_DECIMALS)));
  // Only the top bit of each lane counts. A byte above 127 has it set already.
  const notDecimal = v128.andnot(i8x16.gt_s(decimals, inline.always(vector(LAST_DECIMAL))), bytes);
  const notDigit = v128.and(notDecimal, i8x16.gt_s(letters, inline.always(vector(LAST_HEX_LETTER))));
  const notLetter = i8x16.gt_s(letters, inline.always(vector(LAST_LETTER)));
  const notWord = v128.andnot(
    v128.and(notDecimal, notLetter),
    i8x16.eq(bytes, inline.always(vector(UNDERSCORE))),
  );
  const blank = i8x16.eq(i8x16.min_u(bytes, space), bytes);
  const mixed = v128.andnot(v128.and(blank, i8x16.eq(i8x16.min_u(next, space), next)), i8x16.eq(bytes, next));
  words ^= u64(i8x16.bitmask(notWord)) << shift;
  digits ^= u64(i8x16.bitmask(notDigit)) << shift;
  blanks |= u64(i8x16.bitmask(blank)) << shift;
  singles |= u64(i8x16.bitmask(v128.or(mixed, i8x16.eq(bytes, inline.always(vector(LINE_FEED)))))) << shift;
}

/** Sets the four masks for the 64 bytes at `at`. It also reads the byte after them. */
export function classify(at: usize): void {
  words = digits = u64.MAX_VALUE;
  blanks = singles = 0;
  inline.always(addPart(at, 0));
  inline.always(addPart(at + 16, 16));
  inline.always(addPart(at + 32, 32));
  inline.always(addPart(at + 48, 48));
}
