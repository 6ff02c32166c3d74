// Reads the start of a file to learn how the rest is to be read.
import type { Bytes } from '../../workspace/file-bytes.js';
import { DowserError } from '../../base/errors.js';
import { counted } from '../../text/amounts.js';
import { clip } from '../../text/clip.js';
import type { DateOrder } from './dates.js';
import { parseDelimiter, sniffDialect } from './dialect.js';
import { places } from './findings.js';
import { describeBody, findHeader, isBlank, isUnitsRow } from './header.js';
import { votedMark } from './marks.js';
import { listNames, nameOf, uniqueNames } from './names.js';
import { readNumber, type Mark } from './numbers.js';
import type { CsvRecord, Dialect } from './records.js';
import { chooseEncoding, Source } from './source.js';

/** What a caller may say when the file alone is ambiguous. */
export interface ReadOptions {
  encoding?: string;
  delimiter?: string;
  decimal?: Mark;
  /** A line number from 1; 0 for none. */
  headerRow?: number;
  dateOrder?: DateOrder;
}

/** What the first rows suggest about a column. It plans the work; all rows decide the answers. */
interface Glimpse {
  mark?: Mark;
  numeric: boolean;
  distinct: number;
}

export interface Layout extends Dialect {
  options: ReadOptions;
  encoding: string;
  size: number;
  names: string[];
  /** The header's own cells; none if there is no header. */
  header: string[];
  /** 0 for none. */
  headerLine: number;
  /** The numbers of cells that trailing separators give a regular row. */
  widths: number[];
  /** The byte offset and the line number at which the data starts. */
  dataStart: number;
  dataLine: number;
  glimpses: Glimpse[];
  /** The mark that the file's columns of numbers agree on, if any shows one. */
  fileMark?: Mark;
  warnings: string[];
}

const HEAD_BYTES = 512 * 1024;
const SEP_LINE = /^"?sep=(.)"?[,;\t ]*(?:\n|$)/i;

export function readLayout(bytes: Bytes, options: ReadOptions): Layout {
  const { encoding, start } = chooseEncoding(bytes, options.encoding);
  const source = new Source(bytes, encoding);
  const lineStart = (line: number): number => {
    let offset = start;
    for (let at = 1; at < line && offset < bytes.size; at++) offset = source.nextLine(offset, at);
    return offset;
  };
  const sepLine = SEP_LINE.exec(source.text(start, lineStart(2)));
  const firstLine = options.headerRow || (sepLine ? 2 : 1);
  const headStart = lineStart(firstLine);
  const headEnd = source.nextLine(headStart + HEAD_BYTES, firstLine);
  const head = { text: source.text(headStart, headEnd), final: headEnd >= bytes.size, firstLine };
  const given = options.delimiter ?? sepLine?.[1];
  const delimiter = given === undefined ? undefined : parseDelimiter(given);
  const { dialect, records } = sniffDialect(head, delimiter, Boolean(options.headerRow));
  for (const record of records) record.line += firstLine;
  if (options.headerRow ? !records[0] || isBlank(records[0]) : records.every(isBlank)) throw noTable(options);

  const body = describeBody(records);
  const { index, named } =
    options.headerRow === undefined ? findHeader(records, body) : { index: 0, named: options.headerRow > 0 };
  const header = named ? records[index] : undefined;
  let rows = records.slice(named ? index + 1 : index);
  const units = header && rows.length > 1 && isUnitsRow(rows[0], body) ? rows[0] : undefined;
  if (units) rows = rows.slice(1);
  const lastSkipped = units ?? header;
  const dataLine = lastSkipped ? lastSkipped.line + lastSkipped.span : records[index].line;

  const { width, widths } = measure(header, rows, body.width);
  const spelled = Array.from({ length: width }, (_, column) => nameOf(header?.cells[column], column));
  const names = uniqueNames(spelled);
  const glimpses = names.map((_, column) => glimpse(rows, column));
  const marks = new Set(glimpses.flatMap(({ numeric, mark }) => (numeric && mark ? [mark] : [])));

  const warnings = describeStart({ above: records.slice(0, index), header, units, dataLine }, options);
  const renamed = names.filter((name, column) => name !== spelled[column] || !header?.cells[column]);
  if (header && renamed.length > 0) {
    warnings.push(`Blank or repeated names on line ${header.line} became ${clip(listNames(renamed), 300)}.`);
  }
  if (header && width > header.cells.length) {
    warnings.push(
      `The header on line ${header.line} has ${counted(header.cells.length, 'cell')} but the rows have ${width}, ` +
        'so names may stand over the wrong columns. Look for row names or unquoted delimiters in numbers, ' +
        'or pass `delimiter` or `header_row`.',
    );
  }
  return {
    ...dialect,
    options,
    encoding,
    size: bytes.size,
    names,
    header: header?.cells.slice(0, width) ?? [],
    headerLine: header?.line ?? 0,
    widths,
    dataStart: lineStart(dataLine),
    dataLine,
    glimpses,
    fileMark: marks.size === 1 ? [...marks][0] : undefined,
    warnings,
  };
}

