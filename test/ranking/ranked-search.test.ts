// Ranked search through the built server. One suite runs on each source of lines, since they must agree.
import { renameSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Dowser, useDowser, type Server } from '../support/server.js';

const FILES = {
  '.ignore': 'build/\n',
  'a/uses.ts': 'const text = readConfigFile(path);\n// read the old config from a file\nblock(door);\n',
  'src/config.ts': 'export function readConfigFileTwice() {}\nexport function readConfigFile(path) {\n}\n',
  'src/config.py': 'import os\r\nx = read_config_file()\r\n',
  'src/lock.c': 'spinlock_t guard;\n/* see GitHub */\n',
  'test/config.test.ts': 'function readConfigFile() {}\n',
  'style.css': '.main-menu-item { color: red }\n',
  'docs/zh.md': '内核的进程调度器负责分配时间\n設定ファイルを読み込む\n',
  'utf16.txt': Buffer.from('\ufefffirst\r\nwide walrus\r\n', 'utf16le'),
  'gbk.txt': Buffer.from('b6a9b5a5b1e0bac5', 'hex'),
  'blob.bin': 'walrus\0\0\0\0 wide',
  '.env': 'WALRUS_WIDE=1\n',
  'build/out.js': 'ignoredOtter();\n',
  'many.txt': Array.from({ length: 2500 }, (_, n) => `${'x '.repeat(n % 7)}heron number${n}`).join('\n'),
};

const places = ({ result }: any) => result.map(({ path, line }: any) => `${path}:${line}`);

describe.each([
  ['a line index that holds everything', '134217728', /^every line$/],
  ['a line index at its budget', '100000', /memory budget/],
])('with %s', (_, budget, covered) => {
  let dowser: Dowser;
  let server: Server;
  const ranked = (keyword: string, more = {}) =>
    server.data('search_text', { keyword, mode: 'ranked', ...more });

  beforeAll(async () => {
    dowser = new Dowser(FILES);
    server = await dowser.serve({ env: { DOWSER_RANKED_INDEX_BYTES: budget } });
    await server.ready({ ranked: true });
  });
  afterAll(() => dowser.close());

  test('the definition of the very name comes first, and prose last', async () => {
    const reply = await ranked('file config read');
    expect(places(reply)).toEqual([
      'src/config.ts:2',
      'test/config.test.ts:1',
      'a/uses.ts:1',
      'src/config.py:2',
      'src/config.ts:1',
      'a/uses.ts:2',
    ]);
    expect(reply.result[0]).toMatchObject({ column: 17, kind: 'definition' });
    expect(reply).toMatchObject({
      total: 6,
      total_exact: true,
      coverage: { ranked: expect.stringMatching(covered) },
    });
  });

  test.each([
    ['ite men', ['style.css:1']],
    ['MainMenu', ['style.css:1']],
    ['lock spin', ['src/lock.c:1']],
    ['github', ['src/lock.c:2']],
    ['lock', []],
    ['调度进程', ['docs/zh.md:1']],
    ['ファイル設定', ['docs/zh.md:2']],
    ['walrus wide', ['utf16.txt:2']],
    ['ignored otter', []],
  ])('%s', async (keyword, expected) => {
    expect(places(await ranked(keyword))).toEqual(expected);
  });

  test.each([
    [{ subdir: 'test' }, ['test/config.test.ts:1']],
    [{ extensions: 'PY' }, ['src/config.py:2']],
    [{ glob: '!*.ts' }, ['src/config.py:2']],
    [{ case_sensitive: true, order: 'path' }, ['a/uses.ts:2', 'src/config.py:2']],
    [{ keyword: 'conf', whole_word: true }, []],
    [{ keyword: 'otter ignored', include_ignored: true }, ['build/out.js:1']],
    [{ keyword: 'otter ignored', subdir: 'build' }, ['build/out.js:1']],
    [{ keyword: '编号订单', encoding: 'gb18030' }, ['gbk.txt:1']],
  ])('%j', async (filter, expected) => {
    expect(places(await ranked('file config read', filter))).toEqual(expected);
  });

  test('files, counts and context', async () => {
    expect((await ranked('config read', { output: 'files', max_results: 1 })).result).toEqual([
      { path: 'src/config.ts', count: 2 },
    ]);
    expect(await ranked('heron', { output: 'count' })).toMatchObject({
      result: [],
      total: 2500,
      total_exact: true,
    });
    expect((await ranked('github', { context: 1 })).result[0].before).toEqual(['spinlock_t guard;']);
  });

  test('partial matches say what they are', async () => {
    const reply = await ranked('where is the menu color zebra');
    expect(places(reply)).toEqual(['style.css:1']);
    expect(reply.notes.join()).toMatch(/No line has all.*have 2 of them/);
  });

  test('paging gives each line once, across rounds', async () => {
    const first = await ranked('heron', { max_results: 300 });
    expect(first.total_exact).toBe(false);
    const seen = places(first);
    for (let cursor = first.next_cursor; cursor;) {
      const page = await ranked('heron', { max_results: 300, cursor });
      seen.push(...places(page));
      cursor = page.next_cursor;
    }
    expect([seen.length, new Set(seen).size]).toEqual([2500, 2500]);
    const foreign = { keyword: 'number', mode: 'ranked', cursor: first.next_cursor };
    expect(await server.error('search_text', foreign)).toMatch(/another search/);
  });

  test('every finished write is seen', async () => {
    for (let round = 0; round < 20; round++) {
      dowser.sandbox.write({ 'new/live.ts': `${'\n'.repeat(round)}function freshBadger${round}() {}` });
      expect(places(await ranked('badger fresh'))).toEqual([`new/live.ts:${round + 1}`]);
    }
    renameSync(dowser.sandbox.path('new'), dowser.sandbox.path('moved'));
    expect(places(await ranked('badger fresh'))).toEqual(['moved/live.ts:20']);
    dowser.sandbox.write({ 'moved/live.ts': `${'filler text\n'.repeat(100_000)}fresh badger` });
    expect(places(await ranked('badger fresh'))).toEqual(['moved/live.ts:100001']);
    rmSync(dowser.sandbox.path('moved'), { recursive: true });
    expect(places(await ranked('badger fresh'))).toEqual([]);
  });

  test.each([
    [{ keyword: '->' }, /no letter or digit/],
    [{ keyword: 'a '.repeat(33) }, /at most 32 words/],
    [{ keyword: 'a', multiline: true }, /within one line/],
    [{ keyword: 'a', cursor: 'nonsense' }, /cursor/],
  ])('%j is refused', async (args, message) => {
    expect(await server.error('search_text', { mode: 'ranked', ...args })).toMatch(message);
  });
});

test('a process that makes one call finds the same without a line index', async () => {
  const { code, stdout } = await useDowser(FILES).cli(['search', '--ranked', 'item menu']);
  expect([code, stdout]).toEqual([0, 'style.css:1:.main-menu-item { color: red }\n']);
});
