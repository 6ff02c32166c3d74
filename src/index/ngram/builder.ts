// Builds the n-gram index of a run of files. Files are known here by number only.
import type { SegmentData } from '../segment-file.js';
import { fillSignature, hashBlock, type BlockText } from './hashes.js';
import { NameTableBuilder, type NameTable } from './names.js';
import type { Rarity } from './rarity.js';
import { SignatureBuilder, type SignatureTable } from './signatures.js';

export interface NgramTables {
  /** File f has the blocks from `firstBlock[f]` up to `firstBlock[f + 1]`. */
  firstBlock: Uint32Array;
  blockFile: Uint32Array;
  /** The offset at which each block ends. It starts where the one before it in the file ends. */
  blockEnd: Uint32Array;
  /** The number of each block's first line. */
  blockLine: Uint32Array;
  rarity: Rarity;
  signatures: SignatureTable;
  names: NameTable;
}

export type NgramData = SegmentData<NgramTables>;

/** A hit in a huge file costs one read of this size. Smaller blocks would make a larger index. */
export const BLOCK_BYTES = 16 * 1024;
/** The least bits for each distinct gram hash. This sets the index's size against its false candidates. */
const BITS_PER_GRAM = 1.66;

export class SegmentBuilder {
  readonly #firstBlock: number[] = [];
  readonly #blockFile: number[] = [];
  readonly #blockEnd: number[] = [];
  readonly #blockLine: number[] = [];
  readonly #signatures: SignatureBuilder;
  readonly #names = new NameTableBuilder();

  constructor(
    private readonly rarity: Rarity,
    meanBlockBytes = 0,
  ) {
    // Source code takes nearly a bit of signature for each byte.
    this.#signatures = new SignatureBuilder(0.8 * meanBlockBytes);
  }

  startFile(): void {
    this.#firstBlock.push(this.#blockEnd.length);
  }

  addBlock(text: BlockText, place: { end: number; line: number }, nameKeys: number[]): void {
    const block = this.#blockEnd.push(place.end) - 1;
    this.#blockLine.push(place.line);
    this.#blockFile.push(this.#firstBlock.length - 1);
    fillSignature(this.#signatures.add(block, hashBlock(text, this.rarity) * BITS_PER_GRAM));
    this.#names.add(block, nameKeys);
  }

  finish(): { tables: NgramTables; pages: Uint8Array[] } {
    const signatures = this.#signatures.finish();
    const names = this.#names.finish(signatures.pages.length);
    const tables = {
      firstBlock: Uint32Array.from([...this.#firstBlock, this.#blockEnd.length]),
      blockFile: Uint32Array.from(this.#blockFile),
      blockEnd: Uint32Array.from(this.#blockEnd),
      blockLine: Uint32Array.from(this.#blockLine),
      rarity: this.rarity,
      signatures: signatures.table,
      names: names.table,
    };
    return { tables, pages: [...signatures.pages, ...names.pages] };
  }
}
