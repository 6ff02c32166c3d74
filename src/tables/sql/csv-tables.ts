// Loads CSV files into a temporary database, reading each as its profile did.
import Database from 'better-sqlite3';
import type { Progress } from '../../base/call.js';
import { DowserError } from '../../base/errors.js';
import { canonical, isMarker } from '../csv/cells.js';
import type { ColumnProfile } from '../csv/column-profile.js';
import { readDate } from '../csv/dates.js';
import { format, lostDigits, toNumber } from '../csv/decimal.js';
import { listNames, uniqueNames } from '../csv/names.js';
import { readNumber, otherMark } from '../csv/numbers.js';
import type { RecordView } from '../csv/records.js';
import { readRows } from '../csv/rows.js';
import { PIECE_BYTES } from '../csv/scan.js';
import { withFileBytes } from '../../workspace/file-bytes.js';
import { addExactSums, isInt64 } from './exact-sums.js';
import type { CsvTable } from './protocol.js';
import { compile, quoteName } from './statement.js';

/** SQLITE_MAX_COLUMN. */
const MAX_SQL_COLUMNS = 2000;

interface SqlColumn {
  type: 'INTEGER' | 'REAL' | 'TEXT';
  /** Takes a trimmed cell that is not blank. */
  value(text: string): string | number | bigint | null;
}

export async function openCsvTables(
  tables: CsvTable[],
  sql: string,
  warnings: Set<string>,
  report: (progress: Progress) => Promise<void>,
): Promise<Database.Database> {
  // With no name, SQLite spills to a file that the system removes however the process ends.
  const db = new Database('');
  db.unsafeMode().pragma('journal_mode = OFF');
  db.unsafeMode(false);
  addExactSums(db, warnings);
  const inserters = tables.map((table) =>
    createTable(db, table, (message) => warnings.add(`${table.name}: ${message}`)),
  );
  // A mistake in the statement should not wait for the load.
  compile(db, sql);
  const total = tables.reduce((sum, { profile }) => sum + profile.layout.size, 0);
  let done = 0;
  db.exec('BEGIN');
  for (const [index, { absolute, profile }] of tables.entries()) {
    const { layout } = profile;
    let carry = '';
    for (let start = layout.dataStart; start < layout.size; start += PIECE_BYTES) {
      const piece = { start, end: start + PIECE_BYTES, carry, firstLine: layout.dataLine };
      carry = withFileBytes(absolute, layout.size, (bytes) =>
        readRows(bytes, layout, piece, profile, inserters[index]),
      ).rest;
      await report({ done: done + Math.min(piece.end, layout.size), total, message: 'Loading tables' });
    }
    done += layout.size;
  }
  return db.exec('COMMIT');
}

/** Gives the function that inserts a row. */
function createTable(
  db: Database.Database,
  { name, profile }: CsvTable,
  warn: (message: string) => void,
): (row: RecordView) => void {
  if (profile.columns.length > MAX_SQL_COLUMNS) {
    throw new DowserError(
      'limit',
      `${name} is over SQLite's limit of ${MAX_SQL_COLUMNS} columns. csv_profile and csv_group_sum can read it.`,
    );
  }
  const names = uniqueNames(profile.layout.names, (column) => column.toLowerCase());
  const renamed = names.filter((column, index) => column !== profile.layout.names[index]);
  if (renamed.length > 0) warn(`SQL ignores case in names, so some became ${listNames(renamed)}.`);
  const columns = profile.columns.map((column) => sqlColumn(column, warn));
  const definitions = columns.map(({ type }, index) => `${quoteName(names[index])} ${type}`);
  db.exec(`CREATE TABLE ${quoteName(name)} (${definitions.join(', ')})`);
  const insert = db.prepare(`INSERT INTO ${quoteName(name)} VALUES (${columns.map(() => '?').join(', ')})`);
  return (row) => {
    insert.run(
      columns.map((column, index) => {
        const text = row.cell(index).trim();
        return text ? column.value(text) : null;
      }),
    );
  };
}

function sqlColumn({ name, reading, numeric }: ColumnProfile, warn: (message: string) => void): SqlColumn {
  const said = new Set<string>();
  const note = (message: string): void => {
    if (!said.has(message)) warn(`Column "${name}": ${message}`);
    said.add(message);
  };
  if (reading.as === 'text') return { type: 'TEXT', value: canonical };
  if (reading.as === 'boolean') {
    return { type: 'TEXT', value: (text) => (isMarker(text) ? null : text.toLowerCase()) };
  }
  if (reading.as === 'date') {
    let [lastText, lastDay] = ['', ''];
    const value = (text: string): string | null => {
      if (text === lastText) return lastDay;
      const day = readDate(text)?.[reading.order];
      if (!day) return isMarker(text) ? null : canonical(text);
      if (day !== text)
        note('dates are given as 2024-01-31 or 2024-01-31 09:30:00, not as the file spells them.');
      [lastText, lastDay] = [text, day];
      return day;
    };
    return { type: 'TEXT', value };
  }
  const fitsInteger = [numeric?.min_exact ?? numeric?.min, numeric?.max_exact ?? numeric?.max].every(
    (bound) => reading.whole && isInt64(BigInt(bound ?? 0)),
  );
  const type = !reading.whole ? 'REAL' : fitsInteger ? 'INTEGER' : 'TEXT';
  if (type === 'TEXT') note('integers beyond 64 bits are text, to keep their digits.');
  return {
    type,
    value(text) {
      const number = readNumber(text, reading.mark);
      // As text, `1.5` in a column of decimal commas would be converted after all.
      if (number ? number.fits === otherMark(reading.mark) : isMarker(text)) return null;
      if (!number) {
        note(
          "unparsed values stay text, which sorts above all numbers. Leave them out with typeof(x) <> 'text'.",
        );
        return canonical(text);
      }
      if (type !== 'REAL') return type === 'INTEGER' ? number.units : format(number);
      if (text.length > 15 && lostDigits(number))
        note('values with more digits than a REAL holds were rounded.');
      return toNumber(number);
    },
  };
}
