// `list_files`, the filters that it shares with search, `workspace_info` and `reindex`, through the built server.
import { utimesSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Dowser, type Server } from '../support/server.js';

const PATHS = [
  'README.md',
  'lib/a.test.ts',
  'lib/src/b.ts',
  'src/(group)/c.TSX',
  'src/a.ts',
  'src/test/d.py',
];
const [README, A_TEST, B, C, A, D] = PATHS;
const dowser = new Dowser({
  ...Object.fromEntries(PATHS.map((path, index) => [path, 'word\n'.padEnd(1024 + 256 * index)])),
  'node_modules/e.js': '',
});
let server: Server;
beforeAll(async () => void (server = await dowser.serve()));
afterAll(() => dowser.close());

const paths = ({ result }: any) => result.map(({ path }: any) => path);
const searched = async (args: object) =>
  paths(await server.data('search_text', { keyword: 'word', order: 'path', ...args }));

test.each([
  ['*.ts', [A_TEST, B, A]],
  ['*.{md,py}', [README, D]],
  ['*.md, *.py', [README, D]],
  ['a.*', [A_TEST, A]],
  ['*EAD*', [README]],
  ['src/**/*.ts', [A]],
  ['**/src/*.ts', [B, A]],
  ['src\\test\\*', [D]],
  ['./lib/', [A_TEST, B]],
  ['src/(group)/*', [C]],
  ['[!a-c].*', [D]],
  ['!**/test/**', [README, A_TEST, B, C, A]],
  ['!src', [README, A_TEST]],
  ['*.ts,!*.test.*', [B, A]],
])('the glob %s', async (glob, expected) => {
  expect(paths(await server.data('list_files', { pattern: glob }))).toEqual(expected);
  expect(await searched({ glob })).toEqual(expected);
});

test.each(['.py,.tsx', 'PY, tsx', '*.py；*.tsx'])('the extensions %s', async (extensions) => {
  expect(await searched({ extensions })).toEqual([C, D]);
});

test('a glob follows files that come and go', async () => {
  const listed = async () => paths(await server.data('list_files', { pattern: '*.md' }));
  expect(await listed()).toEqual([README]);
  dowser.sandbox.write({ '.ignore': 'README.md', 'new.md': '' });
  expect(await listed()).toEqual(['new.md']);
  dowser.sandbox.write({ '.ignore': 'new.md\n.ignore' });
  expect(await listed()).toEqual([README]);
});

test('sizes, orders and pages', async () => {
  expect((await server.data('list_files', { subdir: 'lib' })).result[0]).toEqual({
    path: A_TEST,
    size_kb: 1.25,
    suffix: '.ts',
  });
  utimesSync(dowser.sandbox.path(B), 4e9, 4e9);
  expect(paths(await server.data('list_files', { sort: 'modified' }))[0]).toBe(B);
  for (const [sort, expected] of [
    ['path', PATHS],
    ['size', PATHS.toReversed()],
  ] as const) {
    const first = await server.data('list_files', { sort, max_results: 4 });
    const second = await server.data('list_files', { sort, cursor: first.next_cursor });
    expect([[...paths(first), ...paths(second)], second.total, second.next_cursor]).toEqual([
      expected,
      6,
      undefined,
    ]);
  }
});

test('an empty list names the remedies', async () => {
  expect(await server.text('list_files', { pattern: 'e.js' })).toMatch(/use query.*include_ignored/);
  expect(paths(await server.data('list_files', { pattern: 'e.js', include_ignored: true }))).toEqual([
    'node_modules/e.js',
  ]);
});

test('reindex reports progress, and workspace_info its result', async () => {
  const steps: number[] = [];
  const call = { name: 'reindex', arguments: { full: true } };
  const reply: any = await server.client.callTool(call, {
    onprogress: ({ progress }) => steps.push(progress),
  });
  expect([reply.structuredContent.files_indexed, steps[0]]).toEqual([6, 0]);
  expect((await server.data('reindex', { subdir: 'lib' })).files).toBe(2);
  const info = await server.data('workspace_info');
  expect(info).toMatchObject({
    workspace: dowser.sandbox.root,
    file_count: 6,
    ignored_dirs: ['node_modules'],
    top_folders: [
      { path: 'src', files: 3 },
      { path: 'lib', files: 2 },
    ],
    index: { state: 'ready', files_pending: 0 },
  });
  expect([info.languages[0], info.index.bytes > 0]).toEqual([{ suffix: '.ts', files: 3 }, true]);
});
