// What a page shows, and what it says of the files that it could not search.
import { execFileSync } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useDowser } from '../support/server.js';

test.each(['literal', 'ranked'])(
  'with context, every line of a %s search keeps its indentation',
  async (mode) => {
    const server = await useDowser({ 'a.py': 'class A:\n    def save(self):\n\t\treturn 1  \n' }).serve();
    const { text, data } = await server.call('search_text', { keyword: 'save', mode, context: 1 });
    expect(data.result).toMatchObject([
      { before: ['class A:'], preview: '    def save(self):', after: ['\t\treturn 1'] },
    ]);
    expect(text).toContain('2:     def save(self):');
  },
);

test.each([1, 2, 4, 7])('multiline pages of %i lines hold whole matches', async (max_results) => {
  const server = await useDowser({ 'a.go': 'begin\nmiddle\nend\nother\n'.repeat(5) }).serve();
  const request = { keyword: 'begin\\n.*\\nend', mode: 'regex', multiline: true, max_results };
  const seen: string[] = [];
  let cursor;
  do {
    const page = await server.data('search_text', { ...request, cursor });
    expect(page.result.length % 3).toBe(0);
    seen.push(...page.result.map(({ preview }: any) => preview));
    cursor = page.next_cursor;
  } while (cursor);
  expect(seen.join()).toBe(Array(5).fill('begin,middle,end').join());
});

test('a default page stays under 8,000 bytes, a chosen one under 30,000, and both go on', async () => {
  const server = await useDowser({ 'a.txt': `针${'中'.repeat(190)}\n`.repeat(200) }).serve();
  for (const [max_results, limit] of [
    [undefined, 8000],
    [200, 30_000],
  ]) {
    const { text, data: page } = await server.call('search_text', { keyword: '针', max_results });
    expect(Math.max(Buffer.byteLength(text), Buffer.byteLength(JSON.stringify(page)))).toBeLessThan(limit!);
    const next = await server.data('search_text', { keyword: '针', cursor: page.next_cursor });
    expect(next.result[0].line).toBe(page.result.length + 1);
  }
});

test.runIf(process.platform === 'linux').each([
  [
    'a name that is not UTF-8',
    (root: string) => writeFileSync(Buffer.from(`${root}/caf\xe9.txt`, 'latin1'), 'needle\n'),
  ],
  [
    'a line too long to hold',
    (root: string) => {
      writeFileSync(`${root}/long.txt`, 'x'.repeat(10_000));
      truncateSync(`${root}/long.txt`, 140 * 2 ** 20);
    },
  ],
])('%s makes the answer partial, before and after indexing', async (_, make) => {
  const dowser = useDowser({ 'a.txt': 'other\n' });
  make(dowser.sandbox.root);
  expect((await dowser.cli(['search', 'needle'])).code).toBe(2);
  const server = await dowser.serve();
  await server.data('reindex');
  expect(await server.data('search_text', { keyword: 'needle' })).toMatchObject({
    partial: true,
    total_exact: false,
  });
  expect((await server.data('search_text', { keyword: 'needle', subdir: 'a.txt' })).total_exact).toBe(true);
});

test.each([
  [{ keyword: 'alpha\\|omega', mode: 'regex' }, /a\.txt:1.*backslashes/],
  [{ keyword: 'alpha\\|omega' }, /a\.txt:1.*backslashes/],
  [{ keyword: 'alp\\+ha', mode: 'regex' }, /backslashes/],
  [{ keyword: 'absent\\|missing', mode: 'regex' }, /drop the backslash/],
  [{ keyword: 'onlyInTracked' }, /dist\/kept\.js:2, which git tracks/],
  [{ keyword: 'tracked only', mode: 'ranked' }, /dist\/kept\.js:2, which git tracks/],
])('%j finds nothing, and says why', async (request, note) => {
  const dowser = useDowser({
    'a.txt': 'alpha\n',
    '.gitignore': 'dist\n',
    'dist/kept.js': '\nonlyInTracked\n',
  });
  for (const args of ['init -q', 'add -f dist/kept.js'])
    execFileSync('git', args.split(' '), { cwd: dowser.sandbox.root });
  const { total, notes } = await (await dowser.serve()).data('search_text', request);
  expect([total, notes.join()]).toEqual([0, expect.stringMatching(note)]);
});
