// Users' SQL, through a real server.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openSqlite } from '../../dist/src/base/sqlite.js';
import { Dowser, isAlive, until, useDowser, type Server } from '../support/server.js';
import { encode } from '../../src/text/codec.js';
import { repeat } from './support.js';

const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';

let dowser: Dowser;
let server: Server;

function createDatabase(name: string, journal = 'DELETE') {
  const db = openSqlite(dowser.sandbox.path(name));
  db.pragma(`journal_mode = ${journal}`);
  return db.exec(
    "CREATE TABLE t (id INTEGER, data); INSERT INTO t VALUES (9007199254740993, x'00ff'), (2, NULL)",
  );
}

beforeAll(async () => {
  dowser = new Dowser({
    'orders.csv':
      'Orders\nday;zip;amount\n31.01.2024;02134;0,1\n01.02.2024;02134;0,2\n02.02.2024;10001;n/a\nSumme;;0,3\n',
    'places/邮编 list.tsv': 'zip\tcity\n02134\tBoston\n10001\tNew York\n',
    'places/Orders.csv': 'a\n1\n',
    'odd.csv':
      '"x""); DROP TABLE odd; --",id,ID,huge,v\n\'); --,9007199254740993,1,123456789012345678901,1\nb,1,2,1,lots\n',
    'wide.csv': `${repeat(2001, (n) => `c${n}`).replaceAll('\n', ',')}\n`,
    'west.csv': encode('city,n\nKöln,1\n', 'windows-1252'),
    'utf.csv': 'city,m\nKöln,2\n',
    'a=b.csv': 'x\n1\n',
    'lines.csv':
      'qty,price,at,day,version,gdp\n3,0.1,2024-01-31 21:30:00 -0500,20240115,3.1,:\n' +
      '3,1.1,2024-01-02 08:00:00 -0500,20240116,3.10,4\n7,19.99,2024-01-03 08:00:00 -0500,20240117,3.9,:\n',
    'months/01.csv': 'day,zip,amount\n25/01/2024,02134,1\n',
    'months/02.csv': 'Amount;day;zip;note\n2,5;03/02/2024;10001;late\n',
    'months/old/12.csv': 'day,zip,amount\n31/12/2023,10001,4\n',
    '.gitignore': 'months\n',
    'db/.keep': '',
  });
  createDatabase('db/plain #1?.db').close();
  server = await dowser.serve();
});
afterAll(() => dowser.close());

const onCsv = (sql: string, file_paths = ['orders.csv']) => ({ file_paths, sql });
const onDb = (sql: string, more = {}) => ({ db_path: 'db/plain #1?.db', sql, ...more });

