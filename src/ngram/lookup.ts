// Runs a plan against segments, to find the blocks that it cannot rule out.
import { addTo, emptySet, isIn, nextIn, sizeOf, type BitSet } from './bit-set.js';
import { allSlots, blocksOf, keepSlotsWith, slotsOf, type BitTable } from './bit-table.js';
import { gramHashes, nameHashes } from './hashes.js';
import { asksNothing, type Plan } from './plan.js';
import type { SegmentData } from './segment.js';

type Hashed = { hashes: number[] } | { all: Hashed[] } | { any: Hashed[] };

/** More grams than this from one text rule out nothing further. */
const MAX_HASHES = 96;

function hashed(plan: Plan): Hashed {
  if (typeof plan === 'string') return { hashes: gramHashes(plan).slice(0, MAX_HASHES) };
  return 'all' in plan ? { all: plan.all.map(hashed) } : { any: plan.any.map(hashed) };
}

/** Clears the bits of `set` that do not meet the plan, given a way to do that for one text. */
function narrow(plan: Hashed, set: BitSet, byText: (hashes: number[], set: BitSet) => void): void {
  if ('hashes' in plan) return byText(plan.hashes, set);
  if ('all' in plan) return plan.all.forEach((part) => narrow(part, set, byText));
  if (plan.any.length === 1) return narrow(plan.any[0], set, byText);
  const before = set.slice();
  const branch = new Int32Array(set.length);
  set.fill(0);
  for (const part of plan.any) {
    branch.set(before);
    narrow(part, branch, byText);
    for (let word = 0; word < set.length; word++) set[word] |= branch[word];
  }
}

function slotsMeeting(table: BitTable, plan: Hashed, slots = allSlots(table)): BitSet {
  narrow(plan, slots, (hashes, set) => keepSlotsWith(table, hashes, set));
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
    const { grams, blockFile } = segment;
    if (this.#asksNothing) return emptySet(blockFile.length).fill(-1);
    if (this.acrossBlocks) return this.#blocksOfFiles(segment);
    return blocksOf(grams, slotsMeeting(grams, this.#plan), blockFile.length);
  }

  /** A look-up within lines, which keeps only the blocks that may define a name with one of these keys. */
  naming(keys: number[]): (segment: SegmentData) => BitSet {
    const plan = { any: keys.map((key) => ({ hashes: nameHashes(key) })) };
    return ({ grams, names, blockFile }) => {
      const named = blocksOf(names, slotsMeeting(names, plan), blockFile.length);
      if (this.#asksNothing || nextIn(named, 0) < 0) return named;
      return blocksOf(grams, slotsMeeting(grams, this.#plan, slotsOf(grams, named)), blockFile.length);
    };
  }

  /** How many blocks the grams cannot rule out. */
  count({ grams, blockFile }: SegmentData): number {
    return this.#asksNothing ? blockFile.length : sizeOf(slotsMeeting(grams, this.#plan));
  }

  #blocksOfFiles({ grams, blockFile, firstBlock }: SegmentData): BitSet {
    const files = emptySet(firstBlock.length).fill(-1);
    narrow(this.#plan, files, (hashes, set) => {
      const blocks = blocksOf(grams, slotsMeeting(grams, { hashes }), blockFile.length);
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
