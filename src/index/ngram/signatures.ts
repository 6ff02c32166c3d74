// Bit-sliced signatures: one small Bloom filter for each block, stored so that a hash costs one read.
//
// A signature's size follows its block's content, as a multiple of the segment's number of stripes. Signatures
// of one size are turned on their side: row r holds bit r of each. Hash h is looked up in row h % size, and the
// AND of those rows marks the slots that have every hash. Row r of every size lies in stripe r % stripes, so with
// 1,024 stripes, hash 3,077 finds row 5 of the 1,024-bit signatures and row 1,029 of the 2,048-bit ones in stripe 5.
import type { SegmentData } from '../segment-file.js';
import { addTo, emptySet, lowestBit, type BitSet } from './bit-set.js';
import { hasher } from './hashes.js';

export interface SignatureTable {
  /** A power of two. */
  stripes: number;
  stripeWords: number;
  stripesPerPage: number;
  /** For each size: its rows in one stripe, then the words in one row. */
  sizes: Uint32Array;
  /** The block in each slot. Each size is padded to a whole word of slots, whose signatures are empty. */
  blocks: Uint32Array;
}

/** Hashes are 15 bits wide, so a longer signature would gain nothing. */
const MAX_BITS = 2 ** 15;
/** A finer step wastes fewer bits on rounding up, but pads more sizes. */
const SIZE_STEP = 1.15;
/** A smaller read costs no less, so small stripes share a page. */
const PAGE_BYTES = 2048;
/** Opening, reading and searching a block costs as much as this many reads of a page. */
const READS_PER_BLOCK = 3;

/** Transposes 32 words by 32 bits in place, by swapping ever smaller squares. */
function transpose(square: Int32Array): void {
  for (let width = 16, mask = 0xffff; width > 0; width >>= 1, mask ^= mask << width) {
    for (let i = 0; i < 32; i = (i + width + 1) & ~width) {
      const swapped = ((square[i] >>> width) ^ square[i + width]) & mask;
      square[i] ^= swapped << width;
      square[i + width] ^= swapped;
    }
  }
}

/** Up to 32 signatures of one size, side by side. */
interface Group {
  blocks: number[];
  signatures: Int32Array;
}

export class SignatureBuilder {
  readonly #stripes: number;
  /** By the number of rows that they have in a stripe. */
  readonly #groups = new Map<number, Group[]>();

  /** More stripes make each read smaller, but round a signature further up. A quarter of its bits is a fair step. */
  constructor(usualBits: number) {
    this.#stripes = 2 ** Math.max(6, Math.round(Math.log2(usualBits / 4)));
  }

  /** Gives the block an empty signature of at least `bits` bits, for the caller to fill. */
  add(block: number, bits: number): Int32Array {
    const most = MAX_BITS / this.#stripes;
    let rows = 1;
    while (rows * this.#stripes < bits && rows < most)
      rows = Math.min(most, Math.max(rows + 1, Math.floor(rows * SIZE_STEP)));
    const words = (rows * this.#stripes) / 32;
    let groups = this.#groups.get(rows);
    if (!groups) this.#groups.set(rows, (groups = []));
    if (groups.length === 0 || groups.at(-1)!.blocks.length === 32) {
      groups.push({ blocks: [], signatures: new Int32Array(32 * words) });
    }
    const { blocks, signatures } = groups.at(-1)!;
    const slot = blocks.push(block) - 1;
    return signatures.subarray(slot * words, (slot + 1) * words);
  }

  finish(): { table: SignatureTable; pages: Uint8Array[] } {
    const stripes = this.#stripes;
    const all = [...this.#groups];
    const sizes = Uint32Array.from(all.flatMap(([rows, groups]) => [rows, groups.length]));
    const stripeWords = all.reduce((sum, [rows, groups]) => sum + rows * groups.length, 0);
    const blocks = new Uint32Array(all.reduce((sum, [, groups]) => sum + groups.length * 32, 0));
    const words = new Int32Array(stripes * stripeWords);
    const square = new Int32Array(32);
    let [slot, base] = [0, 0];
    for (const [rows, groups] of all) {
      const length = (rows * stripes) / 32;
      // Word by word, so that the 32 stripes being written stay in the processor's cache.
      for (let word = 0; word < length; word++) {
        const first =
          ((word * 32) % stripes) * stripeWords + base + Math.floor((word * 32) / stripes) * groups.length;
        for (let column = 0; column < groups.length; column++) {
          const { signatures } = groups[column];
          for (let each = 0; each < 32; each++) square[each] = signatures[each * length + word];
          transpose(square);
          for (let bit = 0; bit < 32; bit++) words[first + bit * stripeWords + column] = square[bit];
        }
      }
      groups.forEach((group, column) => blocks.set(group.blocks, slot + column * 32));
      slot += groups.length * 32;
      base += rows * groups.length;
    }
    const stripesPerPage = Math.min(
      stripes,
      2 ** Math.max(0, Math.floor(Math.log2(PAGE_BYTES / 4 / stripeWords))),
    );
    const pageBytes = stripesPerPage * stripeWords * 4;
    const pages = Array.from(
      { length: stripes / stripesPerPage },
      (_, page) => new Uint8Array(words.buffer, page * pageBytes, pageBytes),
    );
    return { table: { stripes, stripeWords, stripesPerPage, sizes, blocks }, pages };
  }
}

/**
 * Clears, in a set of the table's slots, most of those that lack any of the hashes. Each hash costs a read, so it
 * stops once the hashes that cleared nothing have cost as much as reading the blocks that are left.
 */
export function keepSlotsWith(
  { stripes, stripeWords, stripesPerPage, sizes }: SignatureTable,
  pages: SegmentData<unknown>['pages'],
  hashes: readonly number[],
  slots: BitSet,
): void {
  if (hashes.length === 0) return;
  const kernel = hasher();
  kernel.reserve(slots.byteLength + sizes.byteLength + 4 * stripesPerPage * stripeWords);
  const { api, bytes, words, text: slotsAt } = kernel;
  const sizesAt = slotsAt + slots.byteLength;
  const pageAt = sizesAt + sizes.byteLength;
  words.set(slots, slotsAt / 4);
  words.set(sizes, sizesAt / 4);
  let left = api.countBits(slotsAt, sizesAt);
  for (
    let next = 0, inVain = 0;
    next < hashes.length && left > 0 && inVain <= READS_PER_BLOCK * left;
    next++
  ) {
    const stripe = hashes[next] & (stripes - 1);
    const page = pages.at((stripe / stripesPerPage) | 0);
    if (!page) break;
    bytes.set(page, pageAt);
    const stripeAt = pageAt + (stripe % stripesPerPage) * stripeWords * 4;
    const kept = api.keepSlots(slotsAt, sizesAt, pageAt, stripeAt, (hashes[next] / stripes) | 0);
    inVain = kept === left ? inVain + 1 : 0;
    left = kept;
  }
  slots.set(words.subarray(slotsAt / 4, sizesAt / 4));
}

export function allSlots(table: SignatureTable): BitSet {
  return new Int32Array(table.blocks.length / 32).fill(-1);
}

/** The blocks in some slots. Padding, which only a lost page leaves set, stands for block 0. */
export function blocksOf({ blocks }: SignatureTable, slots: BitSet, blockCount: number): BitSet {
  const found = emptySet(blockCount);
  for (let word = 0; word < slots.length; word++) {
    for (let bits = slots[word]; bits !== 0; bits &= (bits - 1) | 0)
      addTo(found, blocks[word * 32 + lowestBit(bits)]);
  }
  return found;
}
