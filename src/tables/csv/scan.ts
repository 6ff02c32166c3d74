// One pass over a file: hands out its pieces, and merges their tallies in order.
//
// A piece is started on the guess that its first line starts a record. When the piece before it ends inside
// quotes, the guess was wrong, and it is tallied again with that unfinished record in front.
import type { Progress } from '../../base/call.js';
import { mergeDetails, noDetails, type Details } from './details.js';
import { mergeFinding } from './findings.js';
import { Groups } from './groups.js';
import type { Layout } from './layout.js';
import { MAX_GROUP_KEY_CHARS } from './limits.js';
import { mergeNumbers, noNumbers, type NumberTally } from './number-tally.js';
import type { PieceRequest, PieceTally, Plan } from './piece.js';
import { noRows, ODDITIES, type RowTally } from './row-tally.js';

/** Measured: a group sum takes a quarter longer in pieces of 2 MB, whose garbage outlives the young heap. */
export const PIECE_BYTES = 512 * 1024;
/** Each column has a cost for each piece, so a wide table takes larger ones. */
const PIECE_BYTES_A_COLUMN = 1024;

/** Where pieces are tallied. */
export interface Runner {
  tally(request: PieceRequest): Promise<PieceTally>;
  /** How many pieces to have under way at once. */
  ahead: number;
  /** Chosen by the table's width unless given. */
  pieceBytes?: number;
  onProgress?: (progress: Progress) => void;
}

export interface Scan extends RowTally {
  layout: Layout;
  plan: Plan;
  numbers: Map<number, NumberTally>;
  details: Map<number, Details>;
  /** By key column. A key that had too many groups is absent. */
  groups: Map<number, Groups>;
}

export async function scanTable(layout: Layout, plan: Plan, runner: Runner): Promise<Scan> {
  const scan = emptyScan(layout, plan);
  const { pieceBytes = Math.max(PIECE_BYTES, PIECE_BYTES_A_COLUMN * layout.names.length) } = runner;
  const ahead = plan.maxRows === undefined ? runner.ahead : 1;
  let firstLine = layout.dataLine;
  let carry = '';
  const tally = (start: number, before: string): Promise<PieceTally> =>
    runner.tally({
      layout,
      plan: { ...plan, keys: [...scan.groups.keys()], maxRows: plan.maxRows && plan.maxRows - scan.rows },
      piece: { start, end: start + pieceBytes, carry: before, firstLine },
      crowded: [...scan.details].flatMap(([column, { values }]) => (values.exact ? [] : [column])),
    });

  const guesses: Promise<PieceTally | undefined>[] = [];
  let next = layout.dataStart;
  for (let start = next; start < layout.size && !scan.more; start += pieceBytes) {
    for (; ahead > 1 && guesses.length < ahead && next < layout.size; next += pieceBytes) {
      // A guess that fails is repeated below, where a real fault comes back with its true line number.
      guesses.push(tally(next, '').catch(() => undefined));
    }
    const guess = guesses.shift();
    const piece = (carry === '' ? await guess : undefined) ?? (await tally(start, carry));
    merge(scan, piece, firstLine);
    firstLine += piece.lines;
    carry = piece.rest;
    runner.onProgress?.({ done: Math.min(start + pieceBytes, layout.size), total: layout.size });
    // A plain group sum has nothing left to learn once its key is given up.
    if (!plan.detailed && scan.groups.size === 0) break;
  }
  return scan;
}

function emptyScan(layout: Layout, plan: Plan): Scan {
  const { columns, keys, values } = plan;
  return {
    ...noRows(),
    layout,
    plan,
    numbers: new Map(columns.map((column) => [column, noNumbers()])),
    details: new Map(plan.detailed ? columns.map((column) => [column, noDetails(columns.length)]) : []),
    groups: new Map(keys.map((key) => [key, new Groups(values.length)])),
  };
}

function merge(scan: Scan, piece: PieceTally, firstLine: number): void {
  scan.rows += piece.rows;
  scan.more = piece.more;
  scan.total = piece.total ?? scan.total;
  if (piece.lastRow) scan.lastRow = { ...piece.lastRow, line: firstLine + piece.lastRow.line };
  for (const oddity of ODDITIES) mergeFinding(scan.oddities[oddity], piece.oddities[oddity], firstLine);
  for (const [column, numbers] of piece.numbers) mergeNumbers(scan.numbers.get(column)!, numbers, firstLine);
  for (const [column, details] of piece.details) {
    mergeDetails(scan.details.get(column)!, details, firstLine, scan.details.size);
  }
  for (const [key, groups] of scan.groups) {
    const found = piece.groups.get(key);
    if (found) groups.merge(found, firstLine);
    if (!found || groups.keys.length > scan.plan.maxGroups || groups.keyChars > MAX_GROUP_KEY_CHARS) {
      scan.groups.delete(key);
    }
  }
}
