// Reviewing a branch: its changed symbols, its changed lines, and the diffs and old versions of its files.
import { createHash } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { places, runs } from '../support/engine.js';
import { Dowser, type Server } from '../support/server.js';
import { filler, Repo } from './support.js';

const dowser = new Dowser();
const repo = (name: string, files?: ConstructorParameters<typeof Repo>[1]) =>
  new Repo(dowser.sandbox.path(name), files);
let server: Server;

const CART = `import math

class Cart:
    def total(self):
        return price(1)  # TODO round

    def clear(self):
        self.items = []

    def size(self):
        return 0

def price(item):
    return 1

def unused():
    return None
`;
const NEW_CART = `import math
import os

def price(item):
    return 1

class Cart:
    def total(self):
        return price(1)  # TODO round

    def clear(self, keep):
        self.items = [price(2)]  # TODO keep

    def add(self):
        return 1
`;
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
/** 你好 in GB18030. */
const legacy = (text: string) => Buffer.concat([Buffer.from([0xc4, 0xe3, 0xba, 0xc3]), Buffer.from(text)]);

beforeAll(async () => {
  const shop = repo('shop', {
    'cart.py': CART,
    'gone.py': 'def old():\n    pass\n',
    '旧 name.py': `def kept():\n    return """\n${filler('kept')}"""\n`,
    'crlf.py': 'def a():\n    pass  # TODO a\n\ndef b():\n    pass\n',
    'wide.txt': utf16('上 TODO one\ntwo\n'),
    'legacy.txt': legacy('\n'),
    'notes.md': 'TODO write\n',
  });
  shop.git('checkout', '-b', 'topic');
  shop.git('mv', '旧 name.py', '新 name.py');
  shop.commit('Work', { 'gone.py': null, 'notes.md': 'TODO write\nmore\n' });
  shop.git('checkout', 'main');
  shop.commit('Theirs', { 'theirs.py': 'def theirs():\n    pass\n' });
  shop.git('checkout', 'topic');
  shop.write({
    'cart.py': NEW_CART,
    'fresh.py': 'def fresh():\n    pass  # TODO fresh\n',
    'crlf.py': 'def a():\r\n    pass  # TODO a\r\n\r\ndef b():\r\n    return 2\r\n',
    'wide.txt': utf16('上 TODO one\ntwo\nTODO three\n'),
    'legacy.txt': legacy('!\n'),
  });
  server = await dowser.serve();
  await server.ready();
});
afterAll(() => dowser.close());

const outline = async (path: string, more = {}) =>
  (await server.data('outline', { path, changed: 'main', ...more })).result.map(
    ({ path, name, status }: any) => `${path.replace('shop/', '')} ${name} ${status}`,
  );
const diff = (path: string, more = {}) =>
  server.text('read_file', { file_path: path, changed: 'main', ...more });

describe('outline with changed', () => {
  test('lists what was added, modified and deleted, and not what only moved', async () => {
    expect(await outline('shop')).toEqual([
      'cart.py Cart.clear modified',
      'cart.py Cart.add added',
      'cart.py Cart.size deleted',
      'cart.py unused deleted',
      'crlf.py b modified',
      'fresh.py fresh added',
      'gone.py old deleted',
    ]);
  });

  test('names the changes that no symbol holds', async () => {
    expect((await server.data('outline', { path: 'shop', changed: 'main' })).notes).toEqual([
      'Renamed: shop/旧 name.py to shop/新 name.py.',
      '4 other files changed, in no symbol: shop/新 name.py (renamed), shop/legacy.txt, shop/notes.md, shop/wide.txt.',
      '1 listed file also changed outside symbols, as in imports: shop/cart.py.',
    ]);
  });

  test('shows a change of signature', async () => {
    expect(await server.text('outline', { path: 'shop/cart.py', changed: 'main' })).toContain(
      '11-12 modified method Cart.clear [signature +keep]',
    );
  });

  const many = Array.from({ length: 20 }, (_, at) => `option_${at}`).join(',\n  ');
  test.each([
    ['a.py', 'def f(a, b, c, d): ...', 'def f(b, c, x, d): ...', ' [signature -a +x]'],
    ['b.py', 'def f(a, b, c=(1, 2)): ...', 'def f(b, x="),"): ...', ' [signature -a -c=(1, 2) +x="),"]'],
    ['c.py', 'def f(a, b): ...', 'def f(b, a): ...', ' [signature -a +a]'],
    [
      'd.py',
      `def f(${many}, a):\n  pass`,
      `def f(${many},\n  # It's new (\n  a, b,\n):\n  pass`,
      ' [signature +b]',
    ],
    [
      'j.py',
      `def f(a, ${many}, b) -> R:\n  pass`,
      `def f(${many}, c) -> R:\n  pass`,
      ' [signature -a -b +c]',
    ],
    ['e.py', `def f(${many}):\n  pass`, `def f(\n  ${many},  # Why\n):\n  return 1`, ''],
    ['f.ts', `function f(${many}): A {}`, `function f(${many}): B { g(); }`, ' [signature -A +B]'],
    ['g.ts', `const f = (${many}) => a();`, `const f = (${many}) => b();`, ''],
    ['h.ts', `function f(${many}, a: Map<A, B>) {}`, `function f(${many}) {}`, ' [signature -a: Map<A, B>]'],
    [
      'i.py',
      'def f(option_0):\n  pass',
      `def f(${many}):\n  pass`,
      ' [signature +option_1 +option_2 +option_3 +option_4 +option_5 +14 more]',
    ],
  ])('compares the whole of two signatures, in %s', async (path, before, after, shown) => {
    repo(`signed-${path}`, { [path]: before }).write({ [path]: after });
    const text = await server.text('outline', { path: `signed-${path}/${path}`, changed: 'HEAD' });
    expect(/modified function f(.*)/.exec(text)?.[1]).toBe(shown);
  });

  test('takes a deleted file', async () => {
    expect(await outline('shop/gone.py')).toEqual(['gone.py old deleted']);
  });

  test('at the top level, a class is modified by its members', async () => {
    expect(await outline('shop/cart.py', { max_depth: 1 })).toEqual([
      'cart.py Cart modified',
      'cart.py unused deleted',
    ]);
  });
});

