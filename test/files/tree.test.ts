import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawTree } from '../../src/files/tree.js';
import { runs } from '../support/engine.js';
import { sharedServer } from './support.js';

const names = [
  'README.md',
  'src/a, b.ts',
  'src/main.ts',
  'src/util/deep/x.ts',
  'node_modules/p/i.js',
  '.env',
];
const ws = sharedServer(Object.fromEntries(names.map((name) => [name, 'x'])));
const tree = (args = {}) => ws.server.text('project_tree', args);

test('a small project is shown whole, down to max_depth', async () => {
  expect(await tree()).toMatch(
    /^\.\/ \(4\)\n {2}README.md\n {2}src\/ \(3\)\n {4}"a, b.ts", main.ts\n {4}util\/ \(1\)\n {6}deep\/ \(1\)\n.*left out: node_modules\.$/,
  );
  expect(await tree({ subdir: 'src', max_depth: 1 })).toMatch(
    /^src\/ \(3\)\n.*main.ts\n {2}util\/ \(1\)\n\(n\)/,
  );
  expect(await tree({ subdir: 'node_modules' })).toMatch(/no searchable files.*list_directory/);
});

test('a big folder folds into a count, and the small ones stay open', async () => {
  ws.box.write(Object.fromEntries(Array.from({ length: 600 }, (_, i) => [`data/measurement-${i}.csv`, 'x'])));
  expect(await tree()).toMatch(/data\/ \(600\)\n {2}src[^]*main.ts[^]*folded into counts/);
  const opened = await tree({ subdir: 'data' });
  expect(opened).toMatch(/measurement-0.csv[^]*\+ \d+ files/);
  expect(opened.length).toBeLessThanOrEqual(6000);
});

test('any tree fits its budget, and is whole unless it says that it is folded', () => {
  const folder = fc.array(fc.constantFrom('a', 'bb', 'long-folder-name', '文档', 'e'), { maxLength: 4 });
  const check = (folders: string[][], budget: number) => {
    const paths = folders.map((parts, i) => [...parts, `f${i}.c`].join('/')).sort();
    const { text, folded } = drawTree(paths, { path: '', title: '.', max_depth: 5, max_chars: budget });
    expect(text.length).toBeLessThanOrEqual(budget);
    expect(text.split('.c').length - 1 < paths.length).toBe(folded);
  };
  const input = [
    fc.array(folder, { minLength: 1, maxLength: 200, size: 'max' }),
    fc.integer({ min: 20, max: 3000 }),
  ] as const;
  fc.assert(fc.property(...input, check), runs(200));
});
