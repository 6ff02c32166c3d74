// Runs a plan against segments, to find the blocks that it cannot rule out.
import { addTo, emptySet, isIn, nextIn, sizeOf, type BitSet } from './bit-set.js';
import { allSlots, blocksOf, keepSlotsWith, slotsOf, type BitTable } from './bit-table.js';
import { fieldHashes, gramHashes, gramsOf, type Rarity } from './hashes.js';
import { nameHashes } from './name-hashes.js';
import { asksNothing, type Plan } from './plan.js';
import type { SegmentData } from './segment.js';

/** A leaf gives its hashes in a segment with this rarity. */
type Leaf = (rarity: Rarity) => number[];
type Hashed = Leaf | { all: Hashed[] } | { any: Hashed[] };

function fixed(hashes: number[]): Leaf {
  return () => hashes;
}

function hashed(plan: Plan): Hashed {
  if (typeof plan === 'string') return gramHashes.bind(undefined, gramsOf(plan));
  if ('field' in plan) return fixed(fieldHashes(plan.field));
  return 'all' in plan ? { all: plan.all.map(hashed) } : { any: plan.any.map(hashed) };
}

/** Clears the bits of `set` that do not meet the plan, given a way to do that for one leaf. */
function narrow(plan: Hashed, set: BitSet, byLeaf: (leaf: Leaf, set: BitSet) => void): void {
  if (typeof plan === 'function') return byLeaf(plan, set);
  if ('all' in plan) return plan.all.forEach((part) => narrow(part, set, byLeaf));
  if (plan.any.length === 1) return narrow(plan.any[0], set, byLeaf);
  const before = set.slice();
  const branch = new Int32Array(set.length);
  set.fill(0);
  for (const part of plan.any) {
    branch.set(before);
    narrow(part, branch, byLeaf);
    for (let word = 0; word < set.length; word++) set[word] |= branch[word];
  }
}

function slotsMeeting(table: BitTable, rarity: Rarity, plan: Hashed, slots = allSlots(table)): BitSet {
  narrow(plan, slots, (leaf, set) => keepSlotsWith(table, leaf(rarity), set));
  return slots;
}

export class Lookup {
  readonly #plan: Hashed;
  readonly #asksNothing: boolean;

  /** With `acrossBlocks`, the plan's texts may lie in different blocks of a file, which are then all offered. */
  constructor(
    plan: Plan,
    private readonly acrossBlocks = false,
  ) {
    this.#plan = hashed(plan);
    this.#asksNothing = asksNothing(plan);
  }

  /** The blocks that have to be read. The set may go on past the segment's last block. */
  blocks(segment: SegmentData): BitSet {
    const { grams, rarity, blockFile } = segment;
    if (this.#asksNothing) return emptySet(blockFile.length).fill(-1);
    if (this.acrossBlocks) return this.#blocksOfFiles(segment);
    return blocksOf(grams, slotsMeeting(grams, rarity, this.#plan), blockFile.length);
  }

  /** A look-up within lines, which keeps only the blocks that may define a name with one of these keys. */
  naming(keys: number[]): (segment: SegmentData) => BitSet {
    const plan = { any: keys.map(nameHashes).map(fixed) };
    return ({ grams, rarity, names, blockFile }) => {
      const named = blocksOf(names, slotsMeeting(names, rarity, plan), blockFile.length);
      if (this.#asksNothing || nextIn(named, 0) < 0) return named;
      return blocksOf(
        grams,
        slotsMeeting(grams, rarity, this.#plan, slotsOf(grams, named)),
        blockFile.length,
      );
    };
  }

  /** How many blocks the grams cannot rule out. */
  count({ grams, rarity, blockFile }: SegmentData): number {
    return this.#asksNothing ? blockFile.length : sizeOf(slotsMeeting(grams, rarity, this.#plan));
  }

  #blocksOfFiles({ grams, rarity, blockFile, firstBlock }: SegmentData): BitSet {
    const files = emptySet(firstBlock.length).fill(-1);
    narrow(this.#plan, files, (leaf, set) => {
      const blocks = blocksOf(grams, slotsMeeting(grams, rarity, leaf), blockFile.length);
      const holding = emptySet(firstBlock.length);
      for (let block = nextIn(blocks, 0); block >= 0; block = nextIn(blocks, block + 1))
        addTo(holding, blockFile[block]);
      holding.forEach((bits, word) => (set[word] &= bits));
    });
    const blocks = emptySet(blockFile.length);
    blockFile.forEach((file, block) => isIn(files, file) && addTo(blocks, block));
    return blocks;
  }
}
