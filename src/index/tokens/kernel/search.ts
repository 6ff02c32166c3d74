// Finds the tokens of a segment that match the current program, and marks the lines that hold them.
import {
  DICTIONARY,
  FILTER,
  growTo,
  inlineBytes,
  MAX_TOKEN_BYTES,
  postingBytes,
  POSTINGS,
  readEntry,
  sharedBytes,
  suffixBytes,
} from './layout';
import { addressOfSet, groupSet, groupTable, readArea } from './line-sets';
import { accepting, optional, ROWS, rowsEnd, skipOptional, TRANSITIONS } from './matcher';
import { laneOfPair } from './pair';
import { markPostings } from './postings';

/** The host reads part of a section to about `address`, checks it, and returns the address of its first byte. */
declare function read(section: i32, offset: u32, length: u32, address: usize): usize;
/** The host says whether the token at `text` really matches. */
declare function confirm(text: usize, length: u32): bool;

/** The host reads whole sectors, so it needs this much more room than was asked for. */
const READ_SLACK: usize = 8192;
const MAX_GROUPS_PER_READ: u32 = 32;
const HIT_BYTES_PER_READ = 8 * 128 * 32;
const MAX_POSTING_BYTES_PER_READ: u32 = 128 * 1024;
/** Reading this many bytes in vain costs less than a second read. */
const MAX_GAP_BYTES: u32 = 4096;
const MAX_GAP_GROUPS: u32 = 4;
const NO_PAIR: u32 = 1 << 30;

// Estimates in microseconds, by which a search keeps to its budget.
const GROUP_COST: f64 = 3;
const HIT_COST: f64 = 1;
const POSTING_BYTE_COST: f64 = 0.007;
/** The estimate for the work of the last call of `markMatches`. */
export let spent: f64 = 0;

/** The matcher's state after each prefix of the current token. The next token goes on from the prefix that it shares. */
const STATES: usize = memory.data(8 * (MAX_TOKEN_BYTES + 1), 16);
const TOKEN: usize = memory.data(MAX_TOKEN_BYTES + 16, 16);
/** The offset and length of the postings of each matching token whose lines are not marked yet. */
const HITS: usize = memory.data(2 * HIT_BYTES_PER_READ + 8, 16);
let hitsEnd: usize = 0;
let matchCount = 0;

function readPart(section: i32, offset: u32, length: u32): usize {
  growTo(readArea + length + READ_SLACK);
  return read(section, offset, length, readArea);
}

/**
 * Leaves in `groupSet` the groups from `first` up to `end` that the filter cannot rule out, and returns their number.
 * The host has the first `heldRows` rows in memory.
 */
export function filterGroups(first: u32, end: u32, rowBytes: u32, heldRows: u32): u32 {
  const from = first >> 3;
  const length = ((end + 7) >> 3) - from;
  const set = groupSet + from;
  memory.fill(set, 255, length);
  memory.fill(set + length, 0, 16);
  store<u8>(set, u32(255) << (first & 7));
  if (end & 7) store<u8>(set + length - 1, u32(load<u8>(set + length - 1)) & ((1 << (end & 7)) - 1));
  let left = end - first;
  for (let next = ROWS, inVain: u32 = 0; rowBytes && left && next < rowsEnd; next += 4) {
    const row = load<u32>(next);
    const isHeld = row < heldRows;
    // A row on disk costs about as much as a group, and few of the groups that have passed several will fail the next.
    if (!isHeld && inVain >= (left + 4) >> 3) break;
    const bits = readPart(FILTER, row * rowBytes + from, length);
    let kept: u32 = 0;
    for (let at: u32 = 0; at < length; at += 8) {
      const both = load<u64>(set + at) & load<u64>(bits + at);
      store<u64>(set + at, both);
      kept += u32(popcnt(both));
    }
    inVain = kept < left ? 0 : inVain + 1;
    left = kept;
  }
  return left;
}

/** Runs the matcher over the bytes of TOKEN from `from` up to `length`, and says whether the token matches. */
function isMatch(from: u32, length: u32): bool {
  const hasOptional = optional !== 0;
  let state = load<u64>(from << 3, STATES);
  for (let at = from; at < length;) {
    const byte = usize(load<u8>(at++, TOKEN)) << 4;
    state = ((state << 1) & load<u64>(byte, TRANSITIONS)) | (state & load<u64>(byte, TRANSITIONS + 8));
    if (hasOptional) state = inline.always(skipOptional(state));
    store<u64>(at << 3, state, STATES);
  }
  return (state & accepting) !== 0;
}

/** Marks the lines of a token whose postings are at hand, and otherwise adds it to the list of hits. */
function takeMatch(inlineAt: usize, postingOffset: u32, length: u32, set: u32): void {
  matchCount++;
  spent += POSTING_BYTE_COST * length;
  if (inlineBytes(length)) markPostings(inlineAt, length, addressOfSet(set));
  else {
    spent += HIT_COST;
    store<u32>(hitsEnd, postingOffset);
    store<u32>(hitsEnd, length, 4);
    hitsEnd += 8;
  }
}