function noTable({ headerRow }: ReadOptions): DowserError {
  return new DowserError(
    'invalid_input',
    headerRow
      ? `\`header_row\` is ${headerRow}, but that line is blank or past the end. Give the header's line number.`
      : 'The file is empty or starts with no readable row. Check the export that made it.',
  );
}

/** The number of columns, and the numbers of cells that are regular. Unnamed last columns count if they are used. */
function measure(
  header: CsvRecord | undefined,
  rows: CsvRecord[],
  usual: number,
): { width: number; widths: number[] } {
  if (!header) return { width: usual, widths: [] };
  const regular = rows.filter(({ cells }) => cells.length === usual).length;
  const widths = [header.cells.length, ...(regular * 2 > rows.length ? [usual] : [])];
  // A lone row that is too long is ragged, and no sign of a column.
  const telling = rows.filter(({ cells }) => widths.slice(0, regular > 1 ? 2 : 1).includes(cells.length));
  const width = Math.max(...[header, ...telling].map(({ cells }) => cells.findLastIndex(Boolean) + 1));
  return { width, widths };
}

function glimpse(rows: CsvRecord[], column: number): Glimpse {
  const values = new Set(rows.map(({ cells }) => cells[column]).filter(Boolean));
  const votes = { '.': 0, ',': 0, any: 0, both: 0, text: 0 };
  for (const value of values) votes[readNumber(value, '.')?.fits ?? 'text']++;
  return { mark: votedMark(votes), numeric: votes.text * 2 <= values.size, distinct: values.size };
}

/** Says which lines at the top were not read as data. */
function describeStart(
  start: { above: CsvRecord[]; header?: CsvRecord; units?: CsvRecord; dataLine: number },
  options: ReadOptions,
): string[] {
  const { above, header, units, dataLine } = start;
  const quote = (records: CsvRecord[]): string =>
    places({
      count: records.length,
      examples: records
        .slice(0, 3)
        .map(({ line, cells }) => ({ line, text: clip(cells.filter(Boolean).join(' '), 40) })),
    });
  const warnings: string[] = [];
  const tableLine = header?.line ?? dataLine;
  if (above.length > 0) {
    warnings.push(
      `Skipped ${counted(tableLine - 1, 'line')} above the table, which starts on line ${tableLine} ` +
        `(${quote(above)}). Pass \`header_row\` if the header is elsewhere.`,
    );
  }
  if (units) warnings.push(`Skipped 1 row of units below the header (${quote([units])}).`);
  if (header?.stray) warnings.push(`The header on line ${header.line} has a stray quote, kept as text.`);
  if (options.headerRow !== undefined) return warnings;
  if (!header) {
    warnings.push(
      `Line ${dataLine} looks like data, so there is no header and the columns are column_1, column_2 and so on. ` +
        `Pass \`header_row\`: ${dataLine} if it is the header.`,
    );
  } else if (header.cells.some((cell) => readNumber(cell, '.'))) {
    warnings.push(
      `Line ${header.line} was read as the header but holds numbers. Pass \`header_row\`: 0 if it is data.`,
    );
  }
  return warnings;
}
