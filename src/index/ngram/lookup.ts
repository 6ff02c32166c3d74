// Runs a plan against segments, to find the blocks that it cannot rule out.
import { addTo, emptySet, isIn, nextIn, sizeOf, type BitSet } from './bit-set.js';
import { allSlots, blocksOf, keepSlotsWith } from './signatures.js';
import { gramsOf, gramsOfShape, hashesIn, type Grams } from './hashes.js';
import { addDefining } from './names.js';
import { asksNothing, type Plan } from './plan.js';
import type { NgramData } from './builder.js';

type Hashed = Grams | { all: Hashed[] } | { any: Hashed[] };

function hashed(plan: Plan): Hashed {
  if (typeof plan === 'string') return gramsOf(plan);
  if ('shape' in plan) return gramsOfShape(plan.shape);
  return 'all' in plan ? { all: plan.all.map(hashed) } : { any: plan.any.map(hashed) };
}

/** Clears the bits of `set` that do not meet the plan, given a way to do that for one leaf. */
function narrow(plan: Hashed, set: BitSet, byLeaf: (leaf: Grams, set: BitSet) => void): void {
  if ('slots' in plan) return byLeaf(plan, set);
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

function slotsMeeting({ tables, pages }: NgramData, plan: Hashed): BitSet {
  const slots = allSlots(tables.signatures);
  narrow(plan, slots, (leaf, set) =>
    keepSlotsWith(tables.signatures, pages, hashesIn(tables.rarity, leaf), set),
  );
  return slots;
}

function blocksMeeting(segment: NgramData, plan: Hashed): BitSet {
  const { signatures, blockFile } = segment.tables;
  return blocksOf(signatures, slotsMeeting(segment, plan), blockFile.length);
}

/** Reading this many blocks in vain costs less than looking up the grams that would rule them out. */
const FEW_BLOCKS = 3;

export class Lookup {
  readonly #plan: Hashed;
  readonly #asksNothing: boolean;
  /** A search may go over the same segment more than once. */
  readonly #found = new Map<NgramData, BitSet>();

  /** With `acrossBlocks`, the plan's texts may lie in different blocks of a file, which are then all offered. */
  constructor(
    plan: Plan,
    private readonly acrossBlocks = false,
  ) {
    this.#plan = hashed(plan);
    this.#asksNothing = asksNothing(plan);
  }

  /** The blocks that have to be read. The set may go on past the segment's last block. */
  blocks(segment: NgramData): BitSet {
    if (this.#asksNothing) return emptySet(segment.tables.blockFile.length).fill(-1);
    let blocks = this.#found.get(segment);
    blocks ??= this.acrossBlocks ? this.#blocksOfFiles(segment) : blocksMeeting(segment, this.#plan);
    this.#found.set(segment, blocks);
    return blocks;
  }

  /** Those of them that may define a name with one of these keys. */
  defining(segment: NgramData, keys: number[]): BitSet {
    const named = emptySet(segment.tables.blockFile.length);
    for (const key of keys) addDefining(segment.tables.names, segment.pages, key, named);
    if (sizeOf(named) > FEW_BLOCKS) this.blocks(segment).forEach((bits, word) => (named[word] &= bits));
    return named;
  }

  /** How many blocks the grams cannot rule out. */
  count(segment: NgramData): number {
    return this.#asksNothing ? segment.tables.blockFile.length : sizeOf(slotsMeeting(segment, this.#plan));
  }

  #blocksOfFiles(segment: NgramData): BitSet {
    const { blockFile, firstBlock } = segment.tables;
    const files = emptySet(firstBlock.length).fill(-1);
    narrow(this.#plan, files, (leaf, set) => {
      const blocks = blocksMeeting(segment, leaf);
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
