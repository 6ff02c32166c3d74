// Constants and helpers that the builder and the search share. ../format.ts describes the stored index.

// The kinds of token, in the order in which the dictionary lists them.
export const BLANK = 0;
export const PUNCTUATION = 1;
export const WORD = 2;
/** A word with at least one byte above 127. */
export const WIDE_WORD = 3;
export const JOINT = 4;

// The sections of a segment that the kernel reads.
export const POSTINGS = 0;
export const DICTIONARY = 1;
export const FILTER = 2;

// The rows of the filter, in their order: for runs of four bytes, of three, of two, and of a class.
export const FOUR_ROWS: u32 = 2560;
export const THREE_ROWS: u32 = 3840;
/** Each pair of symbols has a row to itself. The longer runs are hashed into theirs. */
export const PAIR_ROWS: u32 = 1024;
export const FIRST_RUN_ROW: u32 = FOUR_ROWS + THREE_ROWS + PAIR_ROWS;

/** Postings of up to this many bytes stand in the dictionary, after their token, which spares a search one read. */
export const MAX_INLINE_BYTES: u32 = 8;

/** A longer token is not stored. Its line is read by every search instead. */
export const MAX_TOKEN_BYTES = 8192;

/** Grows the memory to reach `end`, with room for vector loads and stores that run past it. */
export function growTo(end: usize): void {
  const missing = i32((end + 128 + 0xffff) >> 16) - memory.size();
  if (missing > 0) memory.grow(missing);
}

export function aligned(address: usize): usize {
  return (address + 63) & ~63;
}

/** The first address after the kernel's fixed tables. */
export function freeMemory(): usize {
  return aligned(__heap_base);
}

/** Copies in steps of 16 bytes, so it may write up to 15 bytes too many. */
export function copyShort(to: usize, from: usize, length: usize): void {
  let done: usize = 0;
  do v128.store(to + done, v128.load(from + done));
  while ((done += 16) < length);
}

/** Writes a number in groups of seven bits, lowest first, and returns the address after it. */
export function writeVarint(at: usize, value: u32): usize {
  for (; value >= 128; value >>= 7) store<u8>(at++, value | 128);
  store<u8>(at, value);
  return at + 1;
}

// The three numbers that begin a dictionary entry, as `readEntry` last read them.
export let sharedBytes: u32 = 0;
export let suffixBytes: u32 = 0;
export let postingBytes: u32 = 0;

/** How many bytes of postings follow the suffix of an entry whose postings have this length. */
export function inlineBytes(length: u32): u32 {
  return select<u32>(length, 0, length <= MAX_INLINE_BYTES);
}

/** Reads the numbers of the dictionary entry at `at`, and returns the address of the entry's suffix. */
export function readEntry(at: usize): usize {
  for (let field = 0; field < 3; field++) {
    let value: u32 = 0;
    let byte: u32 = 128;
    for (let shift: u32 = 0; byte >= 128; shift += 7) {
      byte = load<u8>(at++);
      value |= (byte & 127) << shift;
    }
    sharedBytes = suffixBytes;
    suffixBytes = postingBytes;
    postingBytes = value;
  }
  return at;
}
