// Scans a file until its reading is settled. One pass does it, unless late rows show another decimal mark
// than the first ones did, or a row of totals turns up.
import { compare, toNumber } from './decimal.js';
import type { Layout } from './layout.js';
import { chooseMark, votedMark } from './marks.js';
import { numberUnder, otherMark, readNumber } from './numbers.js';
import type { Plan } from './piece.js';
import { scanTable, type Runner, type Scan } from './scan.js';

/** A plan, less what the survey finds out. */
export type Brief = Omit<Plan, 'marks' | 'omitTotals'>;

/** With more rows than this labelled `Total`, it is a value like any other, and not worth a second pass. */
const MAX_TOTALS_ROWS = 10_000;

export async function surveyTable(layout: Layout, brief: Brief, runner: Runner): Promise<Scan> {
  const marks = layout.glimpses.map(({ mark }) => chooseMark(layout, mark));
  const scan = await scanWithMarks(layout, { ...brief, marks, omitTotals: false }, runner);
  const total = scan.total?.slice(0, layout.names.length);
  if (!total || scan.more || scan.oddities.totals.count > MAX_TOTALS_ROWS) return scan;
  // Any of the row's numbers can prove it, so that every question about the file gets the same verdict.
  const stated = total.flatMap((cell, column) => (readNumber(cell, '.') ? [column] : []));
  const columns = [...new Set([...brief.columns, ...stated])];
  const without = await scanWithMarks(layout, { ...scan.plan, columns, omitTotals: true }, runner);
  return stated.some((column) => addsUpTo(without, column, total[column])) ? without : scan;
}

async function scanWithMarks(layout: Layout, plan: Plan, runner: Runner): Promise<Scan> {
  const scan = await scanTable(layout, plan, runner);
  const marks = [...plan.marks];
  let misread = false;
  for (const [column, { votes, ambiguous }] of scan.numbers) {
    marks[column] = chooseMark(layout, votedMark(votes));
    const affected = ambiguous.count + votes[marks[column]] + votes[otherMark(marks[column])];
    misread ||= marks[column] !== plan.marks[column] && affected > 0;
  }
  return misread ? scanTable(layout, { ...plan, marks }, runner) : scan;
}

function addsUpTo({ numbers, plan }: Scan, column: number, cell: string): boolean {
  const stated = numberUnder(cell, plan.marks[column]);
  const { sum, count } = numbers.get(column)!;
  if (!stated || stated.units === 0n) return false;
  if (compare(stated, sum) === 0) return true;
  // A spreadsheet adds the values before it rounds them for export, so its total may be off by a few cents.
  const gap = Math.abs(toNumber(stated) - toNumber(sum));
  return sum.scale > 0 && gap <= Math.min(count / 2 / 10 ** sum.scale, Math.abs(toNumber(sum)) / 1000);
}
