// `file_operation`'s action `rename_symbol`, on one workspace.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Dowser, type Server } from '../support/server.js';
import type { Files } from '../support/workspace.js';
import { REFUSALS, RENAMES } from './rename-samples.js';

const dowser = new Dowser();
const { sandbox } = dowser;
let server: Server;
beforeAll(async () => void (server = await dowser.serve({ flags: ['--allow-write'] })));
afterAll(() => dowser.close());

/** Makes these the workspace's only files. */
function lay(files: Files) {
  for (const name of readdirSync(sandbox.root)) rmSync(sandbox.path(name), { recursive: true });
  sandbox.write(files);
}

const mapTexts = (files: object, change: (text: string, path: string) => string) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text, path)]));
const read = (path: string) => readFileSync(sandbox.path(path), 'utf8');
const onDisk = (files: object) => mapTexts(files, (_, path) => read(path));
const renaming = (args: object) => ({ action: 'rename_symbol', name: 'old', new_name: 'fresh', ...args });
const MARK = /«(\w+)(?:→([^»]+))?»/g;

test.each(RENAMES)('it keeps the meaning of %s', async (_, name, files) => {
  const new_name = name.endsWith('Old') ? 'Fresh' : 'fresh';
  lay(mapTexts(files, (text) => text.replace(MARK, '$1')));
  await server.data('file_operation', renaming({ name, new_name }));
  expect(onDisk(files)).toEqual(
    mapTexts(files, (text) => text.replace(MARK, (_, __, own) => own ?? new_name)),
  );
});

test.each(REFUSALS)('it refuses %s', async (_, args, files, message) => {
  lay(files);
  expect(await server.error('file_operation', renaming(args))).toMatch(message);
  expect(onDisk(files)).toEqual(files);
});

describe('what it cannot bind', () => {
  const FILES = {
    'a.py':
      "class Box:\n    def old(self): ...\ndef use(thing):\n    thing.old()  # or old\n    getattr(thing, 'old')\n",
    'README.md': 'Call old.\n',
    'routes.yaml': 'handler: Box.old\n',
  };

  test('is listed, and a dry run changes nothing', async () => {
    lay(FILES);
    const { left } = await server.data('file_operation', renaming({ dry_run: true }));
    expect(left.map(({ path, line, reason }) => `${path}:${line} ${reason}`)).toEqual([
      'a.py:4 by_name',
      'a.py:5 string',
      'routes.yaml:1 string',
      'README.md:1 comment',
    ]);
    expect(onDisk(FILES)).toEqual(FILES);
  });

  test.each([
    ['a block comment without stars', 'b.ts', '/**\nCall old.\n*/\n', 'comment'],
    ['a comment right after code', 'b.go', 'package b\nvar a = 1//old\n', 'comment'],
    ['a docstring', 'b.py', 'def f():\n    """Use\n    old."""\n', 'comment'],
    ['a long string', 'b.py', 'run(\n    """Use\n    old."""\n)\n', 'string'],
    ['a string that starts like a comment', 'b.ts', "go('//host/old', '#old', `${a}#old`);\n", 'string'],
  ])('is told apart in %s', async (_, path, text, reason) => {
    lay({ 'a.py': 'def old(): ...\n', [path]: text });
    const { left } = await server.data('file_operation', renaming({ dry_run: true }));
    expect(left).toMatchObject([{ path, reason }]);
  });

  test('includes a call on a tagged template with type arguments', async () => {
    lay({ 'a.ts': 'export interface Raw { old(): void }\nsql<string | null>`a`.old();\n' });
    const { left } = await server.data('file_operation', renaming({ dry_run: true }));
    expect(left).toMatchObject([{ line: 2, reason: 'by_name' }]);
  });

  test('is changed if `include` names it', async () => {
    lay(FILES);
    await server.data('file_operation', renaming({ include: ['a.py:5', './routes.yaml:1'] }));
    expect(onDisk(FILES)).toEqual({
      ...FILES,
      'a.py': FILES['a.py'].replace('old(self', 'fresh(self').replace("'old'", "'fresh'"),
      'routes.yaml': 'handler: Box.fresh\n',
    });
  });

  test('fits the reply when it is thousands of lines', async () => {
    const uses = Array.from({ length: 300 }, (_, at) => [`f${at}.txt`, 'old 中文中文中文\n'.repeat(30)]);
    lay({ 'a.py': `def old(): ...\n${'old()\n'.repeat(500)}`, ...Object.fromEntries(uses) });
    const { text, data } = await server.call('file_operation', renaming({ dry_run: true }));
    expect(data.left_total).toBe(9000);
    expect(text).toMatch(/\d+ more lines did not fit/);
    expect(Buffer.byteLength(JSON.stringify(data))).toBeLessThan(30_000);
  });
});

test('a line in defined_in reaches a parameter, with its keyword arguments', async () => {
  lay({ 'a.py': 'def first(old): return old\ndef second(old): return first(old=old)\n' });
  await server.data('file_operation', renaming({ defined_in: 'a.py:1' }));
  expect(read('a.py')).toBe('def first(fresh): return fresh\ndef second(old): return first(fresh=old)\n');
});

test('every use in a very long line is changed', async () => {
  lay({ 'a.js': `function old() {}\n${'old();'.repeat(100)}` });
  await server.data('file_operation', renaming({}));
  expect(read('a.js')).not.toContain('old');
});

test('every other byte stays, in any encoding', async () => {
  const gbk = Buffer.from('b6a9b5a5', 'hex');
  const files = (name: string) => ({
    'a.py': Buffer.from(`\uFEFF# 订单 😀 older\r\ndef ${name}(): ...\r\n`),
    'b.py': Buffer.from(`\uFEFF# 订单\r\nfrom a import ${name}\r\n`, 'utf16le'),
    'c.py': Buffer.concat([Buffer.from('# '), gbk, Buffer.from(`\nfrom a import ${name}`)]),
  });
  lay(files('old'));
  await server.data('file_operation', renaming({}));
  for (const [path, bytes] of Object.entries(files('fresh')))
    expect(readFileSync(sandbox.path(path))).toEqual(bytes);
});
