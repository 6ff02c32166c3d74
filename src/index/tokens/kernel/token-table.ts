// A hash table that gives each distinct token of a segment a number, while the segment is built.
import { aligned, copyShort, MAX_TOKEN_BYTES } from './layout';

// Each token has a record of 32 bytes. It starts with the token's first 16 bytes, padded with zeros, and then has these.
export const TEXT: usize = 16;
export const LENGTH: usize = 20;
/** The last line in which the token was seen, so that a line is recorded once for each token. */
export const LAST_LINE: usize = 24;
export const LINE_COUNT: usize = 28;

/** The number that stands in for every token that the dictionary does not store. */
export const UNSTORED: u32 = 0;
/** The number of the line feed, which the tokenizer passes on like a token. */
export const LINE_FEED: u32 = 1;

/** A slot holds a token's number in its low 22 bits, and the top of its hash above them. */
const NUMBER_MASK: u32 = (1 << 22) - 1;
const FIRST_SLOTS: u32 = 1 << 14;
const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
const SECOND_MULTIPLIER: u64 = (u64(0xc2b2ae3d) << 32) | 0x27d4eb4f;
/** Sixteen bytes of ones and then sixteen of zeros, from which masks of any length are loaded. */
const MASKS: usize = memory.data(32, 16);

export let records: usize = 0;
export let tokenCount: u32 = 0;
/** Where the next token's text goes. */
export let textEnd: usize = 0;
let slots: usize = 0;
let slotMask: u32 = 0;
let maxSlots: u32 = 0;

/** Lays out an empty table at `at`, and returns the address at which the tokens' texts begin. */
export function resetTable(at: usize, maxTokens: u32): usize {
  maxSlots = max<u32>(FIRST_SLOTS, 1 << (32 - clz(2 * maxTokens)));
  records = at;
  slots = aligned(records + (usize(maxTokens) << 5));
  textEnd = slots + (usize(maxSlots) << 2);
  return textEnd;
}

/** Empties the hash table. The caller must first have grown the memory to hold it. */
export function clearTable(): void {
  v128.store(MASKS, i8x16.splat(-1));
  slotMask = FIRST_SLOTS - 1;
  memory.fill(slots, 0, FIRST_SLOTS << 2);
  memory.fill(records, 0, 32);
  tokenCount = 1;
  store<u8>(textEnd, 10);
  numberOf(textEnd, 1, hashOfToken(textEnd, 1));
}

export function recordOf(token: u32): usize {
  return records + (usize(token) << 5);
}

function hashOf(at: usize, length: u32, head: v128): u32 {
  let hash =
    u64(i64x2.extract_lane(head, 0)) * MULTIPLIER + u64(i64x2.extract_lane(head, 1)) * SECOND_MULTIPLIER;
  if (length > 16) {
    for (let done: u32 = 16; done + 8 < length; done += 8)
      hash = (rotl<u64>(hash, 29) ^ load<u64>(at + done)) * MULTIPLIER;
    hash = (rotl<u64>(hash, 29) ^ load<u64>(at + length - 8)) * MULTIPLIER;
  }
  return u32(((hash ^ (hash >> 32)) * SECOND_MULTIPLIER) >> 32);
}

function storedHash(token: u32): u32 {
  const record = recordOf(token);
  return hashOf(load<usize>(record, TEXT), load<u32>(record, LENGTH), v128.load(record));
}

/** Compares two texts of more than 16 bytes whose first 16 are known to be equal. */
function sameTail(a: usize, b: usize, length: u32): bool {
  for (let done: u32 = 16; done + 16 < length; done += 16)
    if (v128.any_true(v128.xor(v128.load(a + done), v128.load(b + done)))) return false;
  return !v128.any_true(v128.xor(v128.load(a + length - 16), v128.load(b + length - 16)));
}

