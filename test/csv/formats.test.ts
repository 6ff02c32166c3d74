// Workbooks, gzip and JSON Lines, through a real server.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Dowser, until, type Server } from '../support/server.js';
import { repeat } from './support.js';

/** Strings are text, numbers are numbers, `[serial]` is a date, `#…` an error and `=` a formula with no value. */
function workbook(sheets: Record<string, unknown[][]>) {
  const cell = (value: unknown, place: string) =>
    /^[=#]/.test(String(value))
      ? `<c r="${place}"${value === '=' ? '><f>A1</f><v/>' : ` t="e"><v>${value}</v>`}</c>`
      : typeof value === 'string'
        ? `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`
        : `<c r="${place}"${Array.isArray(value) ? ' s="1"' : ''}><v>${value}</v></c>`;
  const row = (cells: unknown[], at: number) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, `${'ABCDE'[column]}${at + 1}`)).join('')}</row>`;
  const names = Object.keys(sheets);
  const office = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${office}"><sheets>${names.map((name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="r${n}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, n) => `<Relationship Id="r${n}" Type="${office}/worksheet" Target="worksheets/${n}.xml"/>`).join('')}</Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, n) => [
        `xl/worksheets/${n}.xml`,
        `<worksheet><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`,
      ]),
    ),
  };
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)]))),
  );
}

const BOOK = workbook({
  Empty: [],
  销售: [
    ['Sales in 2024'],
    [],
    ['k', 'v', 'day', 'zip'],
    ['a, b', 0.1 + 0.2, [45306], '02134'],
    ['c', 1.125, [45307.5], '10001'],
    ['Total', 1.425],
  ],
  Places: [
    ['zip', 'city'],
    ['02134', 'Boston'],
  ],
});
const EVENTS =
  '{"k":"a","v":1.5,"user":null,"id":12345678901234567891}\n\n{"v":2,"k":"a","user":{"name":"Ann"},"tags":[1,2]}\n' +
  '{"k":"Total","v":NaN}\n{"k":"cut sh\n';

let dowser: Dowser;
let server: Server;
let temporary: string;

beforeAll(async () => {
  const swollen = Buffer.from(zipSync({ 'xl/workbook.xml': Buffer.alloc(9) }, { level: 0 }));
  // The size that the archive's directory states for its part.
  swollen.writeUInt32LE(400 * 2 ** 20 + 1, swollen.indexOf('PK\x01\x02') + 24);
  const packed = gzipSync(`k,v\n${repeat(600_000, (n) => `g${n % 2},1`)}`);
  dowser = new Dowser({
    'book.xlsx': BOOK,
    'faults.xlsx': workbook({
      Cover: [['Report']],
      Data: [
        ['k', 'v'],
        ['a', 1],
        ['a', '#DIV/0!'],
        ['a', '='],
      ],
    }),
    'swollen.xlsx': swollen,
    'stray.xlsx': Buffer.from(
      zipSync({ 'xl/worksheets/0.xml': Buffer.from('<c r="XFD1048576"><v>1</v></c>') }),
    ),
    'other.zip': Buffer.from(zipSync({ 'a.csv': Buffer.from('k,v\n') })),
    'big.csv.gz': packed,
    'cut.csv.gz': packed.subarray(0, 200),
    'array.json': '[\n  {"k": 1}\n]',
    'events.jsonl': EVENTS,
    'events.log.gz': gzipSync(EVENTS),
  });
  mkdirSync((temporary = join(dowser.sandbox.base, 'tmp')));
  server = await dowser.serve({ env: { TMPDIR: temporary, TEMP: temporary } });
});
afterAll(() => dowser.close());

const sum = (file_path: string, more = {}) => ({ file_path, group_by: 'k', value_column: 'v', ...more });

test("a workbook's first sheet is read like any export, and the others are named", async () => {
  const profile = await server.data('csv_profile', { file_path: 'book.xlsx' });
  expect(profile).toMatchObject({
    row_count_read: 2,
    numeric_stats: { v: { sum: 1.425 } },
    dialect: { format: 'xlsx', sheet: '销售', header_row: 3 },
    column_stats: { day: { earliest: '2024-01-15', latest: '2024-01-16 12:00:00' }, zip: { type: 'text' } },
  });
  expect(profile.warnings.join()).toMatch(/`sheet` for "Places".*totals \(line 6/);
  await until(async () => (await server.data('csv_group_sum', sum('book.xlsx'))).cached);
});

test('`sheet` takes a name or a number, and one for each table of a query', async () => {
  for (const sheet of ['places', '3', 3]) {
    expect(await server.data('csv_profile', { file_path: 'book.xlsx', sheet })).toMatchObject({
      columns: ['zip', 'city'],
      warnings: [],
    });
  }
  expect(await server.error('csv_profile', { file_path: 'book.xlsx', sheet: 'x' })).toContain(
    '"Empty", "销售", "Places"',
  );
  const query = {
    file_paths: ['book.xlsx', 'p=book.xlsx'],
    sheet: 'p=Places',
    sql: 'SELECT k, v, city FROM book JOIN p USING (zip)',
  };
  expect((await server.data('csv_query', query)).result).toEqual([['a, b', 0.3, 'Boston']]);
});

test('a cover sheet is passed over, and cells with no value are named', async () => {
  const { warnings } = await server.data('csv_group_sum', sum('faults.xlsx'));
  expect(warnings.join()).toMatch(/sheet "Data".*without their values.*line 3: "#DIV\/0!", line 4/);
});

test('gzip', async () => {
  const { result, warnings } = await server.data('csv_group_sum', sum('big.csv.gz'));
  expect([result.map((group: any) => group.v_sum), warnings]).toEqual([[300_000, 300_000], []]);
});

test('JSON Lines have a column for each key, keep long integers, and name a bad line', async () => {
  for (const path of ['events.jsonl', 'events.log.gz']) {
    const { columns, result, warnings } = await server.data('csv_query', {
      file_paths: [path],
      sql: 'SELECT * FROM events',
    });
    expect(columns).toEqual(['k', 'v', 'id', 'user.name', 'tags']);
    expect(result).toEqual([
      ['a', 1.5, '12345678901234567891', null, null],
      ['a', 2, null, 'Ann', '[1,2]'],
      ['Total', null, null, null, null],
    ]);
    expect(warnings.join()).toMatch(/1 line with no valid JSON object \(line 5.*line 4: "NaN"/);
  }
});

test('what cannot be unpacked is refused, and nothing unpacked is left behind', async () => {
  for (const [file_path, cause] of [
    ['swollen.xlsx', 'limit of 400 MB'],
    ['other.zip', 'no readable .xlsx'],
    ['array.json', 'jq -c'],
    ['cut.csv.gz', 'cut short'],
  ]) {
    expect(await server.error('csv_profile', { file_path })).toContain(cause);
  }
  expect(readdirSync(temporary).filter((name) => name.startsWith('dowser-table'))).toEqual([]);
});

test('a stray cell in the far corner of a sheet is refused, and named', async () => {
  expect(await server.error('csv_profile', { file_path: 'stray.xlsx' })).toContain('reaches to XFD1048576');
});
