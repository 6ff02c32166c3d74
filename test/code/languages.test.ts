// What the parser makes of each language.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as linguist from 'linguist-languages';
import { describe, expect, test } from 'vitest';
import { LANGUAGES, symbolLanguageOf } from '../../dist/src/languages/index.js';
import { encodeRecord, SymbolRecord } from '../../dist/src/index/symbols/record.js';
import { parseText } from '../../dist/src/index/symbols/parser.js';
import { qualifiedName } from '../../dist/src/index/symbols/symbol.js';
import { usesOf } from '../../dist/src/index/symbols/uses.js';
import { SAMPLES } from './samples.js';

async function parse(path: string, text: string) {
  const record = new SymbolRecord(encodeRecord(text, (await parseText(path, text))!));
  const symbols = record.symbols();
  return { record, symbols, names: symbols.map((symbol) => `${symbol.kind} ${qualifiedName(symbol)}`) };
}

describe.each(Object.entries(SAMPLES))('%s', (path, { text, symbols, uses }) => {
  test.each([
    ['LF', text],
    ['CRLF', text.replaceAll('\n', '\r\n')],
  ])('with %s, has its symbols, and tells the uses of a name from its mentions', async (_, source) => {
    const { names, record } = await parse(path, source);
    expect(names.join(', ')).toBe(symbols);
    const found = usesOf('Target', source, record, symbolLanguageOf(path)).filter(
      ({ shadowed }) => !shadowed,
    );
    expect(found.map(({ role, symbol }) => (symbol ? `${role} in ${symbol}` : role)).join(', ')).toBe(uses);
  });
});

test('every language has a sample', () => {
  const sampled = new Set(Object.keys(SAMPLES).map((path) => symbolLanguageOf(path)?.syntax));
  expect(LANGUAGES.filter(({ syntax }) => syntax && !sampled.has(syntax)).map(({ name }) => name)).toEqual(
    [],
  );
});

test('a symbol runs from its doc comment to the end of its body, and its signature is one line', async () => {
  const text =
    'use a;\n\n/// 文档 😀\n#[inline]\npub fn go(\n    a: u8, // first\n    b: u8,\n) -> u8 {\n    a\n}\n';
  const { symbols } = await parse('a.rs', text);
  expect(symbols).toMatchObject([
    { startLine: 3, line: 5, endLine: 10, signature: 'pub fn go(a: u8, b: u8) -> u8', visibility: 'public' },
  ]);
});

test.each([
  [
    'a.py',
    'class A:\n    def one(self:\n        x = (\n\n    def two(self):\n        pass\n\ndef three():\n    pass\n',
  ],
  ['a.ts', 'class A {\n  one() {\n    if (x {\n  }\n  two() {\n  }\n}\nfunction three() {\n}\n'],
  ['a.go', 'package a\nfunc one() {\n\tif x := ( {\n}\nfunc two() {\n}\nfunc three() {\n}\n'],
  ['a.c', 'int one(void)\n{\n\tif (x) {\n}\nint two(void)\n{\n}\nint three(void)\n{\n}\n'],
  ['a.kt', 'class A {\n  fun one() {\n    val x = (((\n  }\n  fun two() {\n  }\n}\nfun three() {\n}\n'],
])('a syntax error in %s hides no function', async (path, text) => {
  const { symbols } = await parse(path, text);
  expect(symbols.map(({ name }) => name)).toEqual(expect.arrayContaining(['one', 'two', 'three']));
});

test('branches of #if that share a body do not derail the class', async () => {
  const text =
    '#if A\nclass K : I\n#else\nclass K\n#endif\n{\n#if B\n  void X() {}\n#else\n  void Y() {}\n#endif\n}\n';
  expect((await parse('a.cs', text)).names).toEqual(['class K', 'method K.X', 'method K.Y']);
});

