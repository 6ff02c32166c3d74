// A block's 3-grams, pairs of bytes and runs each have a slot in one set. A slot sets more bits of the signature
// the rarer it is, since it may be all that a short keyword or a regex has.
import { BITMAP, STRONG_HASHES } from './marks';

// Where each kind begins, in bytes. The 3-grams come first.
export const PAIR_SLOTS: usize = 16384;
export const RUN_SLOTS: usize = PAIR_SLOTS + 2048;
export const SET_BYTES: usize = RUN_SLOTS + 2048;

export const SEEN: usize = memory.data(20480, 64);
/** Two sets, one after the other. A slot in neither sets two bits; in the first, all; in the second, one; in both, none. */
export const RARITY: usize = memory.data(2 * 20480, 64);

const STEPS = memory.data<u32>([0x9e3779b1, 0x3c6ef373, 0xa54ff53b, 0x27d4eb2f, 0x165667b1, 0x6a09e667]);

/** The 128 slots of one vector go to the same vector of BITMAP, so that they can be moved together. */
function placeOf(offset: usize, which: i32): usize {
  return ((u32(offset >> 4) * load<u32>(STEPS + (which << 2))) >> 24) << 4;
}

export function hashOfSlot(slot: u32, which: i32): u32 {
  return (u32(placeOf(slot >> 3, which)) << 3) | (slot & 127);
}

function mark(offset: usize, which: i32, slots: v128): void {
  const at = BITMAP + placeOf(offset, which);
  v128.store(at, v128.or(v128.load(at), slots));
}

/** Gives the slots in SEEN their bits. */
export function markSlots(): void {
  for (let offset: usize = 0; offset < SET_BYTES; offset += 16) {
    const seen = v128.load(offset, SEEN);
    const first = v128.load(offset, RARITY);
    const second = v128.load(offset + SET_BYTES, RARITY);
    const infrequent = v128.andnot(seen, second);
    const rare = v128.and(infrequent, first);
    inline.always(mark(offset, 0, v128.andnot(seen, v128.and(first, second))));
    inline.always(mark(offset, 1, infrequent));
    if (!v128.any_true(rare)) continue;
    for (let which = 2; which < STRONG_HASHES; which++) inline.always(mark(offset, which, rare));
  }
}
