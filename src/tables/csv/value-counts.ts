// How often each text of a column occurs: exact up to a limit, then a HyperLogLog and the commonest few.

export interface ValueCount {
  text: string;
  count: number;
  /** Where it first stands. */
  line: number;
}

/** One piece's texts. With a sketch, which covers them all, only the commonest are listed. */
export interface PieceValues {
  values: ValueCount[];
  sketch?: Uint8Array;
}

/** 2^14 registers give a standard error of 0.8%. */
const SKETCH_BITS = 14;
const COMMONEST_KEPT = 200;
/** Long texts reach the limit sooner: it allows them this many characters each, on average. */
const CHARS_A_VALUE = 64;

export class ValueCounts {
  #values = new Map<string, ValueCount>();
  #sketch?: Uint8Array;
  #chars = 0;

  constructor(private readonly limit: number) {}

  get exact(): boolean {
    return !this.#sketch;
  }

  /** Every text when exact. Otherwise the commonest, with counts that may be too low. */
  get values(): ValueCount[] {
    return [...this.#values.values()];
  }

  merge({ values, sketch }: PieceValues, firstLine: number): void {
    for (const { text, count, line } of values) {
      const known = this.#values.get(text);
      if (known) known.count += count;
      else this.#values.set(text, { text, count, line: firstLine + line });
      if (!known) this.#chars += text.length;
    }
    const fits = this.#values.size <= this.limit && this.#chars <= this.limit * CHARS_A_VALUE;
    if (fits && !sketch && !this.#sketch) return;
    const summary = summarise(this.values, this.#sketch);
    sketch?.forEach(
      (rank, register) => (summary.sketch[register] = Math.max(summary.sketch[register], rank)),
    );
    this.#sketch = summary.sketch;
    this.#values = new Map(summary.values.map((value) => [value.text, value]));
  }

  distinct(): number {
    if (!this.#sketch) return this.#values.size;
    const size = this.#sketch.length;
    const unused = this.#sketch.filter((rank) => rank === 0).length;
    const harmonic = this.#sketch.reduce((sum, rank) => sum + 2 ** -rank, 0);
    const estimate = ((0.7213 / (1 + 1.079 / size)) * size * size) / harmonic;
    return Math.round(estimate <= 2.5 * size && unused > 0 ? size * Math.log(size / unused) : estimate);
  }
}

/** Adds the texts to a sketch, and keeps the commonest of them. */
export function summarise(
  values: ValueCount[],
  sketch: Uint8Array = new Uint8Array(2 ** SKETCH_BITS),
): Required<PieceValues> {
  for (const { text } of values) {
    let low = 0x811c9dc5;
    let high = 0x9e3779b9;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
    }
    const register = scramble(low) >>> (32 - SKETCH_BITS);
    sketch[register] = Math.max(sketch[register], Math.clz32(scramble(high)) + 1);
  }
  const repeated = values.filter(({ count, text }) => count > 1 && text.length <= 1000);
  return { sketch, values: commonest(repeated, COMMONEST_KEPT) };
}

/** The first of equals comes first. */
export function commonest(values: ValueCount[], limit: number): ValueCount[] {
  return values.toSorted((a, b) => b.count - a.count || a.line - b.line).slice(0, limit);
}

/** MurmurHash3's finaliser. */
function scramble(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