describe('changed_lines', () => {
  const search = (more = {}) =>
    server.data('search_text', {
      keyword: 'TODO',
      subdir: 'shop',
      changed: 'main',
      changed_lines: true,
      ...more,
    });
  const ADDED = ['shop/cart.py:12', 'shop/fresh.py:2', 'shop/wide.txt:3'];

  test.each([
    {},
    { mode: 'regex' },
    { mode: 'ranked' },
    { mode: 'regex', multiline: true, keyword: 'TODO[^#]' },
  ])('keeps only the new lines with %j', async (more) => {
    expect(places((await search(more)).result).sort()).toEqual(ADDED);
  });

  test.each(['count', 'files'])('counts only them in the output %s', async (output) => {
    expect(await search({ output })).toMatchObject({ total: 3, total_exact: true });
  });

  test('also looks at the whole file', async () => {
    expect(places((await search({ also: ['import math'] })).result)).toEqual(['shop/cart.py:12']);
  });

  test('a match on an old line is pointed out', async () => {
    expect((await search({ keyword: 'TODO write' })).notes.join()).toMatch(/has not changed.*notes.md:1/);
  });

  test('keeps the new references', async () => {
    const request = { name: 'price', subdir: 'shop', changed: 'main', changed_lines: true };
    expect(places((await server.data('find_references', request)).result)).toEqual(['shop/cart.py:12']);
  });

  test('needs changed', async () => {
    expect(await server.error('search_text', { keyword: 'a', changed_lines: true })).toMatch(/needs changed/);
  });
});

describe('read_file with changed', () => {
  test("gives one symbol's diff", async () => {
    expect((await diff('shop/crlf.py', { symbol: 'b' })).split('\n')).toEqual([
      '@@ -4,2 +4,2 @@',
      ' def b():',
      '-    pass',
      '+    return 2',
      expect.stringMatching(/^\[Changed since commit \w+: \+1 -1\]$/),
    ]);
  });

  test.each([
    ['shop/cart.py', { symbol: 'unused' }, '-def unused():'],
    ['shop/gone.py', {}, '-def old():'],
    ['shop/fresh.py', {}, '@@ -0,0 +1,2 @@'],
    ['shop/wide.txt', {}, ' two\n+TODO three'],
    ['shop/legacy.txt', { encoding: 'gb18030' }, '-你好\n+你好!'],
    ['shop/新 name.py', {}, 'where it was shop/旧 name.py]'],
    ['shop/crlf.py', { symbol: 'a' }, 'No line of this part has changed'],
  ])('of %s with %j', async (path, more, expected) => {
    expect(await diff(path, more)).toContain(expected);
  });

  test.each([
    ['shop/legacy.txt', {}, /Pass encoding/],
    ['shop', {}, /is a folder/],
    ['shop/nope.py', {}, /not found/],
    ['shop/cart.py', { symbol: 'nope' }, /No symbol nope/],
    ['shop/cart.py', { revision: 'main' }, /not both/],
  ])('refuses %s with %j', async (path, more, message) => {
    expect(await server.error('read_file', { file_path: path, changed: 'main', ...more })).toMatch(message);
  });

  test('a long diff goes on where it was cut', async () => {
    const long = repo('long', { 'a.txt': filler('old', 5000) });
    long.write({ 'a.txt': filler('new', 5000) });
    let [text, added] = ['start_line=1]', 0];
    for (
      let next;
      (next = /Go on with start_line=(\d+)|^start_line=(1)/.exec(text));
      added += text.split('\n+').length - 1
    )
      text = await diff('long/a.txt', { start_line: Number(next[1] ?? next[2]) });
    expect(added).toBe(5000);
  });

  test('for any edit, the diff turns the old text into the new, and its added lines are the changed ones', async () => {
    const lines = fc.array(fc.constantFrom('x a', 'x b', 'x }', '-- x', '@@ x', 'x 中'), {
      minLength: 1,
      maxLength: 30,
    });
    const pairs = fc
      .sample(fc.tuple(lines, lines), runs(8))
      .map((pair) => pair.map((each) => `${each.join('\n')}\n`));
    const side = (at: number) => Object.fromEntries(pairs.map((pair, name) => [name, pair[at]]));
    repo('random', side(0)).write(side(1));
    for (const [name, [before, after]] of pairs.entries()) {
      const patch = (await diff(`random/${name}`)).replace(/\[.*\]$/, '');
      expect(applyPatch(before, patch)).toBe(after);
      const request = {
        keyword: 'x',
        subdir: `random/${name}`,
        changed: 'main',
        changed_lines: true,
        output: 'count',
      };
      expect((await server.data('search_text', request)).total).toBe(patch.split('\n+').length - 1);
    }
  });
});

