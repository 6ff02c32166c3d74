// References by type, through a real client: what is bound in each language, and what a reply says of the rest.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Dowser, type Server } from '../support/server.js';
import { PROJECTS } from './binding-samples.js';

const MATCHES = { '=': 'resolved', '~': 'dynamic', '?': 'by_name' };

const SAMPLES = Object.entries(PROJECTS).flatMap(([language, files]) =>
  Object.entries(files).map(([path, text]) => [`${language}/${path}`, text]),
);
const MARKS = SAMPLES.flatMap(([path, text]) =>
  text.split('\n').flatMap((line, at) => {
    const [, sign, name] = /(?:\/\/|#) ([=~?])([\w.]+)$/.exec(line) ?? [];
    const use = `${path}:${at + 1} ${MATCHES[sign as '=']}`;
    return name ? [{ language: path.split('/')[0], name, use }] : [];
  }),
);

const FILES = {
  ...Object.fromEntries(SAMPLES),
  'suite/conftest.py': '@fixture\ndef cellar(): ...\n',
  'suite/plugin.py': '@fixture\ndef attic(): ...\n',
  'suite/test_a.py': 'def test_a(cellar, attic):\n    print(cellar)\ndef helper(cellar): ...\n',
  'writer/go.mod': 'module example.test/writer\n',
  'writer/a.go': `package writer
import "example.org/web/render"
type Writer struct{}
func (Writer) Verdict() {}
func use(other render.Sink) {
\trender.Verdict()
\tother.Verdict()
}
`,
  'site/mw.py': 'class Guard:\n    pass\n',
  'site/settings.yaml': 'middleware: py.mw.Guard\n',
  'site/tree.py':
    'class Trunk:\n    def drop(self):\n        self.height = 2\n\nclass Leaf(Trunk):\n    pass\n',
  'site/hooks.py': 'def on_start():\n    pass\n',
  'generated/wiring.py': 'on_start()\n',
  '.ignore': 'generated\n',
  'coins/mint.ts': 'export function mint(a = 0, b = 0) {}\n',
  'coins/fake.ts': 'export function mint() {}\nmint();\n',
  'coins/index.ts': "export { mint as createCoin } from './mint';\n",
  'coins/use.ts': "import { createCoin } from './index';\n// Pay.\ncreateCoin(\n  1,\n  2,\n);\n",
  'guess/timer.ts': 'export class Scheduler { cancel() {} }\n',
  'guess/a.ts': 'export const a = (order: any) => order.cancel();\n',
  'guess/z.ts': 'export const z = (scheduler: any) => scheduler.cancel();\n',
  'twins/a.c': 'struct priv { int busy; };\nint a(struct priv *p) { return p->busy; }\n',
  'twins/b.c': 'struct priv { int busy; };\nint b(struct priv *p) { return p->busy; }\n',
  'ranked/lib.ts': 'export function rarely() {}\nexport function often() {}\n',
  'ranked/one.ts': "import { often } from './lib';\noften();\n",
  ...Object.fromEntries([1, 2, 3].map((at) => [`ranked/n${at}.ts`, '(window as any).rarely();\n'])),
  'crate/Cargo.toml': '[package]\nname = "engine"\n',
  'crate/src/lib.rs': 'pub struct Engine;\n\n#[test]\nfn starts() {}\n',
  'crate/tests/run.rs': 'use engine::Engine;\nfn run(_: Engine) {}\n',
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7].map((at) => [`crate/examples/e${at}.rs`, 'struct Engine;\n'])),
  'edited/kinds.ts': 'export class Cat { purr() {} }\nexport class Motor { purr() {} }\n',
  'edited/make.ts': "import { Cat } from './kinds';\nexport const make = () => new Cat();\n",
  'edited/use.ts': "import { make } from './make';\nmake().purr();\n",
  'overloads/Out.java': `class Out {\n${Array.from({ length: 14 }, (_, at) => `  void put(Type${at} value) {}\n`).join('')}}\n`,
};

let dowser: Dowser;
let server: Server;
const places = ({ result }: any) => result.map(({ path, line }: any) => `${path}:${line}`);
const uses = (name: string, more = {}) => server.data('find_references', { name, ...more });

beforeAll(async () => {
  dowser = new Dowser(FILES);
  server = await dowser.serve();
});
afterAll(() => dowser.close());

test.each(Object.keys(PROJECTS))('%s: each use is bound, or else labelled as unsure', async (language) => {
  const marks = MARKS.filter((mark) => mark.language === language);
  const { result } = await uses(marks[0].name, { subdir: language, max_results: 100 });
  const found = result.map(({ path, line, match }: any) => `${path}:${line} ${match}`);
  expect(found.sort()).toEqual(marks.map(({ use }) => use).sort());
});

