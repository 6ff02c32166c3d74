// Runs a plan against segments, to find the blocks that it cannot rule out.
import { allSlots, keepSlotsWith, markBlocks } from './bit-table.js';
import { gramHashes, nameHashes } from './hashes.js';
import type { Plan } from './plan.js';
import type { SegmentData } from './segment.js';

type Hashed = { hashes: number[] } | { all: Hashed[] } | { any: Hashed[] };

/** More grams than this from one text rule out nothing further. */
const MAX_HASHES = 96;

function hashed(plan: Plan): Hashed {
  if (typeof plan === 'string') return { hashes: gramHashes(plan).slice(0, MAX_HASHES) };
  return 'all' in plan ? { all: plan.all.map(hashed) } : { any: plan.any.map(hashed) };
}

/** Clears the bits of `set` that do not meet the plan, given a way to do that for one text. */
function narrow(plan: Hashed, set: Int32Array, byText: (hashes: number[], set: Int32Array) => void): void {
  if ('hashes' in plan) return byText(plan.hashes, set);
  if ('all' in plan) return plan.all.forEach((part) => narrow(part, set, byText));
  const before = set.slice();
  const branch = new Int32Array(set.length);
  set.fill(0);
  for (const part of plan.any) {
    branch.set(before);
    narrow(part, branch, byText);
    for (let word = 0; word < set.length; word++) set[word] |= branch[word];
  }
}

export interface LookupOptions {
  /** The plan's texts may lie in different blocks of a file. All blocks of such a file are then marked. */
  acrossBlocks?: boolean;
  /** Keeps only blocks that may define a name with one of these keys. */
  nameKeys?: number[];
}

export class Lookup {
  readonly #plan: Hashed;
  readonly #names?: Hashed;

  constructor(
    plan: Plan,
    private readonly options: LookupOptions = {},
  ) {
    this.#plan = hashed(plan);
    this.#names = options.nameKeys && { any: options.nameKeys.map((key) => ({ hashes: nameHashes(key) })) };
  }

  /** A byte for each block: 1 when it has to be read. */
  blocks(segment: SegmentData): Uint8Array {
    if (!this.#names) return this.#byGrams(segment);
    const marks = marked(segment, 'names', this.#names);
    let block = marks.indexOf(1);
    if (block < 0) return marks;
    const byGrams = this.#byGrams(segment);
    for (; block >= 0; block = marks.indexOf(1, block + 1)) marks[block] = byGrams[block];
    return marks;
  }

  /** How many blocks the grams cannot rule out. */
  count({ grams, blockFile }: SegmentData): number {
    if (this.#asksNothing) return blockFile.length;
    const slots = allSlots(grams);
    narrow(this.#plan, slots, (hashes, set) => keepSlotsWith(grams, hashes, set));
    let count = 0;
    for (let bits of slots) for (; bits !== 0; bits &= bits - 1) count++;
    return count;
  }

  get #asksNothing(): boolean {
    return 'all' in this.#plan && this.#plan.all.length === 0;
  }

  #byGrams(segment: SegmentData): Uint8Array {
    const { blockFile, firstBlock } = segment;
    if (this.#asksNothing) return new Uint8Array(blockFile.length).fill(1);
    if (!this.options.acrossBlocks) return marked(segment, 'grams', this.#plan);
    const files = new Int32Array(firstBlock.length).fill(1);
    narrow(this.#plan, files, (hashes, set) => {
      const holding = new Uint8Array(set.length);
      marked(segment, 'grams', { hashes }).forEach((mark, block) => (holding[blockFile[block]] |= mark));
      holding.forEach((mark, file) => (set[file] &= mark));
    });
    return Uint8Array.from(blockFile, (file) => files[file]);
  }
}

function marked(segment: SegmentData, table: 'grams' | 'names', plan: Hashed): Uint8Array {
  const slots = allSlots(segment[table]);
  narrow(plan, slots, (hashes, set) => keepSlotsWith(segment[table], hashes, set));
  const marks = new Uint8Array(segment.blockFile.length);
  markBlocks(segment[table], slots, marks);
  return marks;
}
