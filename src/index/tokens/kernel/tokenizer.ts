// Cuts the text of files into tokens, and records the tokens of each line as one long list of their numbers.
//
// It works on a few kilobytes at a time, in two passes. The first finds where tokens start and end, with vector
// instructions. The second looks each token up. Neither has many branches that depend on the text.
import { blanks, classify, digits, prepareClasses, singles, words } from './classes';
import { JOINT_BYTES, JOINT_TEXT, spellJoint } from './joints';
import { aligned, freeMemory, growTo, MAX_TOKEN_BYTES } from './layout';
import {
  clearTable,
  forgetTokensFrom,
  hashOfToken,
  LAST_LINE,
  LINE_COUNT,
  LINE_FEED,
  numberOf,
  prefetch,
  records,
  resetTable,
  textEnd,
  tokenCount,
} from './token-table';

const WINDOW_BYTES: usize = 4096;
const STARTS: usize = memory.data(4 * 4096 + 256, 16);
const ENDS: usize = memory.data(4 * 4096 + 256, 16);
const HASHES: usize = memory.data(4 * 4096 + 256, 16);
/** The address of each word that follows the mark of a joint, and then a zero. */
const AFTER_JOINTS: usize = memory.data(2 * 4096 + 256, 16);

/** The list of token numbers, with LINE_FEED after each line. */
export let occurrences: usize = 0;
export let occurrencesEnd: usize = 0;
/** For each block of 32 lines, the offset in its file at which it starts. */
export let blockOffsets: usize = 0;
/** The number of the next line in the segment. Each file begins at a multiple of 32. */
export let line: u32 = 0;
/** The first address after the builder's tables. The caller puts text here, and the writer its results. */
export let workArea: usize = 0;

let maxTokens: u32 = 0;
let maxLines: u32 = 0;
let textStart: usize = 0;
let textLimit: usize = 0;
let occurrencesLimit: usize = 0;
/** Added to `line` for LAST_LINE, so that a line number that is used again after `dropFile` looks new. */
let lineStampBase: u32 = 0;
/** Where the last run of blanks that was recorded ends. */
let blanksEnd: usize = 0;

// The state at the start of the current file, to which `dropFile` returns.
let fileFirstLine: u32 = 0;
let fileFirstToken: u32 = 0;
let fileFirstOccurrence: usize = 0;

/** Starts an empty segment with room for so many distinct tokens, bytes of their text, occurrences and lines. */
export function startSegment(tokens: u32, textBytes: usize, occurrenceCount: usize, lines: u32): void {
  // One more window is always allowed to run past each limit.
  const spare = u32(WINDOW_BYTES) + 64;
  maxTokens = tokens;
  maxLines = lines;
  textStart = resetTable(freeMemory(), tokens + spare);
  textLimit = textStart + textBytes;
  occurrencesEnd = occurrences = aligned(textLimit + 4 * spare + 2 * MAX_TOKEN_BYTES);
  occurrencesLimit = occurrences + (occurrenceCount << 2);
  blockOffsets = aligned(occurrencesLimit + 8 * spare);
  workArea = aligned(blockOffsets + ((lines + 2 * spare) >> 3)) + 64;
  growTo(workArea);
  clearTable();
  prepareClasses();
  line = 0;
  lineStampBase = 1;
}

/** Whether half of any kind of room is used, so that a further file might not fit. */
export function isHalfFull(): bool {
  return (
    tokenCount * 2 > maxTokens ||
    line * 2 > maxLines ||
    (textEnd - textStart) * 2 > textLimit - textStart ||
    (occurrencesEnd - occurrences) * 2 > occurrencesLimit - occurrences
  );
}

export function startFile(): void {
  fileFirstLine = line;
  fileFirstToken = tokenCount;
  fileFirstOccurrence = occurrencesEnd;
  store<u32>(blockOffsets + (line >> 3), 0);
}

/** Fills the file's last block with empty lines, so that no block belongs to two files. */
export function endFile(): void {
  for (; line & 31; line++, occurrencesEnd += 4) store<u32>(occurrencesEnd, LINE_FEED);
}

/** Takes the current file out of the segment again. LINE_COUNT stays too high, which only wastes some room. */
export function dropFile(): void {
  lineStampBase += line - fileFirstLine + 1;
  line = fileFirstLine;
  occurrencesEnd = fileFirstOccurrence;
  forgetTokensFrom(fileFirstToken);
}

/** Appends the address of each set bit to a list, and returns the list's new end. */
function listBits(list: usize, bits: u64, base: usize): usize {
  const end = list + (usize(popcnt(bits)) << 2);
  // Eight at a time, whether or not there are so many, since a loop of unknown length is mispredicted.
  for (; list < end; list += 32) {
    store<usize>(list, base + usize(ctz(bits)));
    store<usize>(list, base + usize(ctz((bits &= bits - 1))), 4);
    store<usize>(list, base + usize(ctz((bits &= bits - 1))), 8);
    store<usize>(list, base + usize(ctz((bits &= bits - 1))), 12);
    store<usize>(list, base + usize(ctz((bits &= bits - 1))), 16);
    store<usize>(list, base + usize(ctz((bits &= bits - 1))), 20);
    store<usize>(list, base + usize(ctz((bits &= bits - 1))), 24);
    store<usize>(list, base + usize(ctz((bits &= bits - 1))), 28);
    bits &= bits - 1;
  }
  return end;
}

/** The number of the run of blanks around `at`, with its line feed if it has one. */
function numberOfBlanks(at: usize): u32 {
  let start = at;
  while (load<u8>(start - 1) <= 32 && load<u8>(start - 1) !== 10) start--;
  while (load<u8>(at) <= 32 && load<u8>(at) !== 10) at++;
  blanksEnd = at;
  const length = u32(at - start) + u32(load<u8>(at) === 10);
  return numberOf(start, length, hashOfToken(start, length));
}