/** Takes the matches among the dictionary entries in `[at, end)`. */
function matchTokens(at: usize, end: usize, postingOffset: u32, set: u32, confirms: bool): void {
  store<u64>(STATES, skipOptional(1));
  // How many bytes of the current token STATES is good for, and how many come before the second byte of its first pair.
  let judged: u32 = 0;
  let pairAt = NO_PAIR;
  while (at < end) {
    const numbers = load<u32>(at);
    let shared = numbers & 255;
    let suffix = (numbers >> 8) & 255;
    let postings = (numbers >> 16) & 255;
    if (numbers & 0x808080) {
      at = readEntry(at);
      shared = sharedBytes;
      suffix = suffixBytes;
      postings = postingBytes;
    } else at += 3;
    pairAt = select<u32>(pairAt, NO_PAIR, pairAt < shared);
    judged = min(judged, shared);
    let before = i8x16.replace_lane(v128.load(at - 1), 0, load<i8>(shared, TOKEN - 1));
    for (let done: u32 = 0; ; before = v128.load(at + done - 1)) {
      const bytes = v128.load(at + done);
      v128.store(shared + done, bytes, TOKEN);
      const lane = inline.always(laneOfPair(before, bytes));
      pairAt = min(pairAt, select<u32>(shared + done + lane, NO_PAIR, lane < 16));
      if ((done += 16) >= suffix) break;
    }
    at += suffix;
    const length = shared + suffix;
    if (pairAt < length) {
      if (inline.always(isMatch(judged, length)) && (!confirms || confirm(TOKEN, length)))
        takeMatch(at, postingOffset, postings, set);
      judged = length;
    }
    const inlined = inline.always(inlineBytes(postings));
    at += inlined;
    postingOffset += postings - inlined;
  }
}

function markHits(set: u32): void {
  for (let hit = HITS; hit < hitsEnd;) {
    const start = load<u32>(hit);
    let end = start;
    let last = hit;
    for (
      ;
      last < hitsEnd && load<u32>(last) - end <= MAX_GAP_BYTES && end - start < MAX_POSTING_BYTES_PER_READ;
      last += 8
    )
      end = load<u32>(last) + load<u32>(last, 4);
    const base = readPart(POSTINGS, start, end - start) - start;
    for (; hit < last; hit += 8) markPostings(base + load<u32>(hit), load<u32>(hit, 4), addressOfSet(set));
  }
  hitsEnd = HITS;
}

/** Marks the lines that hold a token which the dictionary does not store. Their postings come first. */
export function markUnstored(length: u32, set: u32): void {
  markPostings(readPart(POSTINGS, 0, length), length, addressOfSet(set));
}

function isOffered(group: u32): bool {
  return ((u32(load<u8>(groupSet + (group >> 3))) >> (group & 7)) & 1) !== 0;
}

function dictionaryOffsetOf(group: u32): u32 {
  return load<u32>(groupTable + (group << 3));
}

/** The last of the offered groups before `end` that lie near enough to `group` to be read along with it. */
function lastToReadWith(group: u32, end: u32): u32 {
  let last = group;
  end = min(end, group + MAX_GROUPS_PER_READ);
  for (let next = group + 1; next < end && next - last <= MAX_GAP_GROUPS + 1; next++)
    if (isOffered(next)) last = next;
  return last;
}

/**
 * Adds to a set the lines of the matching tokens in the `offered` groups that `filterGroups` left, and returns how many
 * tokens matched. With `confirms`, the host has the last word on each. It gives up, and returns -1, where that would take
 * more than `budget` microseconds.
 */
export function markMatches(first: u32, end: u32, offered: u32, set: u32, confirms: bool, budget: f64): i32 {
  spent = 0;
  if (GROUP_COST * offered > budget) return -1;
  spent = GROUP_COST * offered;
  matchCount = 0;
  hitsEnd = HITS;
  for (let group = first; group < end; group++) {
    if (!inline.always(isOffered(group))) continue;
    const last = lastToReadWith(group, end);
    const start = dictionaryOffsetOf(group);
    const base = readPart(DICTIONARY, start, dictionaryOffsetOf(last + 1) - start) - start;
    for (let each = group; each <= last; each++) {
      if (!isOffered(each)) continue;
      const postingOffset = load<u32>(groupTable + (each << 3), 4);
      matchTokens(
        base + dictionaryOffsetOf(each),
        base + dictionaryOffsetOf(each + 1),
        postingOffset,
        set,
        confirms,
      );
    }
    if (spent > budget) return -1;
    if (hitsEnd > HITS + HIT_BYTES_PER_READ) markHits(set);
    group = last;
  }
  markHits(set);
  return matchCount;
}
