// A segment is the immutable index of a run of files, in shared memory. Files are known here by number only.
import { BitTableBuilder, sharedWords, type BitTable } from './bit-table.js';
import { fillSignature, hashBlock, type BlockText, type Rarity } from './hashes.js';
import { BITS_PER_NAME, nameHashes } from './name-hashes.js';

export interface SegmentData {
  /** File f has the blocks from `firstBlock[f]` up to `firstBlock[f + 1]`. */
  firstBlock: Uint32Array;
  blockFile: Uint32Array;
  /** The offset at which each block ends. It starts where the one before it in the file ends. */
  blockEnd: Uint32Array;
  /** The number of each block's first line. */
  blockLine: Uint32Array;
  rarity: Rarity;
  grams: BitTable;
  /** The names that each block defines. Blocks that define none have no slot. */
  names: BitTable;
}

/** A hit in a huge file costs one read of this size. Smaller blocks would make a larger index. */
export const BLOCK_BYTES = 16 * 1024;
/** The least bits for each distinct gram hash. This sets the index's size against its false candidates. */
const BITS_PER_GRAM = 1.8;

function shared(values: number[]): Uint32Array {
  const array = sharedWords(values.length);
  array.set(values);
  return array;
}

export class SegmentBuilder {
  readonly #firstBlock: number[] = [];
  readonly #blockFile: number[] = [];
  readonly #blockEnd: number[] = [];
  readonly #blockLine: number[] = [];
  readonly #grams = new BitTableBuilder();
  readonly #names = new BitTableBuilder();

  constructor(private readonly rarity: Rarity) {}

  startFile(): void {
    this.#firstBlock.push(this.#blockEnd.length);
  }

  addBlock(text: BlockText, place: { end: number; line: number }, nameKeys: number[]): void {
    const block = this.#blockEnd.push(place.end) - 1;
    this.#blockLine.push(place.line);
    this.#blockFile.push(this.#firstBlock.length - 1);

    fillSignature(this.#grams.add(block, hashBlock(text, this.rarity) * BITS_PER_GRAM));

    if (nameKeys.length === 0) return;
    const names = this.#names.add(block, nameKeys.length * BITS_PER_NAME);
    for (const key of nameKeys) {
      for (const hash of nameHashes(key)) names[(hash >>> 5) % names.length] |= 1 << hash;
    }
  }

  finish(): SegmentData {
    return {
      firstBlock: shared([...this.#firstBlock, this.#blockEnd.length]),
      blockFile: shared(this.#blockFile),
      blockEnd: shared(this.#blockEnd),
      blockLine: shared(this.#blockLine),
      rarity: this.rarity,
      grams: this.#grams.finish(),
      names: this.#names.finish(),
    };
  }
}

/** A segment's arrays in the order in which they are saved. */
export function arraysOf({
  firstBlock,
  blockFile,
  blockEnd,
  blockLine,
  rarity,
  grams,
  names,
}: SegmentData): Uint32Array[] {
  const tables = [grams, names].flatMap(({ classes, blocks, rows }) => [classes, blocks, rows]);
  return [firstBlock, blockFile, blockEnd, blockLine, rarity, ...tables];
}

export function segmentFrom([
  firstBlock,
  blockFile,
  blockEnd,
  blockLine,
  rarity,
  ...tables
]: Uint32Array[]): SegmentData {
  const table = ([classes, blocks, rows]: Uint32Array[]): BitTable => ({ classes, blocks, rows });
  return {
    firstBlock,
    blockFile,
    blockEnd,
    blockLine,
    rarity,
    grams: table(tables),
    names: table(tables.slice(3)),
  };
}