describe('read_file with revision', () => {
  test.each([
    ['shop/cart.py', { symbol: 'Cart.size' }, '10\t    def size(self):\n11\t        return 0\n[As in commit'],
    ['shop/cart.py', { start_line: -1 }, '17\t    return None'],
    ['shop/gone.py', {}, '1\tdef old():'],
    ['shop/新 name.py', { line_count: 1 }, 'where it was shop/旧 name.py'],
  ])('reads %s with %j', async (path, more, expected) => {
    expect(await server.text('read_file', { file_path: path, revision: 'main', ...more })).toContain(
      expected,
    );
  });

  test('says that a file was not there yet', async () => {
    expect(await server.error('read_file', { file_path: 'shop/fresh.py', revision: 'main' })).toMatch(
      /is not in commit/,
    );
  });
});

describe('submodules', () => {
  let inner: Repo;
  beforeAll(() => {
    const library = new Repo(join(dowser.sandbox.base, 'library'), {
      'a.py': 'def a():\n    pass\n',
      'b.py': '',
    });
    const app = repo('app', { 'main.py': '' });
    app.git('submodule', 'add', library.folder, 'lib');
    app.commit('Add the library');
    inner = repo('app/lib');
    inner.commit('Inside', { 'a.py': 'def a():\n    return 1\n' });
    inner.write({ 'c.py': 'def c():\n    pass\n' });
  });

  test('their commits and their untracked files are changes', async () => {
    expect(await server.data('outline', { path: 'app', changed: 'main' })).toMatchObject({
      result: [
        { path: 'app/lib/a.py', status: 'modified' },
        { path: 'app/lib/c.py', status: 'added' },
      ],
      total_exact: true,
    });
  });

  test("a file's diff agrees with that list", async () => {
    expect(await diff('app/lib/a.py')).toContain('+    return 1');
  });

  test('all of a new one is added', async () => {
    expect((await server.data('list_files', { subdir: 'app', changed: 'HEAD~' })).result).toContainEqual(
      expect.objectContaining({ path: 'app/lib/b.py', status: 'added' }),
    );
  });

  test('one that lacks the commit is named', async () => {
    inner.write({ '.git': null });
    inner.git('init');
    inner.commit('Unrelated');
    expect(await server.data('list_files', { subdir: 'app', changed: 'main' })).toMatchObject({
      total_exact: false,
      notes: [expect.stringContaining('1 submodule could not be compared with the revision: app/lib.')],
    });
  });
});

describe('files that git stores through a filter', () => {
  const pointer = (text: string) =>
    `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update(text).digest('hex')}\nsize ${text.length}\n`;
  const list = (pattern: string) => server.data('list_files', { subdir: 'big', changed: 'main', pattern });

  beforeAll(() => {
    const big = repo('big', {
      '.gitattributes': '*.bin filter=lfs\n*.up filter=upper\n',
      'touched.bin': pointer('one'),
      'edited.bin': pointer('one'),
    });
    big.git('config', 'filter.upper.clean', 'tr a-z A-Z');
    big.commit('Add', { 'touched.up': 'one', 'edited.up': 'one' });
    big.git('config', 'filter.lfs.clean', 'false');
    big.write({ 'touched.bin': 'one', 'edited.bin': 'two', 'edited.up': 'longer' });
    utimesSync(join(big.folder, 'touched.up'), 1, 1);
  });

  test('an LFS file is judged by its hash', async () => {
    expect(await list('*.bin')).toMatchObject({ result: [{ path: 'big/edited.bin' }], total_exact: true });
  });

  test('another is surely modified if its size differs', async () => {
    expect(await list('edited.up')).toMatchObject({ total: 1, total_exact: true });
  });

  test('and else the reply is not exact', async () => {
    expect(await list('touched.up')).toMatchObject({
      total_exact: false,
      notes: [expect.stringContaining('may only have been touched: big/touched.up')],
    });
  });

  test('a pointer is not compared as text', async () => {
    expect(await server.error('read_file', { file_path: 'big/edited.bin', changed: 'main' })).toMatch(
      /filter lfs/,
    );
  });
});
