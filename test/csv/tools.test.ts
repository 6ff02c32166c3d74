// The CSV tools through a real server.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Dowser, type Server } from '../support/server.js';
import { repeat } from './support.js';

const WIDE = Array.from({ length: 400 }, (_, n) => `column number ${n}`);
/** Large enough to be split among the threads, with cells of two lines across the cuts. */
const LARGE = `k,v,n\n${repeat(120_000, (n) => `g${n % 3},0.1,"x ${n}\ny"`)}g0,oops,\n`;

let dowser: Dowser;
let server: Server;

beforeAll(async () => {
  dowser = new Dowser({
    'sales.csv': readFileSync(new URL('sales.csv', import.meta.url)),
    'proto.csv': '__proto__,constructor\n1,2\n1,3\n',
    'long.csv': 'k,v\na,9007199254740993\na,2\n',
    'wide.csv': `${WIDE.join(',')}\n${repeat(3, (n) => WIDE.map((_, column) => (n + 1) * column ** 2).join(','))}`,
    'many.csv': `k,v\n${repeat(1500, (n) => `${'long key '.repeat(8)}${n},${n}`)}`,
    'large.txt': LARGE,
    '../outside.csv': 'k,v\na,1\n',
    '.env': 'k,v\na,1\n',
  });
  server = await dowser.serve();
});
afterAll(() => dowser.close());

const sum = (file_path: string, more = {}) => ({ file_path, group_by: 'k', value_column: 'v', ...more });

test('sales.csv, in both forms of the reply', async () => {
  const reply = await server.call(
    'csv_group_sum',
    sum('sales.csv', { group_by: 'category', value_column: 'amount' }),
  );
  expect(reply.data).toMatchObject({
    total_groups: 3,
    rows: { used: 6, empty: 0, unparsed: 0 },
    warnings: [],
  });
  expect(reply.data.result).toEqual([
    { category: '电脑配件', amount_sum: 1397 },
    { category: '办公用品', amount_sum: 131 },
    { category: '图书资料', amount_sum: 128 },
  ]);
  expect(reply.text).toContain('category\tamount_sum\n电脑配件\t1397\n');

  const profile = await server.call('csv_profile', { file_path: 'sales.csv' });
  expect(JSON.parse(profile.text)).toEqual(profile.data);
  expect(profile.data).toMatchObject({
    file: 'sales.csv',
    columns: ['order_id', 'category', 'city', 'amount', 'quantity'],
    row_count_read: 6,
    null_counts: { city: 0 },
    numeric_stats: {
      amount: { count: 6, min: 45, max: 799, mean: 276, sum: 1656 },
      quantity: { mean: 3.6667 },
    },
    complete: true,
    dialect: { encoding: 'utf-8', delimiter: ',', decimal: '.', header_row: 1 },
    column_stats: { city: { type: 'text', distinct: 3 } },
  });
  const first = await server.data('csv_profile', { file_path: 'sales.csv', max_rows: 2 });
  expect(first).toMatchObject({
    row_count_read: 2,
    complete: false,
    numeric_stats: { amount: { sum: 285 } },
  });
});

test('a column named __proto__ is a column like any other', async () => {
  expect(await server.text('csv_profile', { file_path: 'proto.csv' })).toContain(
    '"numeric_stats":{"__proto__":{"count":2',
  );
  const { result } = await server.data(
    'csv_group_sum',
    sum('proto.csv', { group_by: '__proto__', value_column: 'constructor' }),
  );
  expect(JSON.stringify(result)).toBe('[{"__proto__":"1","constructor_sum":5}]');
});

test('digits that JSON would lose stand beside the sum', async () => {
  const { data, text } = await server.call('csv_group_sum', sum('long.csv'));
  expect(data.result[0].v_sum_exact).toBe('9007199254740995');
  expect(text).toContain('9007199254740995');
});

test('a wide profile is paged, and the pages cover each column once', async () => {
  const seen = [];
  for (let start_column = 1; start_column;) {
    const { data, text } = await server.call('csv_profile', { file_path: 'wide.csv', start_column });
    expect(text.length).toBeLessThan(30_000);
    seen.push(...Object.keys(data.column_stats));
    start_column = data.next_column;
  }
  expect(seen).toEqual(WIDE);
});

test('groups that are left out are announced', async () => {
  const few = await server.data('csv_group_sum', sum('many.csv'));
  expect([few.result.length, few.total_groups, few.result[0].v_sum]).toEqual([20, 1500, 1499]);
  expect(few.warnings[0]).toContain('20 of 1500');
  const most = await server.data('csv_group_sum', sum('many.csv', { max_groups: 1000 }));
  expect(most.warnings[0]).toContain(`${most.result.length} of 1500 groups are shown. The reply is full`);
});

test('a large file reports progress, can be cancelled, and keeps its line numbers across threads', async () => {
  const call = { name: 'csv_group_sum', arguments: sum('large.txt') };
  const controller = new AbortController();
  const cancelled = server.client.callTool(call, {
    signal: controller.signal,
    onprogress: () => controller.abort(),
  });
  await expect(cancelled).rejects.toThrow();
  const { result, warnings } = await server.data(call.name, call.arguments);
  expect(result.map((group: any) => group.v_sum)).toEqual([4000, 4000, 4000]);
  expect(warnings).toEqual([expect.stringContaining('line 240002: "oops"')]);
});

test('paths pass the guard', async () => {
  for (const [path, cause] of [
    ['../outside.csv', 'outside the workspace'],
    ['.env', 'secrets'],
    ['sale.csv', 'not found'],
    ['.', 'not a regular file'],
  ]) {
    expect(await server.error('csv_profile', { file_path: path })).toContain(cause);
    expect(await server.error('csv_group_sum', sum(path))).toContain(cause);
    expect(await server.error('csv_query', { file_paths: [path], sql: 'SELECT 1' })).toContain(cause);
    expect(await server.error('query_sqlite', { db_path: path, sql: 'SELECT 1' })).toContain(cause);
  }
});
