// What summing a column needs to know about it: its exact sum, and every reason to doubt that sum.
import { KIND, type CodedColumn } from './coded-column.js';
import { add, toNumber, unitsAt, ZERO, type Decimal } from './decimal.js';
import { mergeFinding, noFinding, type Finding } from './findings.js';
import { otherMark, readNumber, type Mark, type MarkVotes } from './numbers.js';

/** The numbers of one column of one partition, by the code of their text. */
export interface Numbers {
  /** The nearest doubles. NaN for a text that is no number under the column's mark. */
  values: Float64Array;
  /**
   * All at `scale`, and 0 for the texts that are no numbers. Doubles add whole numbers exactly while no partial sum
   * can reach 2^53, and far faster than bigints.
   */
  units: Float64Array | bigint[];
  scale: number;
}

const FINDINGS = ['unparsed', 'ambiguous', 'padded', 'percents'] as const;
const [UNPARSED, AMBIGUOUS, PADDED, PERCENT] = FINDINGS.map((_, index) => 1 << index);
const UNITS_KEPT = 6;
const POWERS = Float64Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));

/** `unparsed` cells hold something other than a number. `ambiguous` ones, such as `1,234`, depend on the mark. */
export interface NumberTally extends Record<(typeof FINDINGS)[number], Finding> {
  count: number;
  blank: number;
  /** Its scale is that of the longest fraction. */
  sum: Decimal;
  /** The largest absolute value, and the sum of them all. */
  largest: number;
  magnitude: number;
  votes: MarkVotes;
  /** The currencies and percent signs met. */
  units: string[];
}

export function noNumbers(): NumberTally {
  const [unparsed, ambiguous, padded, percents] = FINDINGS.map(noFinding);
  const sums = { count: 0, blank: 0, sum: ZERO, largest: 0, magnitude: 0 };
  return { ...sums, votes: { '.': 0, ',': 0 }, units: [], unparsed, ambiguous, padded, percents };
}

/** With `asText`, no cell is a number. */
export function tallyNumbers(
  column: CodedColumn,
  mark: Mark,
  asText: boolean,
): { tally: NumberTally; numbers: Numbers } {
  const { size, kinds, counts, scales } = column;
  const tally = noNumbers();
  const values = new Float64Array(size).fill(NaN);
  const flags = new Uint8Array(size);
  /** The numbers that the kernel left unread. */
  const dressed = new Array<Decimal | undefined>(size);
  let [scale, count, fractions, largest, magnitude] = [0, 0, 0, 0, 0];
  for (let code = 0; code < size; code++) {
    const kind = kinds[code];
    if (kind >= KIND.whole && !asText) {
      values[code] = column.units[code] / POWERS[scales[code]];
      if (scales[code] > scale) scale = scales[code];
      if (kind === KIND.fraction) fractions += counts[code];
      else if (kind !== KIND.whole) flags[code] = kind === KIND.padded ? PADDED : AMBIGUOUS;
    } else {
      const text = kind === KIND.unknown ? column.text(code) : undefined;
      const cell = text && !asText ? readNumber(text, mark) : undefined;
      if (cell?.fits === '.' || cell?.fits === ',') tally.votes[cell.fits] += counts[code];
      if (!cell || cell.fits === otherMark(mark)) {
        if (kind === KIND.blank || text === '') tally.blank += counts[code];
        else flags[code] = UNPARSED;
        continue;
      }
      if (cell.unit) addUnit(tally, cell.unit);
      flags[code] =
        (cell.fits === 'both' ? AMBIGUOUS : 0) |
        (cell.padded ? PADDED : 0) |
        (cell.unit === '%' ? PERCENT : 0);
      dressed[code] = cell;
      values[code] = toNumber(cell);
      scale = Math.max(scale, cell.scale);
    }
    const absolute = Math.abs(values[code]);
    if (absolute > largest) largest = absolute;
    magnitude += absolute * counts[code];
    count += counts[code];
  }
  Object.assign(tally, { count, largest, magnitude });
  tally.votes[mark] += fractions;
  FINDINGS.forEach((finding, index) => (tally[finding] = column.find(flags, 1 << index)));

  // Below 2^50, a value that was rounded twice is still nearest to its own units.
  if (scale < POWERS.length && magnitude * POWERS[scale] < 2 ** 50) {
    const units = new Float64Array(size);
    let sum = 0;
    for (let code = 0; code < size; code++)
      sum += (units[code] = Math.round(values[code] * POWERS[scale]) || 0) * counts[code];
    return { tally: { ...tally, sum: { units: BigInt(sum), scale } }, numbers: { values, units, scale } };
  }
  const units = Array.from(values, (value, code) =>
    Number.isNaN(value)
      ? 0n
      : unitsAt(dressed[code] ?? { units: BigInt(column.units[code]), scale: scales[code] }, scale),
  );
  tally.sum = { units: units.reduce((sum, value, code) => sum + value * BigInt(counts[code]), 0n), scale };
  return { tally, numbers: { values, units, scale } };
}

export function mergeNumbers(total: NumberTally, partition: NumberTally, firstLine: number): void {
  total.count += partition.count;
  total.blank += partition.blank;
  total.sum = add(total.sum, partition.sum);
  total.largest = Math.max(total.largest, partition.largest);
  total.magnitude += partition.magnitude;
  total.votes['.'] += partition.votes['.'];
  total.votes[','] += partition.votes[','];
  for (const unit of partition.units) addUnit(total, unit);
  for (const finding of FINDINGS) mergeFinding(total[finding], partition[finding], firstLine);
}

function addUnit({ units }: NumberTally, unit: string): void {
  if (units.length < UNITS_KEPT && !units.includes(unit)) units.push(unit);
}

/** Whether the digits are codes, such as postcodes: some start with a zero, and none is a fraction or money. */
export function holdsCodes({ padded, sum, units }: NumberTally): boolean {
  return padded.count > 0 && sum.scale === 0 && units.length === 0;
}
