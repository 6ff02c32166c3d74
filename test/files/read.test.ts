import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bytes, GBK, numberedLines, sha256, sharedServer, utf16 } from './support.js';

const PNG = bytes(Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.alloc(40));
const ws = sharedServer({
  'ten.txt': numberedLines(10),
  'src/server/router.ts': 'export const route = 1;\n',
  '.env': 'KEY=1',
  '.git/config': '',
  '.ignore': 'out/\n',
  'out/app.log': 'x\n',
  '../ws-other/s.txt': 'outside',
});
const read = (file_path: string, args = {}) => ws.server.text('read_file', { file_path, ...args });
const refusal = (file_path: string, args = {}) => ws.server.error('read_file', { file_path, ...args });

describe('read_file', () => {
  test.each([
    [{ start_line: 3, line_count: 2 }, '3\tline 3\n4\tline 4\n[10 lines in all; go on with start_line=5]'],
    [{ start_line: -2 }, '9\tline 9\n10\tline 10\n[End of file]'],
    [{ start_line: 10, line_count: 1 }, '10\tline 10\n[End of file]'],
    [{ start_line: -99, line_count: 1 }, '1\tline 1\n[10 lines in all; go on with start_line=2]'],
  ])('reads the range %j', async (range, text) => {
    expect(await read('ten.txt', range)).toBe(text);
  });

  test('says why a range is wrong', async () => {
    expect(await refusal('ten.txt', { start_line: 11 })).toMatch(/has 10 lines/);
    expect(await refusal('ten.txt', { start_line: 0 })).toMatch(/counts from 1/);
    expect(await refusal('ten.txt', { start_column: 50 })).toMatch(/ends before start_column 50/);
    expect(await refusal('ten.txt', { encoding: 'klingon' })).toMatch(/not a supported encoding/);
  });

  test.each([
    ['crlf', '中文\r\nb\r\n', {}],
    ['bom', '\ufeff中文\nb', {}],
    ['utf16', utf16('中文\r\nb\r\n'), { encoding: 'gbk' }],
    ['utf16be', utf16('中文\nb').swap16(), {}],
    ['gbk', bytes(GBK, '\nb\n'), { encoding: 'GB18030' }],
  ])('reads %s like the plain file', async (name, content, args) => {
    ws.box.write({ [name]: content });
    expect(await read(name, args)).toBe('1\t中文\n2\tb');
  });

  test('ends lines only at LF, also where UTF-16 has that byte inside characters', async () => {
    ws.box.write({ feeds: utf16('\u0a05\u4e00上\ra\nb') });
    expect(await read('feeds')).toBe('1\t\u0a05\u4e00上\ra\n2\tb');
  });

  test('never garbles a legacy file unasked', async () => {
    ws.box.write({ 'legacy.c': bytes('int a;\n// ', GBK, '\n') });
    expect(await refusal('legacy.c')).toMatch(/Line 2 of legacy.c is not valid UTF-8. Pass encoding/);
    expect(await read('legacy.c', { line_count: 1 })).toMatch(/^1\tint a;/);
    expect(await read('legacy.c', { encoding: 'utf-8' })).toContain('// \ufffd');
  });

  test('pages through a long file, giving each line once', async () => {
    ws.box.write({ 'long.txt': numberedLines(9000) });
    let seen = '';
    for (let next: string | undefined = '1'; next;) {
      const page = await read('long.txt', { start_line: Number(next) });
      expect(page.length).toBeLessThan(30_000);
      next = /go on with start_line=(\d+)/.exec(page)?.[1];
      seen += page.replace(/\[.*\]$/, '').replace(/^\d+\t/gm, '');
    }
    expect(seen).toBe(numberedLines(9000));
  });

  test('reads any range of a file far over the whole-file limit', async () => {
    const row = (n: number) => `${n} ${'字'.repeat(n % 170)}`;
    ws.box.write({ 'out/huge.txt': Array.from({ length: 135_000 }, (_, i) => row(i + 1)).join('\n') });
    for (const n of [1, ...fc.sample(fc.integer({ min: 2, max: 134_000 }), { seed: 6, numRuns: 8 })]) {
      const text = await read('out/huge.txt', { start_line: n, line_count: 1 });
      expect(text).toMatch(new RegExp(`^${n}\t${row(n)}\n.*start_line=${n + 1}\\]$`));
    }
    expect(await read('out/huge.txt', { start_line: -1 })).toBe(`135000\t${row(135_000)}\n[End of file]`);
    expect(await refusal('out/huge.txt', { start_line: 200_000 })).toMatch(/has 135000 lines/);
  });

  test('clips a long line between code points, and can go on inside it', async () => {
    const line = `a${'😀'.repeat(40_000)}z`;
    ws.box.write({ 'min.js': `${line}\nnext\n` });
    expect(await read('min.js')).toBe(
      `1\ta${'😀'.repeat(999)}… [clipped; go on with start_column=1001]\n2\tnext`,
    );
    let seen = '';
    for (let column: string | undefined = '1'; column;) {
      const page = await read('min.js', { start_column: Number(column), line_count: 1 });
      column = /start_column=(\d+)/.exec(page)?.[1];
      seen += /^1\t([^…\n]*)/.exec(page)![1];
    }
    expect(seen).toBe(line);
  });

  test.each([
    ['sales.XLSX', 'PK\x03\x04', 'csv_profile'],
    ['shop.db', 'SQLite format 3', 'query_sqlite'],
  ])('names the tool that reads %s', async (name, start, tool) => {
    ws.box.write({ [name]: Buffer.concat([Buffer.from(start), Buffer.alloc(2048)]) });
    expect(await refusal(name)).toContain(tool);
  });

  test('tells empty, binary and image files from text', async () => {
    ws.box.write({ empty: '', 'a.bin': Buffer.alloc(2048), 'nul.ts': 'a\0b', 'a.png': PNG, 'big.png': PNG });
    truncateSync(ws.box.path('big.png'), 3_000_000);
    expect(await read('empty')).toBe('[The file is empty.]');
    expect(await refusal('a.bin')).toMatch(/binary file \(2 KB\)/);
    expect(await read('nul.ts')).toBe('1\ta\0b');
    const { content } = await ws.server.call('read_file', { file_path: 'a.png' });
    expect(content[0]).toEqual({ type: 'image', mimeType: 'image/png', data: PNG.toString('base64') });
    expect(await refusal('big.png')).toMatch(/over the 2 MB/);
  });

  test.each([
    ['src/server/ruoter.ts', 'src/server/router.ts'],
    ['router.ts', 'src/server/router.ts'],
    ['src/server/router.js', 'src/server/router.ts'],
    ['SRC/Server/Router.ts', 'src/server/router.ts'],
    ['src/sever', 'src/server'],
    ['out/ap.log', 'out/app.log'],
  ])('for the wrong path %s, suggests %s first', async (wrong, real) => {
    expect((await refusal(wrong)).split(': ')[1].split(', ')[0]).toBe(real);
  });

  test.skipIf(process.platform === 'win32')('no tool waits on a pipe', async () => {
    execFileSync('mkfifo', [ws.box.path('pipe')]);
    expect(await refusal('pipe')).toMatch(/pipe, socket or device/);
    expect(await ws.server.error('read_markdown', { file_path: 'pipe' })).toMatch(/pipe, socket or device/);
    expect(await ws.server.error('search_log_error', { log_path: 'pipe' })).toMatch(/pipe, socket or device/);
    expect(await ws.server.data('get_file_info', { path: 'pipe' })).toMatchObject({ kind: 'special' });
    expect(await refusal('src')).toMatch(/list_directory/);
  });
});