/** Fills HASHES, and fetches what the look-ups will need. In a loop of their own, the waits for memory overlap. */
function hashTokens(listBytes: usize): void {
  for (let item: usize = 0; item < listBytes; item += 4) {
    const start = load<usize>(item, STARTS);
    store<u32>(item, inline.always(hashOfToken(start, u32(load<usize>(item, ENDS) - start))), HASHES);
  }
  let fetched: u32 = 0;
  for (let item: usize = 0; item < listBytes; item += 4)
    fetched ^= inline.always(prefetch(load<u32>(item, HASHES)));
  store<u32>(listBytes, fetched, HASHES);
}

/** Appends a token to the list at `out`, unless the line with this stamp has it already. Returns the list's new end. */
function record(token: u32, stamp: u32, out: usize): usize {
  const fields = records + (usize(token) << 5);
  const isNew = u32(load<u32>(fields, LAST_LINE) !== stamp);
  store<u32>(fields, stamp, LAST_LINE);
  store<u32>(fields, load<u32>(fields, LINE_COUNT) + isNew, LINE_COUNT);
  store<u32>(out, token);
  return out + (isNew << 2);
}

function recordJoint(mark: usize, stamp: u32, out: usize): usize {
  spellJoint(mark);
  return record(numberOf(JOINT_TEXT, JOINT_BYTES, hashOfToken(JOINT_TEXT, JOINT_BYTES)), stamp, out);
}

/**
 * Records the first tokens of STARTS and ENDS, and their joints. Adding `toOffset` to an address gives its offset in
 * the file. Returns the first address of AFTER_JOINTS that it did not reach.
 */
function recordTokens(listBytes: usize, toOffset: usize): usize {
  let joint = AFTER_JOINTS;
  const base = lineStampBase;
  let stamp = line + base;
  let nextBlock = (line | 31) + 1 + base;
  let out = occurrencesEnd;
  for (let item: usize = 0; item < listBytes; item += 4) {
    const start = load<usize>(item, STARTS);
    const first = u32(load<u8>(start));
    let token: u32 = 0;
    if (u32(first <= 32) & u32(first !== 10)) {
      if (start < blanksEnd) continue;
      token = numberOfBlanks(start);
    } else
      token = inline.always(numberOf(start, u32(load<usize>(item, ENDS) - start), load<u32>(item, HASHES)));
    out = inline.always(record(token, stamp, out));
    if (start === load<usize>(joint)) {
      out = recordJoint(start - 1, stamp, out);
      joint += 4;
    }
    stamp += u32(first === 10);
    if (stamp === nextBlock) {
      store<u32>(blockOffsets + ((stamp - base) >> 3), start + 1 + toOffset);
      nextBlock += 32;
    }
  }
  line = stamp - base;
  occurrencesEnd = out;
  return load<usize>(joint);
}

function hasRoom(): bool {
  return (
    tokenCount <= maxTokens &&
    (tokenCount - fileFirstToken) * 2 <= maxTokens &&
    line <= maxLines &&
    textEnd <= textLimit &&
    occurrencesEnd <= occurrencesLimit
  );
}

/**
 * Adds the whole lines that the caller has put at `workArea`, and that start at `offset` in the current file.
 * Returns false when the file does not fit; the caller must then drop it.
 */
export function addLines(length: usize, offset: usize): bool {
  let end = workArea + length;
  store<u8>(workArea - 1, 10);
  if (load<u8>(end - 1) !== 10) store<u8>(end++, 10);
  memory.fill(end, 32, 96);
  blanksEnd = 0;
  // Whether the byte before the current 64 is part of a word, is punctuation, or is a token of one byte.
  let afterWord: u64 = 0;
  let afterMark: u64 = 0;
  let afterSingle: u64 = 0;
  // The same for being a digit, and for being a mark that follows one.
  let afterDigit: u64 = 0;
  let afterDigitMark: u64 = 0;
  let starts = STARTS;
  let joints = AFTER_JOINTS;
  for (let at = workArea; at <= end;) {
    let ends = ENDS;
    for (const stop = min(at + WINDOW_BYTES, end + 1); at < stop; at += 64) {
      inline.always(classify(at));
      const marks = ~(words | blanks);
      const wordBefore = (words << 1) | afterWord;
      const markBefore = (marks << 1) | afterMark;
      const ending = (wordBefore & ~words) | (markBefore & ~marks) | (singles << 1) | afterSingle;
      starts = inline.always(listBits(starts, (words & ~wordBefore) | (marks & ~markBefore) | singles, at));
      ends = inline.always(listBits(ends, ending, at));
      const digitMarks = marks & ((digits << 1) | afterDigit);
      const afterJoints = digits & ((digitMarks << 1) | afterDigitMark);
      if (afterJoints) joints = listBits(joints, afterJoints, at);
      afterDigit = digits >> 63;
      afterDigitMark = digitMarks >> 63;
      afterWord = words >> 63;
      afterMark = marks >> 63;
      afterSingle = singles >> 63;
    }
    const listBytes = ends - ENDS;
    hashTokens(listBytes);
    store<usize>(joints, 0);
    const waitingJoint = recordTokens(listBytes, offset - workArea);
    // A token that has started and not ended moves to the front of the list, and so does its joint.
    store<usize>(AFTER_JOINTS, waitingJoint);
    joints = AFTER_JOINTS + (waitingJoint ? 4 : 0);
    store<usize>(STARTS, load<usize>(listBytes, STARTS));
    starts -= listBytes;
    if (!hasRoom()) return false;
  }
  return true;
}
