// Exact sums of several columns by the texts of one key column.
import { canonical } from './cells.js';
import type { CodedColumn } from './coded-column.js';
import { unitsAt } from './decimal.js';
import type { Numbers } from './number-tally.js';

/** One value column's sum for each key, all at one scale. */
export interface Sums {
  units: bigint[];
  scale: number;
}

export interface PieceGroups {
  keys: string[];
  /** Where each key first stands. */
  lines: number[];
  sums: Sums[];
}

/** Prepares a value column, and gives the function that sums it by any key column of the same piece. */
export function summer(
  { codes, counts }: CodedColumn,
  { units, scale }: Numbers,
): (key: CodedColumn) => Sums {
  const doubles = new Float64Array(units.length);
  let bound = 0;
  units.forEach((value, code) => (bound += Math.abs((doubles[code] = Number(value))) * counts[code]));
  return (key) => {
    // Doubles add whole numbers exactly while no partial sum can reach 2^53, and far faster than bigints.
    if (bound < 2 ** 52) {
      const sums = new Float64Array(key.texts.length);
      for (let row = 0; row < codes.length; row++) sums[key.codes[row]] += doubles[codes[row]];
      return { units: Array.from(sums, BigInt), scale };
    }
    const sums = key.texts.map(() => 0n);
    for (let row = 0; row < codes.length; row++) sums[key.codes[row]] += units[codes[row]];
    return { units: sums, scale };
  };
}

export class Groups implements PieceGroups {
  readonly keys: string[] = [];
  readonly lines: number[] = [];
  readonly sums: Sums[];
  keyChars = 0;
  readonly #indexOf = new Map<string, number>();

  constructor(valueColumns: number) {
    this.sums = Array.from({ length: valueColumns }, () => ({ units: [], scale: 0 }));
  }

  merge(piece: PieceGroups, firstLine: number): void {
    const indexes = piece.keys.map((key, code) => this.#place(canonical(key), firstLine + piece.lines[code]));
    piece.sums.forEach(({ units, scale }, column) => {
      const total = this.sums[column];
      if (scale > total.scale) {
        total.units = total.units.map((sum) => unitsAt({ units: sum, scale: total.scale }, scale));
        total.scale = scale;
      }
      const factor = unitsAt({ units: 1n, scale }, total.scale);
      indexes.forEach((index, code) => (total.units[index] += units[code] * factor));
    });
  }

  #place(key: string, line: number): number {
    let index = this.#indexOf.get(key);
    if (index === undefined) {
      index = this.keys.push(key) - 1;
      this.#indexOf.set(key, index);
      this.lines.push(line);
      this.keyChars += key.length;
      for (const { units } of this.sums) units.push(0n);
    }
    return index;
  }
}