describe('paths', () => {
  symlinkSync('../ws-other', ws.box.path('link'));

  test.each([
    ['read_file', 'file_path'],
    ['read_markdown', 'file_path'],
    ['search_log_error', 'log_path'],
    ['get_file_info', 'path'],
    ['list_directory', 'path'],
    ['project_tree', 'subdir'],
  ])('%s goes through the guard', async (tool, argument) => {
    expect(await ws.server.error(tool, { [argument]: 'link/s.txt' })).toMatch(/outside the workspace/);
    expect(await ws.server.error(tool, { [argument]: '../ws-other/s.txt' })).toMatch(/outside the workspace/);
    expect(await ws.server.error(tool, { [argument]: '.git/config' })).toMatch(/belongs to .git/);
    expect(await ws.server.error(tool, { [argument]: '.env' })).toMatch(/--allow-secrets/);
  });

  test('a root given through a link works in both spellings, and secrets can be allowed', async () => {
    const alias = join(ws.box.base, 'alias');
    symlinkSync(ws.box.root, alias);
    const server = await ws.dowser.serve({ flags: ['--workspace', alias, '--allow-secrets'] });
    for (const root of [alias, ws.box.root]) {
      expect(await server.text('read_file', { file_path: join(root, '.env') })).toBe('1\tKEY=1');
    }
  });

  test('the exact name comes first, then the only one that looks the same', async () => {
    ws.box.write({
      'cafe\u0301.txt': 'nfd',
      'shot 1\u202fPM.txt': 'narrow',
      'a b': 'plain',
      'a\u00a0b': 'no-break',
    });
    expect(await read('caf\u00e9.txt')).toBe('1\tnfd');
    expect(await read('shot 1 PM.txt')).toBe('1\tnarrow');
    expect(await read('a b')).toBe('1\tplain');
    expect(await read('a\u00a0b')).toBe('1\tno-break');
  });
});

