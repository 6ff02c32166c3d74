// Finds where a record with quotes ends, and mends what csv-parse would reject: padding around quotes, and
// quotes that open or close nothing. So a stray quote spoils one cell, and never the rows after it.
import { MAX_COLUMNS, tooManyColumns } from './limits.js';
import type { Dialect, TextPiece } from './records.js';

/** Finds the end of a record that holds a quote, and spells it in strict CSV. Undefined if it is unfinished. */
export function mendRecord(
  { text, final, firstLine }: TextPiece,
  start: number,
  line: number,
  { delimiter, escape }: Dialect,
): { end: number; source: string; stray: boolean } | undefined {
  const endsCell = (at: number): boolean => at >= text.length || text[at] === delimiter || text[at] === '\n';
  const skipPadding = (at: number): number => {
    while (!endsCell(at) && ' \t\u00a0\u3000\ufeff'.includes(text[at])) at++;
    return at;
  };
  let source = '';
  let copied = start;
  let stray = false;
  for (let at = start, cells = 1; cells <= MAX_COLUMNS; cells++) {
    let open = skipPadding(at);
    // Exports write ="007" to keep Excel from dropping the zeros.
    if (text[open] === '=' && delimiter !== '=' && text[open + 1] === '"') open++;
    const close = text[open] === '"' ? closingQuote(text, open, escape) : undefined;
    if (close === -1 && !final) return undefined;
    let end = close === undefined || close < 0 ? -1 : skipPadding(close + 1);
    let mended: string | undefined;
    if (close !== undefined && end >= 0 && endsCell(end)) {
      if (open > at || end > close + 1) mended = text.slice(open, close + 1);
    } else {
      let hasQuote = false;
      for (end = at; !endsCell(end); end++) hasQuote ||= text[end] === '"';
      if (hasQuote) {
        stray = true;
        mended = `"${text.slice(at, end).replace(escape === '"' ? /"/g : /["\\]/g, `${escape}$&`)}"`;
      }
    }
    if (mended !== undefined) {
      source += text.slice(copied, at) + mended;
      copied = end;
    }
    if (text[end] !== delimiter) return { end, source: source + text.slice(copied, end), stray };
    at = end + 1;
  }
  throw tooManyColumns(firstLine + line);
}

/** The first quote after `open` that is not escaped, or -1. */
function closingQuote(text: string, open: number, escape: Dialect['escape']): number {
  for (let at = text.indexOf('"', open + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    if (escape === '"') {
      if (text[at + 1] !== '"') return at;
      at++;
    } else {
      let backslashes = 0;
      while (text[at - 1 - backslashes] === '\\') backslashes++;
      if (backslashes % 2 === 0) return at;
    }
  }
  return -1;
}
