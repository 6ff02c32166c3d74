// Cuts text into records, each with its line number.
//
// csv-parse reads every record that has an escape, a line break in a cell or irregular quotes. In the others,
// each cell is a plain stretch of the text, so only its ends are noted, and no string is made until it is wanted.
// csv-parse alone reads under 20 MB a second on a thread, which is slower than a loop in Python.
import { parse } from 'csv-parse/sync';
import { MAX_COLUMNS, MAX_ROW_SIZE, rowTooLong, tooManyColumns } from './limits.js';
import { mendRecord } from './quoting.js';

export interface Dialect {
  delimiter: string;
  /** What stands before a quote inside quotes. */
  escape: '"' | '\\';
}

export interface CsvRecord {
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

/** A record whose cells, not trimmed, are stretches of `text`. Strings cut from it keep all of that text alive. */
export class RecordView {
  span = 1;
  stray = false;
  width = 0;

  /** Cell N runs from `ends[first + 2N]` to `ends[first + 2N + 1]`. */
  constructor(
    public text: string,
    public ends: number[],
    public first: number,
    readonly line: number,
  ) {}

  /** Empty beyond the last cell. */
  cell(column: number): string {
    const at = this.first + 2 * column;
    return column < this.width ? this.text.slice(this.ends[at], this.ends[at + 1]) : '';
  }

  cells(): string[] {
    return Array.from({ length: this.width }, (_, column) => this.cell(column));
  }

  /** A lasting copy, with trimmed cells. */
  keep(): CsvRecord {
    return {
      cells: this.cells().map((cell) => cell.trim()),
      line: this.line,
      span: this.span,
      stray: this.stray,
    };
  }

  setCells(cells: string[]): void {
    let at = 0;
    this.text = cells.join('');
    this.ends = [];
    for (const cell of cells) this.ends.push(at, (at += cell.length));
    this.first = 0;
    this.width = cells.length;
  }
}

/** Records for one call of csv-parse: enough to spread its set-up, few enough to die young. */
const BATCH = 250;
const [LF, QUOTE, BACKSLASH] = [10, 34, 92];

/**
 * Visits each record until `visit` returns false.
 * Gives the number of lines read, and the text of a record that the piece leaves unfinished.
 */
export function readRecords(
  piece: TextPiece,
  dialect: Dialect,
  visit: (record: RecordView) => boolean,
): { lines: number; rest: string } {
  const { firstLine } = piece;
  const text = piece.text === '' || piece.text.endsWith('\n') ? piece.text : `${piece.text}\n`;
  let at = 0;
  let line = 0;
  let unfinished = false;
  while (at < text.length && !unfinished) {
    const batch: RecordView[] = [];
    const ends: number[] = [];
    const involved: { record: RecordView; source: string }[] = [];
    for (let used = 0; at < text.length && batch.length < BATCH;) {
      const record = new RecordView(text, ends, used, line);
      let end = cutPlain(record, at, dialect);
      if (record.width > MAX_COLUMNS) throw tooManyColumns(firstLine + line);
      if (end < 0) {
        const mended = mendRecord(piece, at, line, dialect);
        unfinished = !mended;
        if (!mended) break;
        for (end = text.indexOf('\n', at); end < mended.end; end = text.indexOf('\n', end + 1)) record.span++;
        record.stray = mended.stray;
        involved.push({ record, source: mended.source });
      }
      if (end - at > MAX_ROW_SIZE) throw rowTooLong(firstLine + line);
      batch.push(record);
      used += 2 * record.width;
      line += record.span;
      at = end + 1;
    }
    if (involved.length > 0) {
      const { delimiter, escape } = dialect;
      const options = { delimiter, escape, record_delimiter: '\n', relax_column_count: true };
      const parsed = parse(involved.map(({ source }) => source).join('\n'), options);
      involved.forEach(({ record }, index) => record.setCells(parsed[index]));
    }
    if (!batch.every(visit)) return { lines: line, rest: '' };
  }
  if (text.length - at > MAX_ROW_SIZE) throw rowTooLong(firstLine + line);
  return { lines: line, rest: text.slice(at) };
}

/** Notes the cells of the line at `start` and gives its end, or gives -1 if some cell is no plain stretch. */
function cutPlain(record: RecordView, start: number, dialect: Dialect): number {
  const { text, ends, first } = record;
  const delimiter = dialect.delimiter.charCodeAt(0);
  const escape = dialect.escape === '"' ? QUOTE : BACKSLASH;
  for (let at = start, slot = first; slot - first <= 2 * MAX_COLUMNS; at++) {
    let code = text.charCodeAt(at);
    if (code === QUOTE) {
      ends[slot++] = at + 1;
      do code = text.charCodeAt(++at);
      while (code !== QUOTE && code !== LF && code !== escape);
      if (code !== QUOTE) return -1;
      ends[slot++] = at;
      code = text.charCodeAt(++at);
    } else {
      ends[slot++] = at;
      while (code !== delimiter && code !== LF && code !== QUOTE) code = text.charCodeAt(++at);
      ends[slot++] = at;
    }
    record.width = (slot - first) >> 1;
    if (code !== delimiter) return code === LF ? at : -1;
  }
  return -1;
}