test('a header is C++ by its look, and a script is known by its first line', async () => {
  expect((await parse('a.h', 'class API K final {\n void f() LOCKED(m) {}\n};')).names).toEqual([
    'class K',
    'method K.f',
  ]);
  expect((await parse('a.h', 'int new(int class);')).names).toEqual(['function new']);
  expect((await parse('bin/run', '#!/usr/bin/env python3\ndef main(): pass')).names).toEqual([
    'function main',
  ]);
  expect(await parseText('bin/run', 'def main(): pass')).toBeUndefined();
});

test('a line that holds a whole type belongs to the type', async () => {
  const { record } = await parse('a.h', 'enum side { LEFT, RIGHT };\nstruct pair { int a, b; };\n');
  expect([1, 2].map((line) => record.enclosing(line)?.name)).toEqual(['side', 'pair']);
});

test('a macro may open a function, and a variable does not own its type', async () => {
  const text =
    'struct page { int a; } first;\nSYSCALL_DEFINE1(close, int, fd)\n{\n}\nvoid __size(1) *get(int n) {}\n';
  expect((await parse('a.c', text)).names).toEqual([
    'variable first',
    'struct page',
    'field page.a',
    'function close',
    'function get',
  ]);
});

test('each language has the extensions that Linguist gives to it alone', () => {
  // These hold data or documentation, or are too often something else.
  const leftOut = '.gyp .gypi .lmi .rd .rhistory'.split(' ');
  const all = Object.values(linguist);
  const missing = LANGUAGES.filter(({ lineRules }) => !lineRules.headings).flatMap((language) =>
    linguist[language.name].extensions.filter(
      (extension) =>
        extension.lastIndexOf('.') === 0 &&
        !leftOut.includes(extension) &&
        all.filter(({ extensions }) => extensions?.includes(extension)).length === 1 &&
        symbolLanguageOf(`a${extension}`) !== language,
    ),
  );
  expect(missing).toEqual([]);
});

