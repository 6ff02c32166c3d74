// `trace` and `dowser trace`, on one workspace.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Dowser, type Server } from '../support/server.js';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

const dowser = new Dowser({
  'shop/price.ts': `export function round(n: number) { return n; }
export interface Taxed { tax(): number }
export class Item implements Taxed {
  constructor() { round(0); }
  tax() { return round(1); }
}
export class Gift extends Item {
  tax() { return super.tax(); }
}
export class Unrelated { tax() { return 0; } }
`,
  'shop/cart.ts': `import { Item, round as rounded, type Taxed } from './price';
export function total(item: Taxed) { return item.tax(); }
export function checkout() { return total(new Item()) + rounded(2); }
export function guess(thing: any) { return thing.tax(); }
export function callsGuess() { return guess(1); }
export function mapped() { return [1].map(rounded); }
checkout();
`,
  'shop/cart.test.ts': `import { checkout } from './cart';
test('pays', () => { checkout(); });
`,
  'loop.py': `def ping(): pong()
def pong(): ping()
def top(): left(); right(); detour()
def left(): bottom()
def right(): bottom()
def detour(): left()
def bottom(): ...
def make_app():
    @route('/')
    def index(): hidden()
def hidden(): ...
`,
  'mac.js': 'function classic() {}\rfunction caller() {\r  classic();\r}\r',
  'hub.py': `def hub(): ...\n${lines(150, (at) => `def spoke${at}(): hub()\ndef rim${at}(): spoke${at}()`)}`,
  'go.mod': 'module example.test/zoo\n',
  'zoo.go': `package zoo
type Speaker interface{ Speak() string }
type Dog struct{}
func (Dog) Speak() string { return bark() }
type Mute struct{}
func bark() string { return "" }
func Greet(s Speaker) { s.Speak() }
`,
  'Walk.java': `interface Visitor { void visit(); }
class Walk extends Thread {
  Visitor make() { return new Visitor() { public void visit() {} }; }
}
`,
  'c/sum.h': 'int sum(int a);\n',
  'c/sum.c': '#include "sum.h"\nstatic int carry(void) { return 1; }\nint sum(int a) { return carry(); }\n',
  'c/main.c': '#include "sum.h"\nint report(void) { return sum(1); }\n',
});
let server: Server;
beforeAll(async () => void (server = await dowser.serve()));
afterAll(() => dowser.close());

/** Each row as `depth name`, with its match unless that is `resolved`. */
async function steps(args: object) {
  const { result } = await server.data('trace', args);
  return result.map(({ depth, name, match }) => `${depth} ${name}${match === 'resolved' ? '' : ` ${match}`}`);
}

describe('callers', () => {
  test('a row says where the symbol is, what led to it and where', async () => {
    const { result } = await server.data('trace', { name: 'total', direction: 'callers', depth: 1 });
    expect(result).toEqual([
      {
        name: 'checkout',
        kind: 'function',
        path: 'shop/cart.ts',
        line: 3,
        depth: 1,
        from: 'total',
        at: 'shop/cart.ts:3',
        match: 'resolved',
        test: false,
      },
    ]);
  });

  test('an alias and a function that is passed on count, and an import does not', async () => {
    expect(await steps({ name: 'round', depth: 1 })).toEqual([
      '1 checkout',
      '1 mapped',
      '1 Item.constructor',
      '1 Item.tax',
    ]);
  });

  test('a dynamic step is followed, and a by_name step is not', async () => {
    expect(await steps({ name: 'Item.tax' })).toEqual([
      '1 Gift.tax',
      '1 total dynamic',
      '1 guess by_name',
      '2 checkout',
    ]);
  });

  test('top-level code is a caller', async () => {
    expect(await steps({ name: 'checkout' })).toContain('1 (top level)');
  });

  test('a filter chooses what is listed, and not what is followed', async () => {
    const { result } = await server.data('trace', { name: 'Item.tax', depth: 4, glob: '*.test.ts' });
    expect(result).toMatchObject([{ name: 'pays', depth: 3, from: 'checkout', test: true }]);
  });

  test('a cycle ends, and the start is not listed', async () => {
    expect(await steps({ name: 'ping', depth: 12 })).toEqual(['1 pong']);
  });

  test('a local handler leads to the function around it', async () => {
    expect(await steps({ name: 'hidden' })).toEqual(['1 index', '2 make_app dynamic']);
  });
});

