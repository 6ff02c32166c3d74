// Sorts the records below the header into rows of data and the rest, and accounts for every one.
import { addExample } from './findings.js';
import type { Layout } from './layout.js';
import { readNumber } from './numbers.js';
import { readRecords, type CsvRecord, type TextPiece } from './records.js';
import { noRows, type Oddity, type RowTally } from './row-tally.js';
import { Source, type Bytes } from './source.js';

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

const TOTAL_WORDS =
  '(?:grand |sub[- ]?|sous-)?total[es]?|totaal|sum|summ?a|somme|(?:gesamt|zwischen|end)?summe|(?:ins)?gesamt|gesamtbetrag|razem|итого|всего|합계';
const TOTAL_HAN = '[合总總小共累]\\s*[计計]|汇总|总和';
const TOTAL = new RegExp(`^(?:${TOTAL_WORDS}|${TOTAL_HAN})\\s*[:：]?$`, 'i');
/** `Total sales`, `Books Total`, `本页合计`: a total only in a row that holds no other text. */
const TOTAL_PHRASE = new RegExp(`^(?:${TOTAL_WORDS})[ :]| total:?$|${TOTAL_HAN}`, 'i');
const BALANCE =
  /^(?:(?:opening|closing|beginning|ending) balance|balance (?:brought|carried) forward|(?:anfangs|end|schluss)saldo|(?:alter|neuer) kontostand|期[初末]余额)/i;
/** Lets nearly every cell off with one test. */
const MAY_BE_LABEL = /tota|sum|somme|gesamt|razem|итого|всего|합계|[计計总]|balance|saldo|kontostand|余额/i;
const NOTE_START = /^(?:#|```|[-=*_]{3}|\p{Cc}+$)/u;

/** Visits the rows of data in one piece. Their cells are not trimmed, and may be too few or too many. */
export function readRows(
  bytes: Bytes,
  layout: Layout,
  piece: Piece,
  rules: RowRules,
  visit: (row: CsvRecord) => void,
): RowTally & { lines: number; rest: string } {
  const tally = noRows();
  const report = (oddity: Oddity, record: CsvRecord): void => {
    const finding = tally.oddities[oddity];
    finding.count++;
    addExample(
      finding,
      record.line,
      oddity === 'blank' ? '' : record.cells.slice(0, 40).join(layout.delimiter),
    );
  };
  const read = readRecords(pieceText(bytes, layout, piece), layout, (record) => {
    const { cells } = record;
    const role = roleOf(cells, layout);
    const isRow = !role || role === 'balance' || (role === 'totals' && !rules.omitTotals);
    if (isRow && tally.rows === rules.maxRows) {
      tally.more = true;
      return false;
    }
    if (role) report(role, record);
    if (role === 'totals') tally.total = cells;
    if (!isRow) return true;
    const misfit = misfitOf(cells, layout);
    if (misfit) report(misfit, record);
    if (record.stray) report('stray', record);
    if (record.span > 1 && swallowsRows(record, layout)) report('swallowed', record);
    tally.rows++;
    tally.lastRow = record;
    visit(record);
    return true;
  });
  return { ...tally, ...read };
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

function roleOf(cells: string[], { header, names }: Layout): Oddity | undefined {
  let index = 0;
  let first = '';
  while (index < cells.length && (first = cells[index].trim()) === '') index++;
  if (first === '') return 'blank';
  if (first === header[index] && repeatsHeader(cells, header)) return 'header';
  if (cells.length === 1 && names.length > 1 && !readNumber(first, '.')) {
    if (NOTE_START.test(first) || (names.length > 2 && /[\s:：]/.test(first))) return 'note';
  }
  if (names.length === 1) return undefined;
  // A label stands first, or else in a row that leaves cells blank.
  const last = cells.includes('') ? cells.length - 1 : index;
  for (let at = index; at <= last; at++) {
    if (cells[at].length > 60 || !MAY_BE_LABEL.test(cells[at])) continue;
    const label = cells[at].trim();
    if (BALANCE.test(label)) return 'balance';
    const others = cells.map((cell) => cell.trim()).filter((cell) => cell !== '' && cell !== label);
    const numbers = others.filter((cell) => readNumber(cell, '.')).length;
    if (numbers > 0 && (TOTAL.test(label) || (numbers === others.length && TOTAL_PHRASE.test(label))))
      return 'totals';
  }
  return undefined;
}

function repeatsHeader(cells: string[], header: string[]): boolean {
  const shared = cells.slice(0, header.length);
  return (
    shared.length >= Math.min(2, header.length) && shared.every((cell, at) => cell.trim() === header[at])
  );
}

function misfitOf(cells: string[], { names, widths }: Layout): Oddity | undefined {
  if (cells.length === names.length) return undefined;
  if (cells.length < names.length) return 'short';
  const onlySeparators =
    widths.includes(cells.length) && cells.slice(names.length).every((cell) => !cell.trim());
  return onlySeparators ? undefined : 'long';
}

/** Two stray quotes make a valid cell of the rows between them. Its lines then have a row's delimiters. */
function swallowsRows({ cells, span }: CsvRecord, { delimiter, names }: Layout): boolean {
  const hidden = cells.reduce(
    (sum, cell) => sum + (cell.includes('\n') ? cell.split(delimiter).length - 1 : 0),
    0,
  );
  return names.length > 1 && hidden >= (span - 1) * (names.length - 1);
}