test("a notebook's symbols have the lines of its JSON, and signatures without its escapes", async () => {
  const cells = [{ cell_type: 'code', source: ['def tag(name="a"):\n', '    return name\n'] }];
  const { symbols } = await parse('a.ipynb', JSON.stringify({ cells }, null, 1));
  expect(symbols).toMatchObject([
    { line: 6, endLine: 7, signature: expect.stringMatching(/^def tag\(name="[^\\]+\)$/) },
  ]);
});

test('in a notebook, a function ends on its own last line, also before a shell command', async () => {
  const cells = [
    { cell_type: 'code', source: ['def tag():\n', '    return "a"\n', 'files = !ls\n', 'size = 1'] },
  ];
  const { symbols } = await parse('a.ipynb', JSON.stringify({ cells }, null, 1));
  expect(symbols.map(({ name, line, endLine }) => `${name} ${line}-${endLine}`)).toEqual([
    'tag 6-7',
    'files 8-8',
    'size 9-9',
  ]);
});

test.each([
  ['a notebook in R', 'a.ipynb', JSON.stringify({ cells: [], metadata: { kernelspec: { language: 'R' } } })],
  ['MATLAB, which shares .m with Objective-C', 'a.m', 'function y = twice(x)\n  y = 2 * x;\nend\n'],
])('%s is not parsed as another language', async (_, path, text) => {
  expect(await parseText(path, text)).toBeUndefined();
});

test.each([
  [
    'a.hs',
    'module Shop.Cart where\ndata Item = Item\nadd :: Int\n',
    'module Shop.Cart, type Item, function add',
  ],
  ['a.pl', 'package Cart;\n# sub no\nsub add {\n}\n', 'module Cart, function add'],
  [
    'a.proto',
    'message Item {\n}\nservice Cart {\n  rpc Add(Item) returns (Item);\n}\n',
    'struct Item, interface Cart, method Cart.Add',
  ],
  ['a.clj', '(defn empty-cart? [c])\n(def ^:private size 1)\n', 'function empty-cart?, variable size'],
  ['a.R', 'add.item <- function(x) x\n', 'function add.item'],
])('%s has no grammar, and gives its definitions by line rules', async (path, text, expected) => {
  expect((await parse(path, text)).names.join(', ')).toBe(expected);
});

test.each([
  [
    'a.ts',
    "describe('add', () => {\n  it.each([1])('sums %d', () => {});\n});",
    'test add, test add.sums %d',
  ],
  [
    'a.cc',
    'TEST_F(Calc,\n       Adds){\n}\nTEST_CASE("adds, well", "[a]") {}\n',
    'test Calc.Adds, test adds, well',
  ],
  ['a.cc', 'BOOST_FIXTURE_TEST_CASE(adds, Fixture)\n{\n}\n', 'test adds'],
  ['a.c', 'TEST(calc, adds)\n{\n}\n', 'test calc.adds'],
  ['a.rb', "RSpec.describe Cart do\n  it 'adds' do\n  end\nend\n", 'test Cart, test Cart.adds'],
  ['a.kt', 'class T : Spec({\n  test("adds") {\n  }\n})\n', 'class T, test T.adds'],
  ['a.scala', 'class T {\n  test("adds") {\n  }\n}\n', 'class T, test T.adds'],
  ['a.kt', 'class T : StringSpec({\n  "adds" {\n  }\n})\n', 'class T, test T.adds'],
  ['a.scala', 'class T {\n  it should "add" in {\n  }\n}\n', 'class T, test T.add'],
  ['a.ts', "it('adds', fakeAsync(() => {}));", 'test adds'],
  ['a.php', "<?php it('adds', function () {});", 'test adds'],
  ['a.swift', 'it("adds") {\n}\n', 'test adds'],
  ['a.lua', 'it("adds", function() end)\n', 'test adds'],
  [
    'a.dart',
    "void main() { group('cart', () { test('adds', () {}); }); }",
    'function main, test cart, test cart.adds',
  ],
  ['a.exs', 'defmodule T do\n  test "adds" do\n  end\nend\n', 'module T, test T.adds'],
  ['a.zig', 'test "adds" {}\n', 'test adds'],
  ['a.ps1', "Describe 'cart' {\n  It 'adds' { Add-Item }\n}\n", 'test cart, test cart.adds'],
])('a test in %s is named by its title: %j', async (path, text, expected) => {
  expect((await parse(path, text)).names.join(', ')).toBe(expected);
});

test('the functions of the object that a factory returns belong to what it makes', async () => {
  const text =
    'const useCart = create(persist((set) => ({\n  empty: () => set({ inner: () => 1 }),\n  save: debounce(() => {}),\n})));';
  expect((await parse('a.ts', text)).names).toEqual([
    'constant useCart',
    'method useCart.empty',
    'method useCart.save',
  ]);
});

test('a method that is added to a parameter lies in a scope of the file', async () => {
  const text = 'local function extend(Stack)\n  function Stack:push()\n    return extend()\n  end\nend\n';
  const { scopes, declarations } = (await parseText('a.lua', text))!.facts;
  expect(scopes.slice(1).filter(({ parent }) => !scopes[parent])).toEqual([]);
  expect(declarations.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'function extend',
    'parameter Stack',
    'class Stack',
    'function push',
  ]);
});

test('a grammar is read from disk only when a file needs it', () => {
  const script = `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    const { readFileSync } = fs;
    fs.readFileSync = (path, ...rest) => {
      if (String(path).endsWith('.wasm.gz')) console.log(String(path).split(/[\\\\/]/).at(-1));
      return readFileSync(path, ...rest);
    };
    syncBuiltinESMExports();
    const { parseText } = await import('./dist/src/index/symbols/parser.js');
    for (const path of ['a.tf', 'b.tf', 'c.pl']) await parseText(path, '');`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  expect(output).toBe('hcl.wasm.gz\n');
});

test("the manual's table has every language", () => {
  const rows = readFileSync('docs/languages.md', 'utf8').match(/^\| [^|]+/gm)!;
  const listed = rows.flatMap((row) => row.slice(2).split(/[,(]/)).map((name) => name.trim());
  const missing = LANGUAGES.filter(({ name, lineRules }) => !lineRules.headings && !listed.includes(name));
  expect(missing.map(({ name }) => name)).toEqual([]);
});