function growSlots(): void {
  slotMask = min(4 * (slotMask + 1), maxSlots) - 1;
  memory.fill(slots, 0, usize(slotMask + 1) << 2);
  for (let token = LINE_FEED; token < tokenCount; token++) {
    const hash = storedHash(token);
    let slot = hash & slotMask;
    while (load<u32>(slots + (slot << 2))) slot = (slot + 1) & slotMask;
    store<u32>(slots + (slot << 2), token | (hash & ~NUMBER_MASK));
  }
}

/**
 * Whether a text holds the Kelvin sign or the long s, which match `k` and `s` when case is ignored. Keeping these
 * two out of the dictionary lets a search treat every ASCII letter as one byte.
 */
function foldsToAscii(at: usize, length: u32): bool {
  let highBits = 0;
  for (let done: u32 = 0; done < length; done += 16) highBits |= i8x16.bitmask(v128.load(at + done));
  if (!highBits) return false;
  for (const end = at + length; at + 1 < end; at++)
    if (load<u16>(at) === 0xbfc5 || (at + 2 < end && (load<u32>(at) & 0xffffff) === 0xaa84e2)) return true;
  return false;
}

function insert(at: usize, length: u32, head: v128, slot: usize, hash: u32): u32 {
  if (length > u32(MAX_TOKEN_BYTES) || foldsToAscii(at, length)) return UNSTORED;
  const token = tokenCount++;
  const record = records + (usize(token) << 5);
  v128.store(record, head);
  store<usize>(record, textEnd, TEXT);
  store<u32>(record, length, LENGTH);
  store<u64>(record, 0, LAST_LINE);
  inline.always(copyShort(textEnd, at, length));
  textEnd += length;
  store<u32>(slot, token | (hash & ~NUMBER_MASK));
  if (tokenCount * 2 > slotMask && slotMask + 1 < maxSlots) growSlots();
  return token;
}

function headOf(at: usize, length: u32): v128 {
  return v128.and(v128.load(at), v128.load(MASKS + 16 - min<u32>(length, 16)));
}

export function hashOfToken(at: usize, length: u32): u32 {
  return inline.always(hashOf(at, length, inline.always(headOf(at, length))));
}

/**
 * Reads the first slot for a hash and the record that it names, which brings both into the processor's cache.
 * WebAssembly has no instruction for that. The result means nothing, but must be used, or the reads are optimised away.
 */
export function prefetch(hash: u32): u32 {
  const entry = load<u32>(slots + ((hash & slotMask) << 2));
  return load<u32>(records + (usize(select<u32>(0, entry & NUMBER_MASK, (entry ^ hash) > NUMBER_MASK)) << 5));
}

/** The number of the token at `at`, which is added to the table if it is new. */
export function numberOf(at: usize, length: u32, hash: u32): u32 {
  const head = inline.always(headOf(at, length));
  let token: u32 = 0;
  for (let slot = hash & slotMask; ; slot = (slot + 1) & slotMask) {
    const entry = load<u32>(slots + (slot << 2));
    if (!entry) {
      token = insert(at, length, head, slots + (slot << 2), hash);
      break;
    }
    if ((entry ^ hash) > NUMBER_MASK) continue;
    token = entry & NUMBER_MASK;
    const record = records + (usize(token) << 5);
    if (load<u32>(record, LENGTH) !== length || v128.any_true(v128.xor(v128.load(record), head))) continue;
    if (length <= 16 || sameTail(load<usize>(record, TEXT), at, length)) break;
  }
  return token;
}

/** Removes the newest tokens until `count` are left. Going backwards leaves no gap in any chain of slots. */
export function forgetTokensFrom(count: u32): void {
  while (tokenCount > count) {
    const token = --tokenCount;
    let slot = storedHash(token) & slotMask;
    while ((load<u32>(slots + (slot << 2)) & NUMBER_MASK) !== token) slot = (slot + 1) & slotMask;
    store<u32>(slots + (slot << 2), 0);
    textEnd = load<usize>(recordOf(token), TEXT);
  }
}
