// Scans a table until its reading is settled. One pass does it, unless late rows show another decimal mark
// than the first ones did, or the table may hold totals.
import { add, compare } from './decimal.js';
import type { Layout } from './layout.js';
import { chooseMark, votedMark } from './marks.js';
import { numberUnder, otherMark } from './numbers.js';
import type { Plan } from './partition.js';
import { MAX_CANDIDATES, scanTable, type Runner, type Scan } from './scan.js';
import { findTotals, type Totals } from './totals.js';

/** A plan, less what the survey finds out. */
export type Brief = Omit<Plan, 'marks' | 'omitted'>;

/** In a table up to this size, every row is always tried as a total. A larger one must give cause. */
const SMALL = { rows: 20_000, cells: 200_000 };
/** With cause, every row is tried up to this size, and beyond it the unusual ones. */
const MAX_CELLS_TRIED = 1_000_000;
/** Subtotals that recur show among so many first rows. */
const PROBED_ROWS = 300;
const MAX_COLUMNS_TRIED = 100;

export async function surveyTable(layout: Layout, brief: Brief, runner: Runner): Promise<Scan> {
  const marks = layout.glimpses.map(({ mark }) => chooseMark(layout, mark));
  const scan = await scanWithMarks(layout, { ...brief, marks, omitted: [] }, runner);
  const totals = await searchTotals(scan, runner);
  if (!totals) return scan;
  const omitted = totals.proved.map(({ line }) => line);
  const plan = { ...scan.plan, omitted };
  return {
    ...(omitted.length > 0 ? await scanWithMarks(layout, plan, runner, scan.firstLines) : scan),
    totals,
  };
}

async function scanWithMarks(
  layout: Layout,
  plan: Plan,
  runner: Runner,
  firstLines?: number[],
): Promise<Scan> {
  const scan = await scanTable(layout, plan, runner, firstLines);
  const marks = [...plan.marks];
  let misread = false;
  for (const [column, { votes, ambiguous }] of scan.numbers) {
    marks[column] = chooseMark(layout, votedMark(votes));
    const affected = ambiguous.count + votes[marks[column]] + votes[otherMark(marks[column])];
    misread ||= marks[column] !== plan.marks[column] && affected > 0;
  }
  return misread ? scanTable(layout, { ...plan, marks }, runner, firstLines) : scan;
}

/** Every column of numbers takes part, so that each question about the file gets the same verdict. */
async function searchTotals(scan: Scan, runner: Runner): Promise<Totals | undefined> {
  const { layout, rows } = scan;
  const values = layout.glimpses
    .flatMap(({ numeric, distinct }, column) => (numeric && distinct > 0 ? [column] : []))
    .slice(0, MAX_COLUMNS_TRIED);
  const gaveUp = !scan.plan.detailed && scan.groups.size === 0;
  if (layout.verbatim || scan.more || gaveUp || values.length === 0 || rows < 2) return undefined;
  const search = async (
    candidates: Plan['candidates'],
    maxRows?: number,
    through = runner,
  ): Promise<Totals | undefined> => {
    const plan = { ...scan.plan, columns: values, values, keys: [], detailed: false, candidates, maxRows };
    const found = await scanTable(layout, plan, through);
    const decimals = values.map((column) => found.numbers.get(column)!.sum.scale);
    return found.candidates.length > MAX_CANDIDATES ? undefined : findTotals(found.candidates, decimals);
  };
  const cells = rows * layout.names.length;
  if (rows <= SMALL.rows && cells <= SMALL.cells) return search('all');
  const probed = await search('all', PROBED_ROWS, {
    ...runner,
    partitionBytes: 2 ** 16,
    onProgress: undefined,
  });
  if (!probed?.proved.length && !mayHoldTotals(scan)) return undefined;
  const totals = await search(rows <= MAX_CANDIDATES && cells <= MAX_CELLS_TRIED ? 'all' : 'unusual');
  const proved = new Set(totals?.proved.map(({ line }) => line));
  // Subtotals that look like any other row cannot all be found in so large a table.
  const missed = probed?.proved.filter(({ line, label }) => !proved.has(line) && label !== 'total') ?? [];
  return { proved: totals?.proved ?? [], doubtful: missed.length > 0 ? missed : (totals?.doubtful ?? []) };
}

function mayHoldTotals({ oddities, lastRow, numbers, plan }: Scan): boolean {
  const isTelling = (column: number): boolean => {
    const { sum, largest, magnitude } = numbers.get(column)!;
    const last = numberUnder(lastRow?.cells[column] ?? '', plan.marks[column]);
    return largest > 0 && (largest * 8 > magnitude || (!!last && compare(add(last, last), sum) === 0));
  };
  return oddities.totals.count > 0 || lastRow?.unusual === true || plan.columns.some(isTelling);
}
