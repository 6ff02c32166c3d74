// Tells rows of data from what else people put among them: blanks, repeated headers, notes and totals.
import type { Layout } from './layout.js';
import { readNumber } from './numbers.js';
import type { RecordView } from './records.js';
import type { Oddity } from './row-tally.js';

const TOTAL_WORDS =
  '(?:grand |sub[- ]?|sous-)?total[es]?|totaal|sum|summ?a|somme|(?:gesamt|zwischen|end)?summe|(?:ins)?gesamt|gesamtbetrag|razem|итого|всего|합계';
const TOTAL_HAN = '[合总總小共累]\\s*[计計]|汇总|总和';
const TOTAL = new RegExp(`^(?:${TOTAL_WORDS}|${TOTAL_HAN})\\s*[:：]?$`, 'i');
/** `Total sales`, `Books Total`, `本页合计`: a total only in a row that holds no other text. */
const TOTAL_PHRASE = new RegExp(`^(?:${TOTAL_WORDS})[ :]| total:?$|${TOTAL_HAN}`, 'i');
const BALANCE =
  /^(?:(?:opening|closing|beginning|ending) balance|balance (?:brought|carried) forward|(?:anfangs|end|schluss)saldo|(?:alter|neuer) kontostand|期[初末]余额)/i;
/** Lets nearly every row off with one test. */
const MAY_BE_LABEL =
  /tota|sum|somme|gesamt|razem|итого|всего|합계|[计計总]|balance|saldo|kontostand|余额|[:：]|---/i;
const COMMENT = /^(?:#|```|[-=*_]{3}|\p{Cc}+$)/u;
const FOOTNOTE =
  /^(?::?-{3}|(?:Source|Notes?|Quelle|(?:制表|填表|审核|复核|负责)人?|备?注|说明|(?:数据|资料)来源|导出时间)[:：])/;

/** Undefined for an ordinary row. */
export function roleOf(record: RecordView, { header, names }: Layout): Oddity | undefined {
  let column = 0;
  let cell = '';
  while (column < record.width && (cell = record.cell(column).trim()) === '') column++;
  if (cell === '') return 'blank';
  if (cell === header[column] && repeatsHeader(record.keep().cells, header)) return 'header';
  if (names.length === 1) return undefined;
  if (record.width === 1) {
    const isText = COMMENT.test(cell) || (names.length > 2 && /[\s:：]/.test(cell));
    return isText && !readNumber(cell, '.') ? 'note' : undefined;
  }
  // The label is the first cell that is not blank, a number or a date.
  while ((cell === '' || (cell[0] >= '0' && cell[0] <= '9')) && ++column < record.width) {
    cell = record.cell(column).trim();
  }
  return MAY_BE_LABEL.test(cell) ? labelledRole(cell, record.keep().cells.filter(Boolean)) : undefined;
}

function labelledRole(label: string, filled: string[]): Oddity | undefined {
  if (filled.every((cell) => FOOTNOTE.test(cell))) return 'note';
  if (BALANCE.test(label)) return 'balance';
  if (label.length > 60 || !(TOTAL.test(label) || TOTAL_PHRASE.test(label))) return undefined;
  const numbers = filled.filter((cell) => readNumber(cell, '.')).length;
  return numbers > 0 && (TOTAL.test(label) || numbers === filled.length - 1) ? 'totals' : undefined;
}

function repeatsHeader(cells: string[], header: string[]): boolean {
  const shared = cells.slice(0, header.length);
  return shared.length >= Math.min(2, header.length) && shared.every((cell, at) => cell === header[at]);
}

export function misfitOf(record: RecordView, { names, widths }: Layout): Oddity | undefined {
  if (record.width === names.length) return undefined;
  if (record.width < names.length) return 'short';
  for (let column = names.length; column < record.width; column++)
    if (record.cell(column).trim()) return 'long';
  return widths.includes(record.width) ? undefined : 'long';
}

/** Two stray quotes make a valid cell of the rows between them. Its lines then have a row's delimiters. */
export function swallowsRows(record: RecordView, { delimiter, names }: Layout): boolean {
  const spanning = record.cells().filter((cell) => cell.includes('\n') && !cell.includes('"'));
  return (
    names.length > 1 && spanning.join('').split(delimiter).length > (record.span - 1) * (names.length - 1)
  );
}
