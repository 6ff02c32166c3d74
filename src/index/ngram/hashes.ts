// The 15-bit hashes that stand for a block's grams and fields, and for those that a search asks about.
import { Kernel } from '../../text/kernel.js';
import { isIn, type BitSet } from './bit-set.js';
import type { Field } from './fields.js';

/** Whole lines: ASCII bytes, or else case-folded text. */
export type BlockText = Uint8Array | string;

/** A keyword's 3-grams, each as its slot and all the hashes that it may set, and the hashes of its 5-grams. */
export interface Grams {
  threes: { slot: number; hashes: number[] }[];
  fives: number[];
}

/** Two sets of slots, one after the other: the rare 3-grams, then the frequent ones. Empty when unknown. */
export type Rarity = Uint32Array;

/** 3-grams are told apart by slot. */
export const SLOTS = 2 ** 17;
export const SLOT_WORDS = SLOTS / 32;
/** More grams than this from one text rule out nothing further. */
const MAX_GRAMS = 48;

let instance: Kernel | undefined;
let loadedRarity: Rarity | undefined;

/** A kernel of its own: hashing changes the text, and must not disturb a file that is being read. */
function hasher(): Kernel {
  return (instance ??= new Kernel());
}

/** Puts a text into the kernel, lowered, and gives its end. */
function load(text: BlockText): number {
  const kernel = hasher();
  let end = kernel.text + text.length;
  if (typeof text === 'string') end = kernel.write(text);
  else {
    kernel.reserve(text.length);
    kernel.bytes.set(text, kernel.text);
  }
  kernel.api.lowerAscii(kernel.text, end);
  return end;
}

/** Hashes a block of a segment, and gives how many hashes differ. */
export function hashBlock(text: BlockText, rarity: Rarity): number {
  const end = load(text);
  const { api, words, text: start } = hasher();
  if (rarity !== loadedRarity) {
    const first = api.RARITY.value / 4;
    words.fill(0, first, first + 2 * SLOT_WORDS).set((loadedRarity = rarity), first);
  }
  api.markGrams(start, end);
  api.markThrees();
  api.markFields(start, end);
  if (typeof text === 'string') api.markStrongly(api.WIDE_KEY.value);
  return api.countMarks();
}

/** Sets the bits of the last `hashBlock` in a signature. */
export function fillSignature(signature: Int32Array): void {
  const { api, bytes } = hasher();
  api.foldBitmap(signature.byteLength);
  signature.set(new Int32Array(bytes.buffer, api.SIGNATURE.value, signature.length));
}

/** The slots of a text's 3-grams. The set is good until the next text is hashed. */
export function slotsIn(text: BlockText): BitSet {
  const end = load(text);
  const { api, bytes, text: start } = hasher();
  api.markGrams(start, end);
  return new Int32Array(bytes.buffer, api.SEEN.value, SLOT_WORDS);
}

function strongHashes(hash: (key: number, which: number) => number, key: number): number[] {
  const hashes: number[] = [];
  const count = hasher().api.STRONG_HASHES.value;
  for (let which = 0; which < count; which++) hashes.push(hash(key, which));
  return hashes;
}

/** Distant grams come before neighbours, which tend to occur together. */
export function gramsOf(folded: string): Grams {
  const end = load(folded);
  const { api, text: start } = hasher();
  const grams: Grams = { threes: [], fives: [] };
  for (const offset of [0, 2, 1, 3]) {
    for (let at = start + offset; at + 3 <= end && grams.threes.length < MAX_GRAMS; at += 4) {
      const slot = api.slotOfThree(at);
      grams.threes.push({ slot, hashes: strongHashes(api.hashOfSlot, slot) });
      if (at + 5 <= end) grams.fives.push(api.hashOfFive(at));
    }
  }
  return grams;
}

/** The hashes of grams in one segment, the most telling first, so that little is left to visit after a few. */
export function gramHashes({ threes, fives }: Grams, rarity: Rarity): number[] {
  const known = rarity.length > 0;
  const rare = threes.filter(({ slot }) => known && isIn(rarity, slot));
  const hashes = rare.map((three) => three.hashes[0]).concat(fives);
  for (let which = 1; which < (rare[0]?.hashes.length ?? 0); which++)
    for (const three of rare) hashes.push(three.hashes[which]);
  for (const { slot, hashes: own } of threes) {
    if (known && isIn(rarity, slot)) continue;
    hashes.push(own[0]);
    if (!known || !isIn(rarity, SLOTS + slot)) hashes.push(own[1]);
  }
  return hashes;
}

export function fieldHashes(field: Field): number[] {
  const { api } = hasher();
  const key =
    field === 'wide'
      ? api.WIDE_KEY.value
      : api.fieldKey(field.before, field.after, field.width ?? 0, field.hex);
  return strongHashes(api.strongHash, key);
}
