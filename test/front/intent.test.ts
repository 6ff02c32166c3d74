// What a model plainly meant is taken, by every tool, and replies are measured in bytes.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { numberedLines, sharedServer } from '../files/support.js';
import { WITH_FIXTURE } from './support.js';

const ws = sharedServer(
  {
    'ten.txt': numberedLines(10),
    'src/a.py': 'alpha = 404\n',
    'src/b.md': '# Alpha\n',
    'src/c.js': 'alpha()\n',
    'sales.csv': 'region,amount\nnorth,1\n',
    'app.log': 'ERROR disk full\n',
  },
  { flags: [...WITH_FIXTURE, '--allow-write'] },
);
const bytes = (value: unknown) =>
  Buffer.byteLength(typeof value === 'string' ? value : JSON.stringify(value));

describe('arguments', () => {
  const sql = 'select * from sales';
  test.each<[string, object, object]>([
    ['search_text', { keyword: 'alpha', wait_for_previous: true }, { keyword: 'alpha' }],
    ['search_text', { query: 'alpha', path: 'src/a.py' }, { keyword: 'alpha', subdir: 'src/a.py' }],
    ['search_text', { pattern: 'al.ha' }, { keyword: 'al.ha', mode: 'regex' }],
    ['search_text', { pattern: 'alpha(', mode: 'Literal' }, { keyword: 'alpha(' }],
    ['search_text', { keyword: 404, context: '' }, { keyword: '404' }],
    ['search_text', { keyword: 'Alpha', case_sensitive: 'True' }, { keyword: 'Alpha', case_sensitive: true }],
    ['search_text', { keyword: 'Alpha', case_sensitive: 'false' }, { keyword: 'Alpha' }],
    [
      'search_text',
      { keyword: 'alpha', extensions: ['.py', '.md'] },
      { keyword: 'alpha', extensions: '.py,.md' },
    ],
    ['search_text', { keyword: 'alpha', glob: '["*.py", "*.js"]' }, { keyword: 'alpha', glob: '*.py,*.js' }],
    ['search_text', { keyword: 'alpha', subdir: 'src/a.py:1' }, { keyword: 'alpha', subdir: 'src/a.py' }],
    ['list_files', { path: 'src', pattern: ['*.py', '*.md'] }, { subdir: 'src', pattern: '*.py,*.md' }],
    ['read_file', { path: 'ten.txt', start_line: '2' }, { file_path: 'ten.txt', start_line: 2 }],
    ['read_markdown', { path: 'src/b.md:1' }, { file_path: 'src/b.md' }],
    ['search_log_error', { path: 'app.log', query: 'disk' }, { log_path: 'app.log', keyword: 'disk' }],
    ['csv_query', { file_paths: '["sales.csv"]', sql }, { file_paths: ['sales.csv'], sql }],
    ['csv_query', { path: 'sales.csv', query: sql }, { file_paths: ['sales.csv'], sql }],
    ['wait', { id: 7, ms: '1.5', wait_for_previous: false }, { id: '7', ms: 1.5 }],
  ])('%s takes %j', async (tool, loose, strict) => {
    const answer = async (args: object) => {
      const { data, text, isError } = await ws.server.call(tool, args);
      expect(isError, text).toBe(false);
      return data?.result ?? text;
    };
    const expected = await answer(strict);
    expect(expected).not.toHaveLength(0);
    expect(await answer(loose)).toEqual(expected);
  });

  test.each([
    ['search_text', { keyword: 'a', query: 'b' }, /unknown argument query/],
    ['search_text', { keyword: ['a', 'b'] }, /keyword: .*string/],
    ['search_text', { keyword: 3.1 }, /keyword: .*string/],
    ['search_text', { keyword: 'a', context: '2.5' }, /context: .*int/],
    ['search_text', { keyword: 'a', whole_word: 'maybe' }, /whole_word: .*boolean/],
    ['search_log_error', { log_path: 'app.log', pattern: 'a|b' }, /unknown argument pattern/],
    ['workspace_info', { path: '.' }, /unknown argument path/],
  ])('%s still refuses %j', async (tool, args, message) => {
    expect(await ws.server.error(tool, args)).toMatch(message);
  });
});

