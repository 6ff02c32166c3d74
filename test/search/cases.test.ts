// Faults that tools of this kind have shown in the field, through the built server.
// Writes and branch switches are in freshness.test.ts, and watches that run out in ../faults.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { places } from '../support/engine.js';
import { Dowser, useDowser, type Server } from '../support/server.js';
import { Sandbox } from '../support/workspace.js';

const GBK_MEMORY = Buffer.from([0xc4, 0xda, 0xb4, 0xe6]);

const FILES = {
  'odd.sh': 'git push --force\np->next\nnormalizePath(p)\n    return 1\n\treturn 2\n',
  'many.txt': 'plenty\n'.repeat(10_000),
  'wide.js': `${'😀'.repeat(10)}${'a'.repeat(150_000)}midpoint${'b'.repeat(150_000)}\n`,
  'nul.ts': 'const separator = "\0";\nconst afterNul = 1;\n',
  'crlf.c': 'foo;\r\nfoo; bar\r\n',
  'mac.txt': 'first\rclassic line\rthird',
  'app/[id]/page.tsx': 'routed\n',
  'app/i/page.tsx': 'routed\n',
  'node_modules/pkg/index.js': 'vendored\n',
  'blob.bin': Buffer.from('\0\0\0\0afterNul'),
  'legacy.txt': Buffer.concat([Buffer.from('size '), GBK_MEMORY, Buffer.from('\n')]),
  'utf16.txt': Buffer.from('\ufeffone\r\n内存 wide\r\n', 'utf16le'),
  'story.txt': 'one\ntwo\n  three  \nfour\nfive\n',
};

describe.each(['indexed', 'past the cap on memory'])('%s', (state) => {
  const dowser = new Dowser(FILES);
  let server: Server;
  const search = (args: object) => server.data('search_text', args);
  const found = async (args: object) => places((await search(args)).result);
  beforeAll(async () => {
    server = await dowser.serve({ env: state === 'indexed' ? {} : { DOWSER_INDEX_BYTES: '1000' } });
    await server.data('reindex');
  });
  afterAll(() => dowser.close());

  test('only the index spares files from being read', async () => {
    const { coverage, notes } = await search({ keyword: 'normalizePath' });
    if (state === 'indexed') expect([coverage.files_read <= 2, notes]).toEqual([true, []]);
    else expect([coverage.files_read, notes]).toEqual([12, [expect.stringContaining('DOWSER_INDEX_BYTES')]]);
  });

  test.each([
    ['--force', 1],
    ['->', 2],
    ['normalizePath(', 3],
    ['    return', 4],
  ])('%j is an ordinary keyword', async (keyword, line) => {
    expect(await found({ keyword })).toEqual([`odd.sh:${line}`]);
  });

  test('10,000 hits give one page, a cursor and a total', async () => {
    const page = await search({ keyword: 'plenty' });
    expect([page.result.length, page.total, page.total_exact]).toEqual([20, 10_000, true]);
    expect((await search({ keyword: 'plenty', cursor: page.next_cursor })).result[0].line).toBe(21);
  });

  test('a match in a 300 KB line gives a window, and a column in code points', async () => {
    const [{ column, preview }] = (await search({ keyword: 'midpoint' })).result;
    expect(column).toBe(150_011);
    expect(preview).toMatch(/^…a+midpointb+…$/);
    expect(preview.length).toBeLessThanOrEqual(202);
  });

  test('one NUL is text, and several are binary', async () => {
    const { result, coverage } = await search({ keyword: 'afterNul' });
    expect([places(result), coverage.skipped.binary]).toEqual([['nul.ts:2'], 1]);
  });

  test('$ matches before CRLF', async () => {
    expect(await found({ keyword: 'foo;$', mode: 'regex' })).toEqual(['crlf.c:1']);
  });

  test('bare CRs are named as the reason for one long line', async () => {
    expect((await search({ keyword: 'classic' })).notes.join()).toContain('bare CR');
  });

  test('a literal that looks like a regex gives zero and a note', async () => {
    const { total, notes } = await search({ keyword: 'foo.*bar|baz' });
    expect([total, notes.join()]).toEqual([0, expect.stringContaining('mode: "regex"')]);
  });

  test('a glob that selects no file says so', async () => {
    const text = await server.text('search_text', { keyword: 'plenty', glob: '*.rs' });
    expect(text).toMatch(/No file in the workspace matches glob "\*\.rs".*include_ignored/);
  });

  test('subdir is a name, never a pattern', async () => {
    expect(await found({ keyword: 'routed', subdir: 'app/[id]' })).toEqual(['app/[id]/page.tsx:1']);
    const absolute = dowser.sandbox.path('app/i');
    for (const subdir of ['app\\i', './app/i/', absolute, 'app/i/page.tsx']) {
      expect(await found({ keyword: 'routed', subdir })).toEqual(['app/i/page.tsx:1']);
    }
  });

  test('an ignored folder is counted, and scanned live when asked for', async () => {
    const { total, coverage } = await search({ keyword: 'vendored' });
    expect([total, coverage.skipped.ignored_dirs]).toEqual([0, 1]);
    for (const args of [{ subdir: 'node_modules/pkg' }, { include_ignored: true }]) {
      expect(await found({ keyword: 'vendored', ...args })).toEqual(['node_modules/pkg/index.js:1']);
    }
  });

  test('a legacy file is counted for a Chinese keyword, and found with its encoding', async () => {
    const { result, coverage, notes } = await search({ keyword: '内存' });
    expect([places(result), coverage.skipped.not_utf8]).toEqual([['utf16.txt:2'], 1]);
    expect(notes.join()).toContain('encoding');
    expect(await found({ keyword: '内存', encoding: 'GBK', order: 'path' })).toEqual([
      'legacy.txt:1',
      'utf16.txt:2',
    ]);
    expect(await found({ keyword: 'size' })).toEqual(['legacy.txt:1']);
  });

  test('context, files and count', async () => {
    expect((await search({ keyword: 'three', context: 3 })).result).toEqual([
      {
        path: 'story.txt',
        line: 3,
        column: 3,
        preview: '  three',
        before: ['one', 'two'],
        after: ['four', 'five'],
      },
    ]);
    expect((await search({ keyword: 'return', output: 'files' })).result).toEqual([
      { path: 'odd.sh', count: 2 },
    ]);
    expect(await search({ keyword: 'return', output: 'count' })).toMatchObject({ result: [], total: 2 });
  });

  test.each([
    [{ keyword: '  ' }, /blank/],
    [{ keyword: 'a(', mode: 'regex' }, /regex is not valid.*literal/],
    [{ keyword: 'a\\nb', mode: 'regex' }, /multiline: true/],
    [{ keyword: 'a', glob: '*.{ts' }, /glob .* is not valid/],
    [{ keyword: 'a', cursor: 'nonsense' }, /cursor is damaged/],
    [{ keyword: 'a', subdir: '..' }, /outside/],
    [{ keyword: 'a', subdir: 'ap' }, /not found.*app/],
    [{ keyword: 'a', encoding: 'klingon' }, /klingon/],
    [{ keyword: 'a', regex: true }, /regex.*mode/s],
  ])('%j is refused', async (args, message) => {
    expect(await server.error('search_text', args)).toMatch(message);
  });
});