describe('a reply', () => {
  test('lists the sure uses first', async () => {
    const { result } = await uses('Door.close');
    expect([...new Set(result.map(({ match }: any) => match))]).toEqual(['resolved', 'dynamic', 'by_name']);
  });

  test('puts first, of the unsure uses, the one whose receiver is named after the type', async () => {
    expect(places(await uses('Scheduler.cancel'))).toEqual(['guess/z.ts:1', 'guess/a.ts:1']);
  });

  test('counts the uses that belong to other types', async () => {
    expect(await server.text('find_references', { name: 'Pump.halt' })).toMatch(/1 .*Fan\.halt/);
  });

  test('names the target of each use of a bare name', async () => {
    const { result } = await uses('halt');
    expect(new Set(result.map(({ target }: any) => target))).toEqual(
      new Set(['Pump.halt', 'Fan.halt', undefined]),
    );
  });

  test('follows a renamed export from the definition in one file', async () => {
    expect(places(await uses('mint', { defined_in: 'coins/mint.ts' }))).toEqual([
      'coins/index.ts:1',
      'coins/use.ts:1',
      'coins/use.ts:3',
    ]);
  });

  test('tells apart the types of one name that two C files keep to themselves', async () => {
    expect(places(await uses('priv.busy', { defined_in: 'twins/a.c' }))).toEqual(['twins/a.c:2']);
  });

  test('shows a call whole', async () => {
    const { result } = await uses('createCoin', { role: 'call' });
    expect(result[0].preview).toBe('createCoin(\n  1,\n  2,\n);');
  });

  test('adds the lines around a use', async () => {
    expect(await server.text('find_references', { name: 'createCoin', context: 1 })).toContain('// Pay.');
  });

  test('follows an edit to a file between the use and the definition', async () => {
    expect(places(await uses('Cat.purr'))).toEqual(['edited/use.ts:2']);
    dowser.sandbox.write({
      'edited/make.ts': "import { Motor } from './kinds';\nexport const make = () => new Motor();\n",
    });
    expect(places(await uses('Cat.purr'))).toEqual([]);
  });

  test('is refused if `defined_in` has no such symbol', async () => {
    const text = await server.error('find_references', { name: 'mint', defined_in: 'site/mw.py' });
    expect(text).toContain('coins/mint.ts');
  });
});

test.each([
  ['Guard', 'where the symbol is defined', 'site/mw.py:1'],
  ['Guard', 'where settings name it', 'site/settings.yaml:1'],
  ['Gaurd', 'which name may be meant', /Guard/],
  ['on_start', 'where an ignored folder names it', 'generated/wiring.py:1'],
])('the empty answer for %s says %s', async (name, _, expected) => {
  expect(await server.text('find_references', { name })).toMatch(expected);
});

test.each([
  ['an inherited member', 'Leaf.drop', 'site/tree.py:2'],
  ['an attribute that is set through self', 'Trunk.height', 'site/tree.py:3'],
  ['an attribute that is set through this', 'App.pool', 'javascript/use.js:5'],
  ['what an export renames', 'createCoin', 'coins/mint.ts:1'],
])('find_symbol finds %s', async (_, name, place) => {
  expect(places(await server.data('find_symbol', { name }))).toEqual([place]);
});

test('`dowser refs` prints each use on one line, and marks the unsure ones', async () => {
  const { stdout } = await dowser.cli(['refs', 'cancel', 'guess', '--defined-in', 'guess/timer.ts']);
  expect(stdout).toMatch(/^guess\/z\.ts:1: .* by_name\nguess\/a\.ts:1: .* by_name\n$/);
});

test('an outline ranks a folder by bound uses, and not by mentions', async () => {
  expect(await server.text('outline', { path: 'ranked' })).toMatch(/often[^]*rarely/);
});

test("a crate's outline starts with its main type despite namesakes, and leaves out its tests", async () => {
  const { result } = await server.data('outline', { path: 'crate' });
  expect(result[0]).toMatchObject({ name: 'Engine', path: 'crate/src/lib.rs' });
  expect(result.map(({ name }: any) => name)).not.toContain('starts');
});

test('read_file accounts for every overload of a symbol', async () => {
  const text = await server.text('read_file', { path: 'overloads/Out.java', symbol: 'put' });
  expect(text).toMatch(/put\(Type11 value\).*and 2 more/);
});

describe('a pytest fixture', () => {
  test('is used by the tests that ask for it', async () => {
    expect((await uses('cellar')).result).toMatchObject([{ line: 1, symbol: 'test_a', match: 'resolved' }]);
  });

  test("may be used by any test that has its name, if it is a plugin's", async () => {
    expect((await uses('attic')).result).toMatchObject([{ line: 1, match: 'by_name' }]);
  });
});

test('a function of another Go module is no method, though a method of its types may be one', async () => {
  expect(places(await uses('Writer.Verdict'))).toEqual(['writer/a.go:7']);
});

test('`dowser refs` without filters does not blame them for an empty answer', async () => {
  expect((await dowser.cli(['refs', 'Guard'])).stderr).toContain('no code uses it');
});