describe('list_directory', () => {
  test('gives folders first, with sizes, and marks what is protected', async () => {
    ws.box.write({ 'd/a.txt': 'abc', 'd/z/b': '', 'd/.env': 'KEY=1', 'd/.dowser-0123456789abcdef.tmp': '' });
    const { data, text } = await ws.server.call('list_directory', { path: 'd' });
    expect(data.result).toEqual([
      { name: 'z', kind: 'directory' },
      { name: '.env', kind: 'file', protected: true },
      { name: 'a.txt', kind: 'file', size: 3 },
    ]);
    expect(text).toBe('d/ has 3 items\nz/\n.env\tprotected\na.txt\t3 B');
    expect(await ws.server.error('list_directory', { path: 'ten.txt' })).toMatch(/not a folder/);
  });

  test('pages within the budget, giving each name once', async () => {
    const names = Array.from({ length: 400 }, (_, i) => `${1000 + i}${'n'.repeat(100)}`);
    ws.box.write(Object.fromEntries(names.map((name) => [`out/many/${name}`, ''])));
    const seen = [];
    let cursor;
    do {
      const page = await ws.server.data('list_directory', { path: 'out/many', max_results: 1000, cursor });
      seen.push(...page.result.map((item) => item.name));
      cursor = page.next_cursor;
    } while (cursor);
    expect(seen).toEqual(names);
  });
});

describe('get_file_info', () => {
  const info = (path: string) => ws.server.data('get_file_info', { path });

  test('describes a file and a folder', async () => {
    const file = { kind: 'file', size: 71, line_count: 10, sha256: sha256(numberedLines(10)), indexed: true };
    expect(await info('ten.txt')).toMatchObject({ ...file, permissions: expect.stringMatching(/^6\d\d$/) });
    expect(await info('src')).toMatchObject({ kind: 'directory', item_count: 1, indexed: true });
  });

  test('says why a file is not indexed', async () => {
    expect(await info('out/app.log')).toMatchObject({
      indexed: false,
      why_not_indexed: expect.stringMatching(/ignore/),
    });
  });

  test('does not hash a file over 2 GB', async () => {
    ws.box.write({ 'out/sparse': '' });
    truncateSync(ws.box.path('out/sparse'), 2 ** 31 + 1);
    expect(await info('out/sparse')).toMatchObject({
      binary: true,
      note: expect.stringMatching(/left out above 2 GB/),
    });
  });
});

describe('with writing off', () => {
  test('file_operation is read-only, and a write says how to turn it on', async () => {
    const { tools } = await ws.server.client.listTools();
    expect(tools.find((tool) => tool.name === 'file_operation')!.annotations).toMatchObject({
      readOnlyHint: true,
    });
    for (const action of ['write', 'replace', 'copy', 'move', 'delete']) {
      expect(await ws.server.error('file_operation', { action, path: 'ten.txt' })).toMatch(
        /--allow-write.*MCP_ALLOW_WRITE/,
      );
    }
    expect(ws.text('ten.txt')).toBe(numberedLines(10));
  });

  test('its four reading actions work with the files toolset alone', async () => {
    const server = await ws.dowser.serve({ flags: ['--toolsets', 'files'] });
    const run = (args) => server.text('file_operation', args);
    expect(await run({ action: 'list', path: 'src' })).toContain('server/');
    expect(await run({ action: 'read', path: 'ten.txt', start_line: -1 })).toContain('10\tline 10');
    expect(await run({ action: 'find', pattern: 'router.*' })).toContain('router.ts');
    expect(await run({ action: 'grep', path: 'src', keyword: 'route =' })).toContain(
      'export const route = 1;',
    );
    expect(await server.error('file_operation', { action: 'grep' })).toMatch(/needs keyword/);
  });
});
