// Exact sums of several columns by the texts of one key column.
import { canonical } from './cells.js';
import type { CodedColumn } from './coded-column.js';
import { unitsAt } from './decimal.js';
import type { Numbers } from './number-tally.js';

/** One value column's sum for each key, all at one scale. */
interface PartitionSums {
  units: Float64Array | bigint[];
  /** 1 for the keys that have a number. */
  filled: Uint8Array;
  scale: number;
}

export interface PartitionGroups {
  keys: string[];
  /** Where each key first stands. */
  lines: number[];
  sums: PartitionSums[];
}

export function sumByKey(key: CodedColumn, { codes }: CodedColumn, numbers: Numbers): PartitionSums {
  const { values, units, scale } = numbers;
  const keys = key.codes;
  const filled = new Uint8Array(key.size);
  for (let row = 0; row < codes.length; row++) if (!Number.isNaN(values[codes[row]])) filled[keys[row]] = 1;
  if (units instanceof Float64Array) {
    const sums = new Float64Array(key.size);
    for (let row = 0; row < codes.length; row++) sums[keys[row]] += units[codes[row]];
    return { units: sums, filled, scale };
  }
  const sums = new Array<bigint>(key.size).fill(0n);
  for (let row = 0; row < codes.length; row++) sums[keys[row]] += units[codes[row]];
  return { units: sums, filled, scale };
}

export class Groups {
  readonly keys: string[] = [];
  readonly lines: number[] = [];
  /** A key with no number has no units. */
  readonly sums: { units: (bigint | undefined)[]; scale: number }[];
  keyChars = 0;
  readonly #indexOf = new Map<string, number>();

  constructor(valueColumns: number) {
    this.sums = Array.from({ length: valueColumns }, () => ({ units: [], scale: 0 }));
  }

  merge({ keys, lines, sums }: PartitionGroups, firstLine: number): void {
    const indexes = keys.map((key, code) => this.#place(canonical(key), firstLine + lines[code]));
    sums.forEach(({ units, filled, scale }, column) => {
      const total = this.sums[column];
      if (scale > total.scale) {
        total.units = total.units.map((sum) => sum && unitsAt({ units: sum, scale: total.scale }, scale));
        total.scale = scale;
      }
      const factor = unitsAt({ units: 1n, scale }, total.scale);
      indexes.forEach((index, code) => {
        if (filled[code]) total.units[index] = (total.units[index] ?? 0n) + BigInt(units[code]) * factor;
      });
    });
  }

  #place(key: string, line: number): number {
    let index = this.#indexOf.get(key);
    if (index === undefined) {
      index = this.keys.push(key) - 1;
      this.#indexOf.set(key, index);
      this.lines.push(line);
      this.keyChars += key.length;
      for (const { units } of this.sums) units.push(undefined);
    }
    return index;
  }
}
