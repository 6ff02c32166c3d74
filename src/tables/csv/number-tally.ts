// What summing a column needs to know about it: its exact sum, and every reason to doubt that sum.
import type { CodedColumn } from './coded-column.js';
import { add, unitsAt, ZERO, type Decimal } from './decimal.js';
import { mergeFinding, noFinding, type Finding } from './findings.js';
import type { MarkVotes } from './marks.js';
import { otherMark, readNumber, type Mark, type NumberCell } from './numbers.js';

/** The numbers of one column of one piece, by the code of their text. */
export interface Numbers {
  /** Undefined for a text that is no number under the column's mark. */
  cells: (NumberCell | undefined)[];
  /** All at `scale`, and 0 for the texts that are no numbers. */
  units: bigint[];
  scale: number;
}

const FINDINGS = ['unparsed', 'ambiguous', 'padded', 'percents'] as const;
const UNITS_KEPT = 6;

/** `unparsed` cells hold something other than a number. `ambiguous` ones, such as `1,234`, depend on the mark. */
export interface NumberTally extends Record<(typeof FINDINGS)[number], Finding> {
  count: number;
  blank: number;
  /** Its scale is that of the longest fraction. */
  sum: Decimal;
  votes: MarkVotes;
  /** The currencies and percent signs met. */
  units: string[];
}

export function noNumbers(): NumberTally {
  const [unparsed, ambiguous, padded, percents] = FINDINGS.map(noFinding);
  return {
    count: 0,
    blank: 0,
    sum: ZERO,
    votes: { '.': 0, ',': 0 },
    units: [],
    unparsed,
    ambiguous,
    padded,
    percents,
  };
}

export function tallyNumbers(column: CodedColumn, mark: Mark): { tally: NumberTally; numbers: Numbers } {
  const { texts, counts } = column;
  const tally = noNumbers();
  const foreign = otherMark(mark);
  let scale = 0;
  const cells = texts.map((text, code) => {
    if (text === '') tally.blank += counts[code];
    const cell = readNumber(text, mark);
    if (cell?.fits === '.' || cell?.fits === ',') tally.votes[cell.fits] += counts[code];
    if (!cell || cell.fits === foreign) return undefined;
    tally.count += counts[code];
    if (cell.unit) addUnit(tally, cell.unit);
    scale = Math.max(scale, cell.scale);
    return cell;
  });
  const units = cells.map((cell) => (cell ? unitsAt(cell, scale) : 0n));
  tally.sum = { units: units.reduce((sum, value, code) => sum + value * BigInt(counts[code]), 0n), scale };
  tally.unparsed = column.find((code) => !cells[code] && texts[code] !== '');
  tally.ambiguous = column.find((code) => cells[code]?.fits === 'both');
  tally.padded = column.find((code) => cells[code]?.padded === true);
  if (tally.units.length > 0) tally.percents = column.find((code) => cells[code]?.unit === '%');
  return { tally, numbers: { cells, units, scale } };
}

export function mergeNumbers(total: NumberTally, piece: NumberTally, firstLine: number): void {
  total.count += piece.count;
  total.blank += piece.blank;
  total.sum = add(total.sum, piece.sum);
  total.votes['.'] += piece.votes['.'];
  total.votes[','] += piece.votes[','];
  for (const unit of piece.units) addUnit(total, unit);
  for (const finding of FINDINGS) mergeFinding(total[finding], piece[finding], firstLine);
}

function addUnit({ units }: NumberTally, unit: string): void {
  if (units.length < UNITS_KEPT && !units.includes(unit)) units.push(unit);
}

/** Whether the digits are codes, such as postcodes: some start with a zero, and none is a fraction or money. */
export function holdsCodes({ padded, sum, units }: NumberTally): boolean {
  return padded.count > 0 && sum.scale === 0 && units.length === 0;
}