describe('csv_query', () => {
  test('joins files, reads them as the profile does, and sums exactly', async () => {
    const sql =
      'SELECT city, sum(amount) AS total, avg(amount), min(day) FROM orders JOIN "邮编 list" USING (zip) GROUP BY 1';
    const { data, text } = await server.call('csv_query', onCsv(sql, ['orders.csv', 'places/邮编 list.tsv']));
    expect(data).toMatchObject({ columns: ['city', 'total', 'avg(amount)', 'min(day)'], truncated: false });
    expect(data.result).toEqual([
      ['Boston', 0.3, 0.15, '2024-01-31'],
      ['New York', null, null, '2024-02-02'],
    ]);
    expect(text).toMatch(/\["Boston",0.3,[^]*orders: Skipped 1 row of totals[^]*line 5: "n\/a"/);
  });

  test('sums over a moving window', async () => {
    const { result } = await server.data(
      'csv_query',
      onCsv('SELECT sum(amount) OVER (ROWS 1 PRECEDING) FROM orders'),
    );
    expect(result).toEqual([[0.1], [0.3], [0.2]]);
  });

  test('names and cells are data, and long integers keep their digits', async () => {
    const sql = 'SELECT *, (SELECT sum(id) FROM odd), (SELECT avg(v) FROM odd) FROM odd LIMIT 1';
    const { columns, result, warnings } = await server.data('csv_query', onCsv(sql, ['odd.csv']));
    expect(columns.slice(0, 3)).toEqual(['x"); DROP TABLE odd; --', 'id', 'ID_2']);
    expect(result).toEqual([
      ["'); --", '9007199254740993', 1, '123456789012345678901', 1, '9007199254740994', 1],
    ]);
    expect(warnings.join('\n')).toContain('left out values that are text');
  });

  const rowsOf = async (sql: string, paths: string[], more = {}) =>
    (await server.data('csv_query', { ...onCsv(sql, paths), ...more })).result;

  test('tables take names and encodings of their own', async () => {
    const join = 'SELECT upper(city), lower(upper(city)), n + m FROM w JOIN utf USING (city), "a=b"';
    for (const encoding of ['w=windows-1252', 'latin-1']) {
      expect(await rowsOf(join, ['w=west.csv', 'utf.csv', 'a=b.csv'], { encoding })).toEqual([
        ['KÖLN', 'köln', 3],
      ]);
    }
    expect(await server.error('csv_query', { ...onCsv('SELECT 1'), encoding: 'x=gbk' })).toContain(
      '"x", which is no table',
    );
  });

  test("a glob's files are stacked by column name, and settle each other's types", async () => {
    const { result, warnings } = await server.data(
      'csv_query',
      onCsv('SELECT day, zip, amount, note, _file FROM m', ['m=months/*.csv']),
    );
    expect(result).toEqual([
      ['2024-01-25', '02134', 1, null, 'months/01.csv'],
      ['2024-02-03', '10001', 2.5, 'late', 'months/02.csv'],
    ]);
    expect(warnings.join()).toContain('"note": NULL in 1 file without it (months/01.csv)');
    expect(
      await rowsOf('SELECT sum(amount) FROM m', [`m=${dowser.sandbox.path('months')}/**/*.csv`]),
    ).toEqual([[7.5]]);
    for (const [entry, cause] of [
      ['months/*.csv', 'NAME='],
      ['m=months/*.tsv', 'No file matches'],
      ['m=../*.csv', 'outside'],
    ]) {
      expect(await server.error('csv_query', onCsv('SELECT 1', [entry]))).toContain(cause);
    }
  });

  test('products sum without noise, and only the columns in use are warned of', async () => {
    const sql = 'SELECT sum(qty * price), count(*), round(stddev(qty), 4), sum(price / 3) > 7 FROM lines';
    expect(await server.data('csv_query', onCsv(sql, ['lines.csv']))).toMatchObject({
      result: [[143.53, 3, 2.3094, 1]],
      warnings: [],
    });
    const { warnings } = await server.data('csv_query', onCsv('SELECT * FROM lines', ['lines.csv']));
    expect(warnings.join()).toContain('"gdp"');
  });

  test('dates keep their day, and versions their digits', async () => {
    const sql = `SELECT strftime('%m', at), at_utc, date(day), (SELECT count(DISTINCT version) FROM lines), (SELECT avg(gdp) FROM lines)
                 FROM lines WHERE version REGEXP '^3\\.1$'`;
    expect(await rowsOf(sql, ['lines.csv'])).toEqual([['01', '2024-02-01 02:30:00', '2024-01-15', 3, 4]]);
  });

  test('mistakes are explained', async () => {
    expect(await server.error('csv_query', onCsv('SELECT price FROM orders'))).toContain(
      '"orders" ("day", "zip", "amount")',
    );
    expect(await server.error('csv_query', onCsv('SELECT 1', ['orders.csv', 'places/Orders.csv']))).toContain(
      'clash',
    );
    expect(await server.error('csv_query', onCsv('DELETE FROM orders'))).toContain('read-only');
    expect(await server.error('csv_query', onCsv('SELECT 1', ['wide.csv']))).toContain(
      'limit of 2000 columns',
    );
  });
});

describe('query_sqlite', () => {
  const files = () =>
    readdirSync(dowser.sandbox.path('db')).map((name) => [
      name,
      readFileSync(dowser.sandbox.path(`db/${name}`)),
    ]);

  test('reads values, the schema and comments', async () => {
    expect((await server.data('query_sqlite', onDb('/* all */ select * from t; -- done'))).result).toEqual([
      ['9007199254740993', "x'00ff'"],
      [2, null],
    ]);
    expect((await server.data('query_sqlite', onDb('PRAGMA table_info(t)'))).result[0][1]).toBe('id');
  });

  test('an unknown table lists the real ones, full-text tables too', async () => {
    createDatabase('notes.db').exec('CREATE VIRTUAL TABLE notes USING fts5(body)').close();
    expect(await server.error('query_sqlite', { db_path: 'notes.db', sql: 'SELECT * FROM note' })).toContain(
      'The tables are: "notes" ("body"); "t" ("id", "data").',
    );
  });

  test('nothing but one reading statement runs', async () => {
    const before = files();
    const copy = dowser.sandbox.path('db/copy.db');
    const refused = [
      'DELETE FROM t',
      'WITH x AS (SELECT 1) DELETE FROM t RETURNING id',
      'SELECT 1; DROP TABLE t',
      `ATTACH '${copy}' AS other`,
      `/* SELECT */ VACUUM INTO '${copy}'`,
      'PRAGMA journal_mode = WAL',
      'EXPLAIN PRAGMA query_only = OFF',
      `SELECT load_extension('${copy}')`,
    ];
    for (const text of await Promise.all(refused.map((sql) => server.error('query_sqlite', onDb(sql))))) {
      expect(text).toMatch(/one read-only statement|not authorized/);
    }
    expect(files()).toEqual(before);
    expect(await server.error('query_sqlite', onDb('SELECT 1', { db_path: 'orders.csv' }))).toContain(
      'not a SQLite database',
    );
  });

  test('a write-ahead database is read in full and left as it was, whether closed, open or copied', async () => {
    createDatabase('db/closed.db', 'WAL').close();
    const live = createDatabase('db/live.db', 'WAL');
    for (const end of ['', '-wal'])
      copyFileSync(dowser.sandbox.path(`db/live.db${end}`), dowser.sandbox.path(`db/copied.db${end}`));
    const names = () => readdirSync(dowser.sandbox.path('db'));
    const copied = () => ['', '-wal'].map((end) => readFileSync(dowser.sandbox.path(`db/copied.db${end}`)));
    const before = [names(), copied()];
    for (const name of ['closed', 'live', 'copied']) {
      const { result } = await server.data(
        'query_sqlite',
        onDb('SELECT count(*) FROM t', { db_path: `db/${name}.db` }),
      );
      expect([name, result, names(), copied()]).toEqual([name, [[2]], ...before]);
    }
    live.close();
  });

  test('rows and sizes are limited, and the reply says so', async () => {
    const rows = await server.data('query_sqlite', onDb(`${ENDLESS} SELECT i FROM n`, { max_rows: 3 }));
    expect(rows).toMatchObject({ result: [[1], [2], [3]], truncated: true });
    const { data, text } = await server.call(
      'query_sqlite',
      onDb(`${ENDLESS} SELECT hex(zeroblob(1e6)), zeroblob(1e5) FROM n`),
    );
    expect([data.truncated, text.length < 30_000]).toEqual([true, true]);
    expect(text).toMatch(/values were cut[^]*more rows/);
  });

  test('a page is measured in bytes, and is short unless its size was asked for', async () => {
    const sql = `${ENDLESS} SELECT printf('%.200c', '汉') FROM n`;
    for (const [more, least, most] of [
      [{}, 4000, 8000],
      [{ max_rows: 100 }, 20_000, 30_000],
    ] as const) {
      const { data, text } = await server.call('query_sqlite', onDb(sql, more));
      for (const form of [text, JSON.stringify(data)])
        expect(Buffer.byteLength(form)).toSatisfy((size) => size > least && size < most);
      expect(text).toContain(`OFFSET ${data.result.length}`);
    }
  });

  test('time and memory are limited', async () => {
    const slow = onDb(`${ENDLESS} SELECT count(*) FROM n`, { timeout_seconds: 0.3 });
    expect(await server.error('query_sqlite', slow)).toContain('time limit of 0.3 s');
    const greedy = onDb(`${ENDLESS} SELECT zeroblob(1e7) || i FROM n ORDER BY 1`, { timeout_seconds: 50 });
    expect(await server.error('query_sqlite', greedy)).toContain('memory limit');
  });

  test.skipIf(process.platform === 'win32')(
    'a runaway query ends when it is cancelled, or its server is killed',
    async () => {
      const own = await useDowser({ 'empty.db': '' }).serve();
      const children = () =>
        execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })
          .split('\n')
          .map((line) => line.trim().split(/\s+/).map(Number))
          .flatMap(([pid, parent]) => (parent === own.pid ? [pid] : []));
      const args = { db_path: 'empty.db', sql: `${ENDLESS} SELECT count(*) FROM n`, timeout_seconds: 55 };
      for (const ending of ['cancel', 'kill']) {
        const controller = new AbortController();
        const call = own.client.callTool(
          { name: 'query_sqlite', arguments: args },
          { signal: controller.signal },
        );
        const failed = expect(call).rejects.toThrow();
        const pid = await until(() => children()[0]);
        // With a whole second of processor time behind it, the process is inside the statement.
        await until(() =>
          /^[^.]*[1-9]/.test(execFileSync('ps', ['-o', 'time=', '-p', `${pid}`], { encoding: 'utf8' })),
        );
        if (ending === 'cancel') controller.abort();
        else process.kill(own.pid, 'SIGKILL');
        await Promise.all([failed, until(() => !isAlive(pid), 20_000)]);
      }
    },
  );
});
