// Bit-sliced signatures: one small Bloom filter for each block, stored so that a look-up reads few cache lines.
//
// A signature's size follows its block's content, in a few size classes. Within a class the signatures are
// turned on their side: row r holds bit r of every signature. Three 32-bit signatures in which only bit 1 of
// the first and the third is set make 32 rows of one word each, and row 1 is 0b101. Hash h is looked up in
// row h % 32, and the AND of those rows marks the slots that have every hash.
import { addTo, emptySet, lowestBit, nextIn, type BitSet } from './bit-set.js';

export interface BitTable {
  /** For each class: the words in one signature, then the words in one row. */
  classes: Uint32Array;
  /** The block in each slot. Each class is padded to a whole word of slots, whose signatures are empty. */
  blocks: Uint32Array;
  rows: Uint32Array;
}

/** Hashes are 15 bits wide, so a longer signature would gain nothing. */
const MAX_WORDS = 1024;
/** A finer step wastes fewer bits on rounding up, but gives a look-up more classes to visit. */
const CLASS_STEP = 1.3;

const NO_BLOCK = 0xffffffff;
/** Where the eight rows in hand start, less their class's first word. */
const ROW = new Int32Array(8);
/** The reverse of `blocks`, worked out on first use. */
const reversed = new WeakMap<BitTable, Uint32Array>();

export function sharedWords(length: number): Uint32Array {
  return new Uint32Array(new SharedArrayBuffer(length * 4));
}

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

export class BitTableBuilder {
  readonly #classes = new Map<number, Group[]>();

  /** Gives the block an empty signature of at least `bits` bits, for the caller to fill. */
  add(block: number, bits: number): Int32Array {
    let words = 2;
    while (words * 32 < bits && words < MAX_WORDS) words = Math.min(MAX_WORDS, Math.ceil(words * CLASS_STEP));
    let groups = this.#classes.get(words);
    if (!groups) this.#classes.set(words, (groups = []));
    if (groups.length === 0 || groups.at(-1)!.blocks.length === 32) {
      groups.push({ blocks: [], signatures: new Int32Array(32 * words) });
    }
    const { blocks, signatures } = groups.at(-1)!;
    const slot = blocks.push(block) - 1;
    return signatures.subarray(slot * words, (slot + 1) * words);
  }

  finish(): BitTable {
    const classes = [...this.#classes];
    const table = {
      classes: sharedWords(classes.length * 2),
      blocks: sharedWords(classes.reduce((sum, [, groups]) => sum + groups.length * 32, 0)).fill(NO_BLOCK),
      rows: sharedWords(classes.reduce((sum, [words, groups]) => sum + words * 32 * groups.length, 0)),
    };
    let [slot, base] = [0, 0];
    classes.forEach(([words, groups], index) => {
      table.classes.set([words, groups.length], index * 2);
      groups.forEach((group, column) => {
        table.blocks.set(group.blocks, slot + column * 32);
        writeColumn(group.signatures, words, table.rows.subarray(base + column), groups.length);
      });
      slot += groups.length * 32;
      base += words * 32 * groups.length;
    });
    return table;
  }
}

function writeColumn(signatures: Int32Array, words: number, rows: Uint32Array, rowWords: number): void {
  const square = new Int32Array(32);
  for (let word = 0; word < words; word++) {
    for (let slot = 0; slot < 32; slot++) square[slot] = signatures[slot * words + word];
    transpose(square);
    for (let bit = 0; bit < 32; bit++) rows[(word * 32 + bit) * rowWords] = square[bit];
  }
}

/**
 * Clears, in a set of the table's slots, those that lack any of the hashes. Each row is a cache miss, so eight
 * are read side by side. Short of eight, the last hash is repeated.
 */
export function keepSlotsWith({ classes, rows }: BitTable, hashes: readonly number[], slots: BitSet): void {
  const last = hashes.length - 1;
  for (let index = 0, first = 0, base = 0; index < classes.length; index += 2) {
    const bits = classes[index] << 5;
    const rowWords = classes[index + 1] | 0;
    const end = first + rowWords;
    let left = 0;
    for (let word = first; word < end && left === 0; word++) left = slots[word];
    for (let i = 0; i <= last && left !== 0; i += 8) {
      for (let k = 0; k < 8; k++) {
        ROW[k] = base - first + Math.imul((hashes[Math.min(i + k, last)] & 0xffff) % bits, rowWords);
      }
      // prettier-ignore
      const a = ROW[0], b = ROW[1], c = ROW[2], d = ROW[3], e = ROW[4], f = ROW[5], g = ROW[6], h = ROW[7];
      left = 0;
      for (let word = first; word < end; word++) {
        if (slots[word] === 0) continue;
        const half = rows[a + word] & rows[b + word] & rows[c + word] & rows[d + word];
        left |= slots[word] &= half & rows[e + word] & rows[f + word] & rows[g + word] & rows[h + word];
      }
    }
    first = end;
    base = (base + Math.imul(bits, rowWords)) | 0;
  }
}

export function allSlots(table: BitTable): BitSet {
  return new Int32Array(table.blocks.length / 32).fill(-1);
}

/** The slots of some blocks, in a table that has a slot for every block. */
export function slotsOf(table: BitTable, blocks: BitSet): BitSet {
  let slotOf = reversed.get(table);
  if (!slotOf) {
    reversed.set(table, (slotOf = new Uint32Array(table.blocks.length)));
    for (let slot = 0; slot < table.blocks.length; slot++) {
      if (table.blocks[slot] !== NO_BLOCK) slotOf[table.blocks[slot]] = slot;
    }
  }
  const slots = emptySet(table.blocks.length);
  for (let block = nextIn(blocks, 0); block >= 0; block = nextIn(blocks, block + 1)) {
    addTo(slots, slotOf[block]);
  }
  return slots;
}

/** The blocks in some slots. At least one hash must have cleared the padding. */
export function blocksOf({ blocks }: BitTable, slots: BitSet, blockCount: number): BitSet {
  const found = emptySet(blockCount);
  for (let word = 0; word < slots.length; word++) {
    for (let bits = slots[word]; bits !== 0; bits &= (bits - 1) | 0)
      addTo(found, blocks[word * 32 + lowestBit(bits)]);
  }
  return found;
}
