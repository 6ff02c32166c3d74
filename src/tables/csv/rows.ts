// Sorts the records below the header into rows of data and the rest, and accounts for every one.
import type { Bytes } from '../../workspace/file-bytes.js';
import { addExample, EXAMPLES } from './findings.js';
import type { Layout } from './layout.js';
import { readRecords, type RecordView, type TextPiece } from './records.js';
import { misfitOf, roleOf, swallowsRows } from './roles.js';
import { noRows, type Oddity, type RowTally } from './row-tally.js';
import { Source } from './source.js';

/** The lines that start in a range of bytes, after the unfinished record of the piece before. */
export interface Piece {
  start: number;
  end: number;
  carry: string;
  /** Only for refusals: the lines in a piece's tally count from 0. */
  firstLine: number;
}

export interface RowRules {
  omitTotals: boolean;
  maxRows?: number;
}

/** Visits the rows of data in one piece. Their cells are not trimmed, and may be too few or too many. */
export function readRows(
  bytes: Bytes,
  layout: Layout,
  piece: Piece,
  rules: RowRules,
  visit: (row: RecordView) => void,
): RowTally & { lines: number; rest: string } {
  const tally = noRows();
  let last: RecordView | undefined;
  const report = (oddity: Oddity, record: RecordView): void => {
    const finding = tally.oddities[oddity];
    if (finding.count++ >= EXAMPLES) return;
    addExample(
      finding,
      record.line,
      oddity === 'blank' ? '' : record.cells().slice(0, 40).join(layout.delimiter),
    );
  };
  const read = readRecords(pieceText(bytes, layout, piece), layout, (record) => {
    const role = roleOf(record, layout);
    const isRow = !role || role === 'balance' || (role === 'totals' && !rules.omitTotals);
    if (isRow && tally.rows === rules.maxRows) {
      tally.more = true;
      return false;
    }
    if (role) report(role, record);
    if (role === 'totals') tally.total = record.keep().cells;
    if (!isRow) return true;
    const misfit = misfitOf(record, layout);
    if (misfit) report(misfit, record);
    if (record.stray) report('stray', record);
    if (record.span > 1 && swallowsRows(record, layout)) report('swallowed', record);
    tally.rows++;
    last = record;
    visit(record);
    return true;
  });

  return { ...tally, ...read, lastRow: last?.keep() };
}

function pieceText(bytes: Bytes, layout: Layout, { start, end, carry, firstLine }: Piece): TextPiece {
  const source = new Source(bytes, layout.encoding);
  const from = start > layout.dataStart ? source.nextLine(start, firstLine) : start;
  const final = end >= layout.size;
  return {
    text: carry + source.text(from, final ? layout.size : source.nextLine(end, firstLine)),
    final,
    firstLine,
  };
}
