// Input past the limits of docs/limits.md, against a server with a small heap. Limits that have a test beside
// their feature are not repeated.
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Link } from '../../src/daemon/link.js';
import { SHARED, addressOf } from '../daemon/support.js';
import { sharedServer, WRITE } from '../files/support.js';
import { useDowser } from '../support/server.js';
import { Dice, NEEDLE, expectPlainScan, searchAll } from './support.js';

const MB = 2 ** 20;
const CAPPED = { ...WRITE, env: { NODE_OPTIONS: '--max-old-space-size=128' } };
const MOST_RESIDENT = 640 * MB;
const columns = (count: number) => Array.from({ length: count }, (_, n) => `c${n}`).join(',');
const shared = sharedServer(
  { 'a.txt': 'needle\n', 't.csv': 'k,v\na,1\n', 'wide.csv': `${columns(2001)}\n${'1,'.repeat(2000)}1\n` },
  CAPPED,
);
const x = (count: number) => 'x'.repeat(count);
const table = { file_paths: ['t.csv'], sql: 'select 1' };

function expectSmall(pid: number) {
  if (process.platform !== 'linux') return;
  const peak = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024;
  expect(peak).toBeLessThan(MOST_RESIDENT);
}

test.each([
  ['search_text', { keyword: x(3 * MB) }, /over 10000 characters/],
  ['search_text', { keyword: x(1001), mode: 'ranked' }, /1000 characters/],
  ['search_text', { keyword: 'a', glob: x(2001) }, /over 2000 characters/],
  ['search_text', { keyword: 'a', context: 101 }, /context.*100/],
  ['search_text', { keyword: 'a', max_results: 1001 }, /max_results.*1000/],
  ['search_text', { keyword: 'a', subdir: x(3 * MB) }, /4096 characters/],
  ['search_text', { keyword: 'a', cursor: x(3 * MB) }, /cursor/],
  ['search_text', { keyword: 'a', encoding: x(3 * MB) }, /encoding/],
  ['list_files', { query: x(301) }, /over 300 characters/],
  ['list_files', { pattern: x(3 * MB) }, /over 2000 characters/],
  ['list_directory', { max_results: 1001 }, /max_results.*1000/],
  ['project_tree', { max_depth: 101 }, /max_depth.*100/],
  ['read_file', { file_path: x(4097) }, /4096 characters/],
  ['read_markdown', { file_path: 'a.txt', section: x(501) }, /section.*500/],
  ['search_log_error', { log_path: 'a.txt', keyword: x(1001) }, /keyword.*1000/],
  ['search_log_error', { log_path: 'a.txt', max_groups: 201 }, /max_groups.*200/],
  ['file_operation', { action: 'write', path: 'b', content: x(2 * MB + 1) }, /MCP_MAX_FILE_BYTES/],
  ['csv_profile', { file_path: 't.csv', header_row: 100_001 }, /header_row.*100000/],
  [
    'csv_group_sum',
    { file_path: 't.csv', group_by: 'k', value_column: 'v', max_groups: 1001 },
    /max_groups.*1000/,
  ],
  ['csv_query', { ...table, sql: x(100_001) }, /sql.*100000/],
  ['csv_query', { ...table, max_rows: 10_001 }, /max_rows.*10000/],
  ['csv_query', { ...table, timeout_seconds: 601 }, /timeout_seconds.*600/],
  ['csv_query', { ...table, file_paths: Array(65).fill('t.csv') }, /file_paths.*64/],
  ['csv_query', { ...table, file_paths: ['wide.csv'] }, /limit of 2000 columns/],
  ['agent', { action: 'start', goal: 'a', steps: Array(1001).fill('a') }, /steps.*1000/],
  ['agent', { action: 'start', goal: 'a', steps: Array(1_000_000).fill(0) }, /steps/],
] as const)('%s refuses input past its limit (%#)', async (tool, args, message) => {
  const text = await shared.server.error(tool, args);
  expect(text.slice(0, 2000)).toMatch(message);
  expect(text.length).toBeLessThan(2000);
  expectSmall(shared.server.pid);
});

test('files too large to search are counted, and the rest is answered', async () => {
  const dowser = useDowser({ 'a.txt': 'needle\n' });
  // All but their starts are holes, which take no room on disk.
  for (const [name, start, size] of [
    ['file.txt', Buffer.from('needle\n'.repeat(2000)), 1024 * MB + 1],
    ['line.txt', Buffer.from(x(10_000)), 200 * MB],
    ['utf16.txt', Buffer.from('\ufeffneedle\n', 'utf16le'), 256 * MB + 2],
  ] as const) {
    const fd = openSync(dowser.sandbox.path(name), 'w');
    writeSync(fd, start);
    ftruncateSync(fd, size);
    closeSync(fd);
  }
  const server = await dowser.serve(CAPPED);
  await server.data('reindex');
  expect(await server.data('search_text', { keyword: 'needle' })).toMatchObject({
    total: 1,
    coverage: { skipped: { too_large: 3 } },
    notes: [expect.stringContaining('3 files went unsearched for size')],
  });
  expectSmall(server.pid);
});

test('past the caps on files and on the index, answers stay whole and name the setting', async () => {
  const dowser = useDowser(new Dice().tree(60));
  const server = await dowser.serve({ env: { DOWSER_MAX_FILES: '10', DOWSER_INDEX_BYTES: '1000' } });
  await server.data('reindex');
  await expectPlainScan(server, dowser.sandbox.root);
  expect((await searchAll(server, NEEDLE.request)).notes).toMatch(/DOWSER_INDEX_BYTES.*DOWSER_MAX_FILES/s);
});

test('a regex that would never end is stopped at the deadline, and says so', async () => {
  const dowser = useDowser({ 'a.txt': `${'a'.repeat(60)}!b\n` });
  const server = await dowser.serve({ env: { ...CAPPED.env, DOWSER_SEARCH_TIMEOUT: '1' } });
  const reply = await server.data('search_text', { keyword: '^(a+)+\\1$', mode: 'regex' });
  expect(reply).toMatchObject({ partial: true, notes: [expect.stringContaining('timed out after 1 s')] });
  expect((await server.data('search_text', { keyword: '!b' })).total).toBe(1);
});

test('a daemon refuses the calls of one front past 4,096, and answers the others', async () => {
  const dowser = useDowser({ 'a.txt': 'needle\n' });
  await dowser.cli(['status'], SHARED);
  const link = (await Link.open(addressOf(dowser), 10_000)) as Link;
  // An endless statement holds each of the four places, so the calls behind them stay open.
  const sql = 'with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n';
  dowser.sandbox.write({ 'empty.db': '' });
  const request = { path: 'empty.db', sql, maxRows: 1, timeoutSeconds: 60 };
  const calls = Array.from({ length: 4097 }, () => link.call('querySqlite', request));
  await expect(Promise.race(calls)).rejects.toThrow(/busy with 4096 calls/);
  link.close();
  expect((await dowser.cli(['search', 'needle'], SHARED)).stdout).toBe('a.txt:1:needle\n');
  expectSmall(addressOf(dowser).pid);
});
