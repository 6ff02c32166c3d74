// The reasons to doubt an answer, as sentences that say where to look and what to pass.
import { counted } from '../../text/amounts.js';
import { clip } from '../../text/clip.js';
import { folded } from './cells.js';
import { add, compare } from './decimal.js';
import { EXAMPLES, places } from './findings.js';
import { markDoubt } from './marks.js';
import { numberUnder, otherMark, unitsDiffer } from './numbers.js';
import { rowWarnings } from './row-tally.js';
import type { Scan } from './scan.js';

export function aboutColumn({ layout }: Scan, column: number, message: string): string {
  return `Column "${clip(layout.names[column], 80)}": ${message}`;
}

export function tableWarnings(scan: Scan): string[] {
  const { layout, plan } = scan;
  const empty = scan.rows === 0 ? ['The file has a header and no rows.'] : [];
  return [...layout.warnings, ...rowWarnings(scan, layout.names.length, plan.omitTotals), ...empty];
}

/** For a column that is summed. */
export function numberWarnings(scan: Scan, column: number): string[] {
  const tally = scan.numbers.get(column)!;
  const { unparsed, votes, units, percents } = tally;
  const mark = scan.plan.marks[column];
  const foreign = votes[otherMark(mark)];
  const messages = [
    scan.rows > 0 && tally.blank === scan.rows && 'every cell is blank, so the sums of 0 mean nothing.',
    unparsed.count > 0 &&
      `${counted(unparsed.count, 'unparsed value')} left out of sums, as missing or not a number (${places(unparsed)}).`,
    foreign > 0 &&
      `${foreign} of those would be read with \`decimal\`: "${otherMark(mark)}", but the column was read with "${mark}".`,
    markDoubt(scan.layout, tally)?.message,
    unitsDiffer(units) && `values in different units (${units.join(', ')}) were added as they are.`,
    percents.count > 0 &&
      percents.count < tally.count &&
      `only some values have a percent sign (${places(percents)}). 12% was added as 12, not as 0.12.`,
    endsInOwnSum(scan, column) &&
      `the value on line ${scan.lastRow?.line} equals the sum of all above it. If that is a row of totals, the sum is doubled.`,
  ];
  return messages.flatMap((message) => (message ? [aboutColumn(scan, column, message)] : []));
}

/** Catches a row of totals that has no label, or one in a language that is not known here. */
function endsInOwnSum({ lastRow, numbers, plan, more, layout }: Scan, column: number): boolean {
  const { sum, count } = numbers.get(column)!;
  const cells = layout.names.map((_, at) => lastRow?.cells[at] ?? '');
  const last = numberUnder(cells[column], plan.marks[column]);
  // In a few small numbers, such as 1, 2, 3, it happens by chance.
  const telling = count > 4 || (count > 2 && (cells.includes('') || (last?.units ?? 0n) >= 100n));
  return !more && telling && !!last && last.units !== 0n && compare(add(last, last), sum) === 0;
}

/** Reports texts that differ only by case, width, spacing or a full stop. `lines` has the first line of each. */
export function lookalikeWarnings(scan: Scan, column: number, texts: string[], lines: number[]): string[] {
  const firstOf = new Map<string, number>();
  const show = (index: number): string => `${JSON.stringify(clip(texts[index], 40))} (line ${lines[index]})`;
  const pairs: string[] = [];
  let count = 0;
  texts.forEach((text, index) => {
    const key = folded(text).replace(/[.。]$/, '');
    const first = firstOf.get(key);
    if (first === undefined) firstOf.set(key, index);
    else if (count++ < EXAMPLES) pairs.push(`${show(first)} and ${show(index)}`);
  });
  const message = `${counted(count, 'value')} kept apart from another that differs only by case, width, spacing or a full stop: ${pairs.join('; ')}.`;
  return count > 0 ? [aboutColumn(scan, column, message)] : [];
}
