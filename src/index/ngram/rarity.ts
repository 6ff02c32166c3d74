// Judges from a sample of a segment's text which 3-grams are rare in it, and which frequent. A wrong guess costs
// speed or space, never a match, since blocks and look-ups go by the same answer.
import { addTo, nextIn } from './bit-set.js';
import { SLOT_WORDS, SLOTS, slotsIn, type BlockText, type Rarity } from './hashes.js';

// Shares of the blocks. The more true candidates a 3-gram has, the less its false ones matter.
const RARE_UP_TO = 0.02;
const FREQUENT_FROM = 0.2;

export function rarityIn(samples: Iterable<BlockText>): Rarity {
  const holders = new Uint16Array(SLOTS);
  let count = 0;
  for (const text of samples) {
    count++;
    const slots = slotsIn(text);
    for (let slot = nextIn(slots, 0); slot >= 0; slot = nextIn(slots, slot + 1)) holders[slot]++;
  }
  if (count === 0) return new Uint32Array(0);
  const rarity = new Uint32Array(2 * SLOT_WORDS);
  holders.forEach((holding, slot) => {
    if (holding <= count * RARE_UP_TO) addTo(rarity, slot);
    else if (holding >= count * FREQUENT_FROM) addTo(rarity, SLOTS + slot);
  });
  return rarity;
}