test('a workspace below a folder named node_modules is searched', async () => {
  const server = await useDowser(new Sandbox({ 'a.js': 'inside\n' }, 'node_modules/pkg')).serve();
  expect(places((await server.data('search_text', { keyword: 'inside' })).result)).toEqual(['a.js:1']);
});

test('a runaway regex ends with what was found, and others are served meanwhile', async () => {
  const run = `${'a'.repeat(50)}!`;
  // The automaton answers for ASCII lines, so only the line with `é` reaches V8.
  const dowser = useDowser({
    'a.txt': `aaa\n${run}\n`,
    'b.txt': `é${run}\n`,
    'c.txt': 'line\n'.repeat(3000),
  });
  const options = { daemon: true, env: { DOWSER_SEARCH_TIMEOUT: '3' } };
  const [slow, other] = [await dowser.serve(options), await dowser.serve(options)];
  const regex = (keyword: string, more?: object) =>
    slow.data('search_text', { keyword, mode: 'regex', ...more });
  expect(await regex('(a+)+$', { subdir: 'a.txt' })).toMatchObject({ total: 1, total_exact: true });
  expect(await regex('(.*\\n){0,40}absent', { multiline: true })).toMatchObject({
    total: 0,
    total_exact: true,
  });

  let ended = false;
  const runaway = regex('(a+)+$').finally(() => (ended = true));
  for (let call = 0; call < 5; call++)
    expect((await other.data('search_text', { keyword: 'line' })).total).toBe(3000);
  expect(ended).toBe(false);
  const { result, partial, total_exact, notes } = await runaway;
  expect([places(result), partial, total_exact]).toEqual([['a.txt:1'], true, false]);
  expect(notes.join()).toMatch(/timed out.*backtracks too much on b\.txt/);
});
