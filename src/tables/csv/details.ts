// What a profile knows about a column beyond its sum: kinds of cell, ranges, spread and common values.
import { canonical, isBoolean, isMarker } from './cells.js';
import type { CodedColumn } from './coded-column.js';
import { DATE_ORDERS, readDate, type DateOrder } from './dates.js';
import { add, compare, toNumber, ZERO, type Decimal } from './decimal.js';
import { mergeFinding, noFinding, type Finding } from './findings.js';
import type { Numbers } from './number-tally.js';
import { mergeSpreads, noSpread, spreadOf, type Spread } from './spread.js';
import { summarise, ValueCounts, type PieceValues } from './value-counts.js';

/** The dates that are real days under one order. */
interface DateRange {
  count: number;
  min: string;
  max: string;
}

interface Facts {
  markers: number;
  booleans: number;
  dates: Finding;
  /** Dates whose day depends on the order. */
  unsureDates: Finding;
  /** Cells that are neither dates nor missing. */
  notDates: Finding;
  dateRanges: Partial<Record<DateOrder, DateRange>>;
  min?: Decimal;
  max?: Decimal;
  squares: Decimal;
  spread: Spread;
}

export type PieceDetails = Facts & { values: PieceValues };
export type Details = Facts & { values: ValueCounts };

/** How many distinct values of each column are counted exactly. A wide table shares a million. */
function exactValues(columns: number): number {
  return Math.max(256, Math.min(100_000, Math.floor(1_000_000 / columns)));
}

function noFacts(): Facts {
  const findings = { dates: noFinding(), unsureDates: noFinding(), notDates: noFinding() };
  return { markers: 0, booleans: 0, ...findings, dateRanges: {}, squares: ZERO, spread: noSpread() };
}

export function noDetails(columns: number): Details {
  return { ...noFacts(), values: new ValueCounts(exactValues(columns)) };
}

/** `crowded` says that the column already has too many values to count each. */
export function tallyDetails(column: CodedColumn, numbers: Numbers, crowded: boolean): PieceDetails {
  const { texts, counts, firstLines } = column;
  const facts = { ...noFacts(), ...measureNumbers(column, numbers) };
  const kinds = texts.map((text, code) => {
    if (text === '') return 'missing';
    if (numbers.cells[code]) return 'other';
    if (isMarker(text)) {
      facts.markers += counts[code];
      return 'missing';
    }
    if (isBoolean(text)) facts.booleans += counts[code];
    const readings = readDate(text);
    if (!readings) return 'other';
    for (const order of DATE_ORDERS) {
      const day = readings[order];
      if (day) widen(facts, order, { count: counts[code], min: day, max: day });
    }
    return new Set(Object.values(readings).filter(Boolean)).size > 1 ? 'unsure' : 'date';
  });
  facts.dates = column.find((code) => kinds[code] === 'date' || kinds[code] === 'unsure');
  facts.unsureDates = column.find((code) => kinds[code] === 'unsure');
  facts.notDates = column.find((code) => kinds[code] === 'other');
  const values = texts
    .map((text, code) => ({ text: canonical(text), count: counts[code], line: firstLines[code] }))
    .filter(({ text }) => text !== '');
  return { ...facts, values: crowded ? summarise(values) : { values } };
}

function measureNumbers({ codes, counts }: CodedColumn, { cells, units, scale }: Numbers): Partial<Facts> {
  const first = cells.findIndex(Boolean);
  if (first < 0) return {};
  let [min, max, squares] = [units[first], units[first], 0n];
  const doubles = new Float64Array(cells.length);
  cells.forEach((cell, code) => {
    if (!cell) return;
    const value = units[code];
    if (value < min) min = value;
    if (value > max) max = value;
    squares += value * value * BigInt(counts[code]);
    doubles[code] = toNumber(cell);
  });
  const all = new Float64Array(codes.length);
  let size = 0;
  for (const code of codes) if (cells[code]) all[size++] = doubles[code];
  return {
    min: { units: min, scale },
    max: { units: max, scale },
    squares: { units: squares, scale: 2 * scale },
    spread: spreadOf(all.subarray(0, size)),
  };
}

function widen({ dateRanges }: Facts, order: DateOrder, { count, min, max }: DateRange): void {
  const range = (dateRanges[order] ??= { count: 0, min, max });
  range.count += count;
  if (min < range.min) range.min = min;
  if (max > range.max) range.max = max;
}

export function mergeDetails(total: Details, piece: PieceDetails, firstLine: number, columns: number): void {
  total.markers += piece.markers;
  total.booleans += piece.booleans;
  for (const finding of ['dates', 'unsureDates', 'notDates'] as const) {
    mergeFinding(total[finding], piece[finding], firstLine);
  }
  for (const order of DATE_ORDERS) if (piece.dateRanges[order]) widen(total, order, piece.dateRanges[order]);
  if (piece.min && (!total.min || compare(piece.min, total.min) < 0)) total.min = piece.min;
  if (piece.max && (!total.max || compare(piece.max, total.max) > 0)) total.max = piece.max;
  total.squares = add(total.squares, piece.squares);
  total.spread = mergeSpreads(total.spread, piece.spread, exactValues(columns));
  total.values.merge(piece.values, firstLine);
}