describe('callees', () => {
  test('an interface leads to its implementations', async () => {
    expect(await steps({ name: 'total', direction: 'callees' })).toEqual([
      '1 Taxed.tax',
      '1 Item.tax dynamic',
      '1 Gift.tax dynamic',
      '2 round',
    ]);
  });

  test('`at` is in the caller', async () => {
    const { result } = await server.data('trace', { name: 'mapped', direction: 'callees' });
    expect(result).toMatchObject([{ name: 'round', path: 'shop/price.ts', at: 'shop/cart.ts:6' }]);
  });

  test("Go's interface leads to the types that satisfy it", async () => {
    expect(await steps({ name: 'Greet', direction: 'callees' })).toEqual([
      '1 Speaker.Speak',
      '1 Dog.Speak dynamic',
      '2 bark',
    ]);
  });

  test('a prototype leads to its body', async () => {
    expect(await steps({ name: 'report', direction: 'callees' })).toEqual(['1 sum', '2 carry']);
  });
});

test.each([
  ['Taxed', 'subtypes', ['1 Item', '2 Gift']],
  ['Gift', 'supertypes', ['1 Item', '2 Taxed']],
  ['Taxed.tax', 'subtypes', ['1 Item.tax', '1 Gift.tax']],
  ['Speaker', 'subtypes', ['1 Dog']],
  ['Dog', 'supertypes', ['1 Speaker']],
  ['Visitor', 'subtypes', ['1 (anonymous) in Walk.make']],
])('%s has these %s', async (name, direction, expected) => {
  expect(await steps({ name, direction })).toEqual(expected);
});

describe('to', () => {
  test('gives only the shortest ways', async () => {
    const { result } = await server.data('trace', { name: 'top', to: 'bottom' });
    expect(result).toMatchObject([
      { name: 'left' },
      { name: 'right' },
      { name: 'bottom', from: 'left', also_from: ['right'] },
    ]);
  });

  test('tries callers if no direction is given', async () => {
    expect(await steps({ name: 'bark', to: 'Greet' })).toEqual(['1 Dog.Speak', '2 Greet dynamic']);
  });
});

test.each([
  [{ name: 'callsGuess' }, 'The function callsGuess (shop/cart.ts:5) exists, and no code uses it'],
  [{ name: 'chekout' }, 'Did you mean checkout?'],
  [{ name: 'top', to: 'ping' }, 'No way to ping was found'],
  [{ name: 'top', to: 'nowhere' }, 'No symbol is called nowhere'],
  [{ name: 'tax' }, '4 symbols are called tax'],
  [{ name: 'Walk', direction: 'supertypes' }, 'Thread'],
  [{ name: 'round', depth: 1, glob: '*.test.ts' }, 'Raise the depth'],
])('%j notes "%s"', async (args, note) => {
  expect((await server.data('trace', args)).notes.join('\n')).toContain(note);
});

describe('a hub', () => {
  test('does not pass off the levels that it walked for the total', async () => {
    expect(await server.data('trace', { name: 'hub' })).toMatchObject({ total: 150, total_exact: false });
  });

  test('gives every symbol once over its pages', async () => {
    const names: string[] = [];
    for (let cursor, page; !page || cursor; cursor = page.next_cursor) {
      page = await server.data('trace', { name: 'hub', max_results: 100, cursor });
      names.push(...page.result.map(({ name }) => name));
    }
    expect(new Set(names).size).toBe(300);
    expect(names).toHaveLength(300);
  });
});

test('the command prints a level at a time', async () => {
  const { stdout } = await dowser.cli(['trace', 'Taxed', '--subtypes']);
  expect(stdout).toBe(
    'subtypes, depth 1:\nshop/price.ts\n  3 class Item is below Taxed\nsubtypes, depth 2:\nshop/price.ts\n  7 class Gift is below Item\n',
  );
});

test.each([
  ['trace', { name: 'classic' }],
  ['find_references', { name: 'classic' }],
  ['find_symbol', { name: 'classic' }],
  ['outline', { path: 'mac.js' }],
])('%s says that lines which end in a bare CR count as one', async (tool, args) => {
  expect(await server.text(tool, args)).toContain('bare CR');
});
