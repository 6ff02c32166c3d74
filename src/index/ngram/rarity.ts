// Judges from a sample of a segment's text how many bits of a signature each slot sets. A wrong guess costs speed
// or space, never a match, since blocks and look-ups go by the same answer.
import { addTo, emptySet, nextIn, type BitSet } from './bit-set.js';

/** Two sets of slots, as text/kernel/slots.ts reads them. Empty when there was no sample. */
export type Rarity = Uint32Array;

/** The slots of 3-grams come first, and then those of pairs and runs. */
const GRAM_SLOTS = 2 ** 17;
export const SLOTS = GRAM_SLOTS + 2 ** 15;
export const SLOT_WORDS = SLOTS / 32;
export const MOST_BITS = 6;

/** By whether a slot is in the first set, plus twice whether it is in the second. */
const BITS = [2, MOST_BITS, 1, 0];

/** The more true candidates a slot has, the less its false ones matter. `share` is of the blocks. */
function bitsAt(slot: number, share: number): number {
  if (slot >= GRAM_SLOTS) return share <= 0.04 ? MOST_BITS : share < 0.25 ? 2 : 0;
  return share <= 0.02 ? MOST_BITS : share < 0.2 ? 2 : share < 0.7 ? 1 : 0;
}

/** A segment that is too small for a sample is soon read, so it goes without pairs and runs. */
let unsampled: Rarity | undefined;

export function setsOf(rarity: Rarity): Rarity {
  if (rarity.length > 0) return rarity;
  return (unsampled ??= new Uint32Array(2 * SLOT_WORDS)
    .fill(-1, GRAM_SLOTS / 32, SLOT_WORDS)
    .fill(-1, SLOT_WORDS + GRAM_SLOTS / 32));
}

/** `sets` is what `setsOf` gave. */
export function bitsOf(sets: Rarity, slot: number): number {
  return BITS[((sets[slot >> 5] >>> slot) & 1) + 2 * ((sets[SLOT_WORDS + (slot >> 5)] >>> slot) & 1)];
}

/** `samples` gives the slots of each block. */
export function rarityOf(samples: Iterable<BitSet>): Rarity {
  const holders = new Uint16Array(SLOTS);
  const seen = emptySet(SLOTS);
  let count = 0;
  for (const slots of samples) {
    count++;
    for (let slot = nextIn(slots, 0); slot >= 0; slot = nextIn(slots, slot + 1))
      if (holders[slot]++ === 0) addTo(seen, slot);
  }
  if (count === 0) return new Uint32Array(0);
  // A slot that no sample has is rare.
  const rarity = new Uint32Array(2 * SLOT_WORDS);
  rarity.set(seen.map((bits) => ~bits));
  for (let slot = nextIn(seen, 0); slot >= 0; slot = nextIn(seen, slot + 1)) {
    const code = BITS.indexOf(bitsAt(slot, holders[slot] / count));
    if (code & 1) addTo(rarity, slot);
    if (code & 2) addTo(rarity, SLOTS + slot);
  }
  return rarity;
}
