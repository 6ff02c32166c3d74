// The 15-bit hashes that stand for a block's grams and fields, and for those that a search asks about.
import { Kernel } from '../../text/kernel.js';
import type { BitSet } from './bit-set.js';
import { bitsOf, MOST_BITS, rarityOf, setsOf, SLOT_WORDS, type Rarity } from './rarity.js';
import { RUN_KINDS, type Field, type ClassRun } from './shapes.js';

/** Whole lines: ASCII bytes, or else case-folded text. */
export type BlockText = Uint8Array | string;

/** What a search asks about: slots, each with all the hashes that it may set, and hashes that are always set. */
export interface Grams {
  slots: { slot: number; hashes: number[] }[];
  hashes: number[];
}

/** More grams than this from one text rule out nothing further. */
const MAX_GRAMS = 48;

let instance: Kernel | undefined;
let loadedRarity: Rarity | undefined;

/** A kernel of its own: hashing changes the text, and must not disturb a file that is being read. */
export function hasher(): Kernel {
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
  if (rarity !== loadedRarity) words.set(setsOf((loadedRarity = rarity)), api.RARITY.value / 4);
  api.markGrams(start, end);
  api.markRuns(start, end);
  api.markSlots();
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

export function rarityIn(samples: Iterable<BlockText>): Rarity {
  function* slotSets(): Generator<BitSet> {
    for (const text of samples) {
      const end = load(text);
      const { api, bytes, text: start } = hasher();
      api.markGrams(start, end);
      api.markRuns(start, end);
      yield new Int32Array(bytes.buffer, api.SEEN.value, SLOT_WORDS);
    }
  }
  return rarityOf(slotSets());
}

function strongHashes(hash: (key: number, which: number) => number, key: number): number[] {
  const hashes: number[] = [];
  for (let which = 0; which < MOST_BITS; which++) hashes.push(hash(key, which));
  return hashes;
}

function withHashes(slot: number): Grams['slots'][number] {
  return { slot, hashes: strongHashes(hasher().api.hashOfSlot, slot) };
}

/** Distant grams come before neighbours, which tend to occur together. What may be indentation has only pairs. */
export function gramsOf(folded: string): Grams {
  const end = load(folded);
  const { api, bytes, text: start } = hasher();
  const width = end - start === 2 || bytes[start] <= 32 ? 2 : 3;
  const grams: Grams = { slots: [], hashes: [] };
  for (const offset of [0, 2, 1, 3]) {
    for (let at = start + offset; at + width <= end && grams.slots.length < MAX_GRAMS; at += 4) {
      grams.slots.push(withHashes(width === 2 ? api.slotOfPair(at) : api.slotOfThree(at)));
      if (width === 3 && at + 5 <= end) grams.hashes.push(api.hashOfFive(at));
    }
  }
  return grams;
}

export function gramsOfShape(shape: Field | ClassRun | 'wide'): Grams {
  const { api } = hasher();
  if (shape !== 'wide' && 'kind' in shape) {
    const { kind, length, before, after = 10 } = shape;
    const slot = api.slotOfRun(RUN_KINDS.indexOf(kind), length, before === undefined, before ?? after);
    return { slots: slot ? [withHashes(slot)] : [], hashes: [] };
  }
  const key =
    shape === 'wide'
      ? api.WIDE_KEY.value
      : api.fieldKey(shape.before, shape.after, shape.width ?? 0, shape.hex);
  return { slots: [], hashes: strongHashes(api.strongHash, key) };
}

/** The hashes of grams in one segment, the most telling first, so that little is left to visit after a few. */
export function hashesIn(rarity: Rarity, grams: Grams): number[] {
  const sets = setsOf(rarity);
  const [first, second, last]: number[][] = [[], [], []];
  for (const { slot, hashes } of grams.slots) {
    const bits = bitsOf(sets, slot);
    for (let which = 0; which < bits; which++)
      (bits < MOST_BITS ? last : which ? second : first).push(hashes[which]);
  }
  return first.concat(grams.hashes, second, last);
}
