// Cuts text into records, each with its line number.
//
// csv-parse reads the records that hold a quote. A line without one is only split, which is several times
// as fast. Quoting that csv-parse would reject is mended first, so that a stray quote costs no other row.
import { parse } from 'csv-parse/sync';
import { MAX_COLUMNS, MAX_ROW_SIZE, rowTooLong, tooManyColumns } from './limits.js';

export interface Dialect {
  delimiter: string;
  /** What stands before a quote inside quotes. */
  escape: '"' | '\\';
}

export interface CsvRecord {
  /** Not trimmed. */
  cells: string[];
  /** Counted from 0 at the start of the text. */
  line: number;
  /** How many lines it covers. */
  span: number;
  /** Whether it holds a quote that opens or closes nothing, which was kept as text. */
  stray: boolean;
}

export interface TextPiece {
  /** Whole lines, with LF as the only line end. */
  text: string;
  /** Whether the file ends here. If not, a quote may be closed in the next piece. */
  final: boolean;
  /** The number of its first line in the file, for refusals. */
  firstLine: number;
}

/** Records for one call of csv-parse: enough to spread its set-up, few enough to die young. */
const BATCH = 500;

/**
 * Visits each record until `visit` returns false.
 * Gives the number of lines read, and the text of a record that the piece leaves unfinished.
 */
export function readRecords(
  piece: TextPiece,
  dialect: Dialect,
  visit: (record: CsvRecord) => boolean,
): { lines: number; rest: string } {
  const { text, firstLine } = piece;
  let at = 0;
  let line = 0;
  let nextQuote = text.indexOf('"');
  let unfinished = false;
  while (at < text.length && !unfinished) {
    const batch: CsvRecord[] = [];
    const quoted: CsvRecord[] = [];
    const sources: string[] = [];
    while (at < text.length && batch.length < BATCH) {
      let end = lineEnd(text, at);
      const record: CsvRecord = { cells: [], line, span: 1, stray: false };
      if (nextQuote < 0 || nextQuote > end) {
        record.cells = text.slice(at, end).split(dialect.delimiter, MAX_COLUMNS + 1);
        if (record.cells.length > MAX_COLUMNS) throw tooManyColumns(firstLine + line);
      } else {
        const found = measureQuoted(piece, at, line, dialect);
        unfinished = !found;
        if (!found) break;
        for (; end < found.end; end = lineEnd(text, end + 1)) record.span++;
        record.stray = found.stray;
        quoted.push(record);
        sources.push(found.source);
        nextQuote = text.indexOf('"', end);
      }
      if (end - at > MAX_ROW_SIZE) throw rowTooLong(firstLine + line);
      batch.push(record);
      line += record.span;
      at = end + 1;
    }
    if (quoted.length > 0) {
      const { delimiter, escape } = dialect;
      const options = { delimiter, escape, record_delimiter: '\n', relax_column_count: true };
      parse(sources.join('\n'), options).forEach((cells, index) => (quoted[index].cells = cells));
    }
    if (!batch.every(visit)) return { lines: line, rest: '' };
  }
  if (text.length - at > MAX_ROW_SIZE) throw rowTooLong(firstLine + line);
  return { lines: line, rest: text.slice(at) };
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

/** Finds the end of a record that holds a quote, and spells it in strict CSV. Undefined if it is unfinished. */
function measureQuoted(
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