test('a plugin gets untouched what its own schema takes', async () => {
  expect(await ws.server.data('echo', { path: 'ten.txt:2', tags: 'a,b' })).toEqual({
    path: 'ten.txt:2',
    tags: ['a', 'b'],
  });
});

describe('paths', () => {
  const read = (file_path: string, args = {}) => ws.server.text('read_file', { file_path, ...args });

  test.each([
    ['ten.txt:9', { start_line: 9 }],
    ['ten.txt:9:4:', { start_line: 9 }],
    ['ten.txt(9,4)', { start_line: 9 }],
    ['ten.txt:3-5', { start_line: 3, line_count: 3 }],
    ['ten.txt#L3-L5', { start_line: 3, line_count: 3 }],
    ['~/../ws/ten.txt:9', { start_line: 9 }],
  ])('reads %s', async (path, range) => {
    const expected = await read('ten.txt', range);
    expect(await read(path)).toBe(expected);
    expect(await ws.server.text('file_operation', { action: 'read', path })).toBe(expected);
  });

  test('takes a file URL, and ~/ in a search', async () => {
    expect(await read(pathToFileURL(ws.box.path('src/a.py')).href)).toBe('1\talpha = 404');
    expect((await ws.server.data('search_text', { keyword: 'alpha', subdir: '~/../ws/src' })).total).toBe(3);
  });

  test('a real name and a given line come first, and a change never drops the line', async () => {
    ws.box.write({ 'ten.txt#L2': 'odd name\n' });
    expect(await read('ten.txt#L2')).toBe('1\todd name');
    expect(await read('ten.txt:2', { start_line: 10 })).toBe('10\tline 10\n[End of file]');
    await ws.server.error('file_operation', { action: 'delete', path: 'ten.txt:2' });
    expect(existsSync(ws.box.path('ten.txt'))).toBe(true);
  });
});

describe('replies in Chinese', () => {
  test("a folder's default page stays under 8,000 bytes", async () => {
    ws.box.write(
      Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`many/${'名'.repeat(70)}${n}`, ''])),
    );
    for (const [args, limit] of [
      [{}, 8000],
      [{ max_results: 150 }, 30_000],
    ] as const) {
      const { data, text } = await ws.server.call('list_directory', { path: 'many', ...args });
      expect(Math.max(bytes(data), bytes(text))).toBeLessThan(limit);
      expect(bytes(data)).toBeGreaterThan(limit * 0.8);
      expect(text).toContain(data.next_cursor);
    }
  });

  test('a task too large for one reply comes page by page', async () => {
    const [steps, note] = [['步'.repeat(12_000), '😀'.repeat(3000)], '注'.repeat(8000)];
    const pages = [await ws.server.data('agent', { action: 'start', goal: '目标', steps, note })];
    const { task_id } = pages[0];
    while (pages.at(-1).next_cursor)
      pages.push(await ws.server.data('agent', { action: 'get', task_id, cursor: pages.at(-1).next_cursor }));
    const texts = pages.flatMap((page) => [
      page.goal,
      ...page.steps.map((step: any) => step.text),
      ...page.notes,
    ]);
    expect(texts.join('')).toBe(['目标', ...steps, note].join(''));
    expect(Math.max(...pages.map(bytes))).toBeLessThanOrEqual(30_000);
    expect((await ws.server.data('agent', { action: 'list' })).result).toEqual([pages[0]]);
  });

  test.each([
    ['many lines', `${'字'.repeat(99)}\n`.repeat(300), {}],
    ['one line', '字'.repeat(30_000), { line_count: 1 }],
  ])('read_file and read_markdown page %s by bytes', async (name, content, args) => {
    ws.box.write({ [name]: content });
    let seen = '';
    for (let next: object | undefined = {}; next;) {
      const page = await ws.server.text('read_file', { file_path: name, ...args, ...next });
      expect(bytes(page)).toBeLessThanOrEqual(30_000);
      seen += page.replace(/[^字]/g, '');
      const onward = /go on with (\w+)=(\d+)/.exec(page);
      next = onward ? { [onward[1]]: Number(onward[2]) } : undefined;
    }
    expect(seen).toBe(content.replaceAll('\n', ''));
    const markdown = await ws.server.text('read_markdown', { file_path: name });
    expect(bytes(markdown)).toBeLessThanOrEqual(30_000);
    expect(markdown).toMatch(/go on with read_file and start_line=/);
  });
});
