// Searches while files are being saved or appended to. SEARCHES sets the length of the long check.
import { spawn } from 'node:child_process';
import { appendFileSync, linkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { useDowser } from '../support/server.js';

const SEARCHES = Number(process.env.SEARCHES ?? 30);
const FILES = 300;

/** Saves each file as `sed -i` does, with 20 more lines on top or 20 fewer, and pauses so that they are indexed. */
const SAVER = `
const fs = require('fs');
const top = 'an added line\\n'.repeat(20);
for (let round = 0; ; round++) {
  for (let file = 0; file < ${FILES}; file++) {
    const text = fs.readFileSync(file + '.txt', 'latin1');
    fs.writeFileSync('../new', round % 2 ? text.slice(top.length) : top + text);
    fs.renameSync('../new', file + '.txt');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, file === ${FILES - 1} ? 1500 : 5);
  }
}`;

const lines = (needleAt: number) =>
  Array.from(
    { length: 1000 },
    (_, at) => `line ${at} of some length, to fill blocks ${at === needleAt ? 'needle' : ''}\n`,
  ).join('');

test('no line is lost during atomic saves', { timeout: 60_000 + SEARCHES * 100 }, async () => {
  const dowser = useDowser();
  for (let file = 0; file < FILES; file++)
    dowser.sandbox.write({ [`${file}.txt`]: lines(Math.floor((file * 999) / (FILES - 1))) });
  const server = await dowser.serve();
  await server.data('reindex');
  const saver = spawn(process.execPath, ['-e', SAVER], { cwd: dowser.sandbox.root, stdio: 'inherit' });
  onTestFinished(() => void saver.kill('SIGKILL'));
  for (let search = 0; search < SEARCHES; search++) {
    const output = ['count', 'lines', 'files'][search % 3];
    const reply = await server.data('search_text', { keyword: 'needle', output, max_results: 1000 });
    expect([reply.total, reply.total_exact], output).toEqual([FILES, true]);
  }
  expect(saver.exitCode).toBe(null);
});

test('a file that changed with no event is read whole, context included', async () => {
  const dowser = useDowser({ 'a.txt': lines(900) });
  const outside = join(dowser.sandbox.base, 'other-name');
  const server = await dowser.serve();
  await server.data('reindex');
  linkSync(dowser.sandbox.path('a.txt'), outside);
  writeFileSync(outside, 'x'.repeat(40_000) + '\n' + lines(900));
  const { result } = await server.data('search_text', { keyword: 'needle', context: 1 });
  expect(result).toMatchObject([{ line: 902, before: [expect.stringContaining('line 899')] }]);
});

test('a cursor outlives lines added to the end of its file, and no other edit of it', async () => {
  const log = (from: number, to: number) =>
    Array.from({ length: to - from }, (_, n) => `ERROR ${from + n}\n`).join('');
  const dowser = useDowser({ 'app.log': log(0, 500) });
  const server = await dowser.serve();
  const request = { keyword: 'ERROR', order: 'path', max_results: 100 };
  const { next_cursor: cursor } = await server.data('search_text', request);
  appendFileSync(dowser.sandbox.path('app.log'), log(500, 510));
  expect((await server.data('search_text', { ...request, cursor })).result[0].preview).toBe('ERROR 100');
  dowser.sandbox.write({ 'app.log': `ERROR on top\n${log(0, 510)}` });
  expect(await server.error('search_text', { ...request, cursor })).toMatch(/stale/);
});

test('the command prints every line of a log that keeps growing', async () => {
  const dowser = useDowser({ 'app.log': 'ERROR old\n'.repeat(5000) });
  const writer = setInterval(() => appendFileSync(dowser.sandbox.path('app.log'), 'ERROR new\n'), 1);
  const { code, stdout } = await dowser.cli(['search', 'ERROR']).finally(() => clearInterval(writer));
  const numbers = stdout
    .trimEnd()
    .split('\n')
    .map((line) => Number(line.split(':')[1]));
  expect([code, numbers.length >= 5000]).toEqual([0, true]);
  expect(numbers).toEqual(numbers.map((_, index) => index + 1));
});
