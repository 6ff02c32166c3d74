// Tallies one piece of a file. Pieces are tallied apart, on any thread, and merged in order.
import type { Bytes } from '../../workspace/file-bytes.js';
import { CodedColumn } from './coded-column.js';
import { tallyDetails, type PieceDetails } from './details.js';
import { summer, type PieceGroups } from './groups.js';
import type { Layout } from './layout.js';
import { tallyNumbers, type NumberTally } from './number-tally.js';
import type { Mark } from './numbers.js';
import type { RowTally } from './row-tally.js';
import { readRows, type Piece, type RowRules } from './rows.js';

/** What to tally. Columns are given by index. */
export interface Plan extends RowRules {
  /** The columns to read as numbers. */
  columns: number[];
  /** For every column of the file. */
  marks: Mark[];
  /** Whether to gather a profile's details on `columns`. */
  detailed: boolean;
  /** Sum each of `values`, which are among `columns`, by each of `keys`. */
  keys: number[];
  values: number[];
  /** A key with more groups than this is given up. */
  maxGroups: number;
}

export interface PieceRequest {
  layout: Layout;
  plan: Plan;
  piece: Piece;
  /** Columns that earlier pieces showed to have too many values to count each. */
  crowded: number[];
}

export interface PieceTally extends RowTally {
  lines: number;
  /** The text of a record that goes on in the next piece. */
  rest: string;
  numbers: Map<number, NumberTally>;
  details: Map<number, PieceDetails>;
  groups: Map<number, PieceGroups>;
}

export function tallyPiece(bytes: Bytes, { layout, plan, piece, crowded }: PieceRequest): PieceTally {
  const lines: number[] = [];
  const wanted = [...new Set([...plan.columns, ...plan.keys])];
  const coded: CodedColumn[] = [];
  for (const column of wanted) coded[column] = new CodedColumn(lines);
  const rows = readRows(bytes, layout, piece, plan, (row) => {
    lines.push(row.line);
    for (const column of wanted) coded[column].push(row, column);
  });

  const tally: PieceTally = { ...rows, numbers: new Map(), details: new Map(), groups: new Map() };
  const summers = new Map<number, ReturnType<typeof summer>>();
  const isCrowded = new Set(crowded);
  for (const column of plan.columns) {
    const { tally: counted, numbers } = tallyNumbers(coded[column], plan.marks[column]);
    tally.numbers.set(column, counted);
    if (plan.detailed) tally.details.set(column, tallyDetails(coded[column], numbers, isCrowded.has(column)));
    if (plan.values.includes(column)) summers.set(column, summer(coded[column], numbers));
  }
  for (const column of plan.keys) {
    const key = coded[column];
    if (key.texts.length > plan.maxGroups) continue;
    const sums = plan.values.map((value) => summers.get(value)!(key));
    tally.groups.set(column, { keys: key.texts, lines: key.firstLines, sums });
  }
  return tally;
}
