// How often each text of a column occurs: exact up to a limit, then a HyperLogLog and the commonest few.
import { canonical } from './cells.js';
import { KIND, type CodedColumn } from './coded-column.js';

export interface ValueCount {
  text: string;
  count: number;
  /** Where it first stands. */
  line: number;
}

/** One partition's texts, in arrays, which cross threads much faster than objects. */
export interface PartitionValues {
  texts: string[];
  counts: number[];
  lines: number[];
  /** Of every text, even when only the commonest are listed. */
  hashes: Int32Array;
}

/** 2^14 registers give a standard error of 0.8%. */
const SKETCH_BITS = 14;
const COMMONEST_KEPT = 200;
/** Long texts reach the limit sooner: it allows them this many characters each, on average. */
const CHARS_A_VALUE = 64;

/** `crowded` says that the column already has too many values to count each. */
export function listValues(column: CodedColumn, crowded: boolean): PartitionValues {
  const { counts, kinds, size, hashes } = column;
  let codes: number[] = [];
  for (let code = 0; code < size; code++)
    if (kinds[code] !== KIND.blank && counts[code] > Number(crowded)) codes.push(code);
  if (crowded) codes = codes.sort((a, b) => counts[b] - counts[a]).slice(0, COMMONEST_KEPT);
  return {
    texts: codes.map((code) => canonical(column.text(code))),
    counts: codes.map((code) => counts[code]),
    lines: codes.map((code) => column.firstLine(code)),
    hashes,
  };
}

export class ValueCounts {
  exact = true;
  #values = new Map<string, ValueCount>();
  #chars = 0;
  #sketch?: Uint8Array;
  /** Hashes wait here until they outweigh a sketch, which most columns of a wide table never need. */
  #unsketched: number[] = [];

  constructor(private readonly limit: number) {}

  /** Every text when exact. Otherwise the commonest, with counts that may be too low. */
  get values(): ValueCount[] {
    return [...this.#values.values()];
  }

  merge({ texts, counts, lines, hashes }: PartitionValues, firstLine: number): void {
    texts.forEach((text, index) => {
      const known = this.#values.get(text);
      if (known) known.count += counts[index];
      else if (text) this.#values.set(text, { text, count: counts[index], line: firstLine + lines[index] });
      if (!known) this.#chars += text.length;
    });
    this.exact &&= this.#values.size <= this.limit && this.#chars <= this.limit * CHARS_A_VALUE;
    if (!this.#sketch && this.exact && this.#unsketched.length + hashes.length < 2 ** SKETCH_BITS / 8) {
      this.#unsketched.push(...hashes);
    } else {
      this.#sketch ??= sketched(
        new Uint8Array(2 ** SKETCH_BITS),
        Int32Array.from(this.#unsketched.splice(0)),
      );
      sketched(this.#sketch, hashes);
    }
    if (this.exact) return;
    const repeated = this.values.filter(({ count, text }) => count > 1 && text.length <= 1000);
    this.#values = new Map(commonest(repeated, COMMONEST_KEPT).map((value) => [value.text, value]));
  }

  distinct(): number {
    if (this.exact || !this.#sketch) return this.#values.size;
    const size = this.#sketch.length;
    const unused = this.#sketch.filter((rank) => rank === 0).length;
    const harmonic = this.#sketch.reduce((sum, rank) => sum + 2 ** -rank, 0);
    const estimate = ((0.7213 / (1 + 1.079 / size)) * size * size) / harmonic;
    return Math.round(estimate <= 2.5 * size && unused > 0 ? size * Math.log(size / unused) : estimate);
  }
}

function sketched(sketch: Uint8Array, hashes: Int32Array): Uint8Array {
  for (let index = 0; index < hashes.length; index++) {
    const register = hashes[index] & (sketch.length - 1);
    const rank = Math.clz32(hashes[index] | (sketch.length - 1)) + 1;
    if (rank > sketch[register]) sketch[register] = rank;
  }
  return sketch;
}

/** The first of equals comes first. */
export function commonest(values: ValueCount[], limit: number): ValueCount[] {
  return values.toSorted((a, b) => b.count - a.count || a.line - b.line).slice(0, limit);
}
