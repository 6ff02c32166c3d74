// Small projects for the tests of `rename_symbol`. In each, the symbol is called `old` or `Old`, and becomes `fresh` or
// `Fresh`. «old» marks a word that must get the new name, and «old→text» one that must become that text.

export const RENAMES: [title: string, name: string, files: Record<string, string>][] = [
  [
    "pytest's fixtures, with the parameters that ask for them and the fixtures that override them",
    'old',
    {
      'conftest.py': `import pytest
@pytest.fixture(scope="session")
def «old»(): yield 1
@pytest.fixture
def other(«old»): return «old»
`,
      'unit/test_a.py': `import pytest
def test_plain(tmp_path, «old»: int): assert «old»
def helper(old): return old
def test_default(old=1): assert old
@pytest.mark.parametrize("a, old", [(1, 2)])
def test_given(a, old): assert old
class TestInner:
    @pytest.fixture
    def «old»(self): return 2
    def test_inner(self, «old»): assert «old»
`,
      'unit/test_b.py': `import pytest
pytestmark = pytest.mark.parametrize(("old",), [(1,)])
def test_given(old): assert old
`,
    },
  ],
  [
    'imports, aliases and re-exports',
    'old',
    {
      'a.ts': 'export function «old»() {}\n',
      'index.ts': "export { «old» } from './a';\nexport { «old» as other } from './a';\n",
      'b.ts': `import { «old», «old» as mine, other } from './index';
import * as all from './a';
«old»(); mine(); other(); all.«old»();
export function inner(old: number) { return old; }
export const table = { «old→old: fresh» };
`,
    },
  ],
  [
    'mapped types that copy the members of another',
    'Box.old',
    {
      'a.ts': `export interface Box { «old»: number; inner: Box }
type Mutable<T> = {
  -readonly[P in keyof T]: T[P]
};
type Deep<T> = { [K in keyof T]?: Deep<T[K]> };
type Boxed<T> = { [K in keyof T]: Other<T[K]> };
interface Other<T> { old: T }
export function set(a: Partial<Mutable<Box>>, b: Deep<Box>, c: Boxed<Box>) {
  a.«old» = b.inner.«old» + c.inner.old;
}
`,
    },
  ],
  [
    'a member that is named by a function assigned to it',
    'box.old',
    {
      'a.ts':
        'interface Box { «old»(): void }\nexport function fill(box: Box) {\n  box.«old» = () => {};\n}\n',
    },
  ],
  [
    'CommonJS exports',
    'old',
    {
      'a.js': 'function «old»() {}\nmodule.exports = { «old» };\n',
      'b.js': "const { «old» } = require('./a');\n«old»();\n",
    },
  ],
  [
    'shorthand properties and destructuring',
    'Box.old',
    {
      'a.ts': `export interface Box { «old»: number }
export function make(old: number): Box { return { «old→fresh: old» }; }
export function read({ «old→fresh: old» }: Box, { «old»: second }: Box) { return old + second; }
export type Size = Box['«old»'];
export class Other { old = 1; twice() { return this.old; } }
`,
    },
  ],
  [
    'values that fit by their shape',
    'Box.old',
    {
      'a.ts': `export interface Box { «old»?: number }
export function draw(box: Box) {}
const loose = { «old»: 1 };
class Plain { «old» = 2; }
draw(loose); draw(new Plain());
export const sum = loose.«old»;
`,
    },
  ],
  [
    'JSX attributes',
    'Props.old',
    {
      'a.tsx': `import React, { type FC } from 'react';
interface Props { «old»: number }
const Plain = ({ «old→fresh: old» }: Props) => <b>{old}</b>;
const Typed: FC<Props> = (props) => <Plain «old»={props.«old»}></Plain>;
class Classy extends React.Component<Props> { render() { return <Typed «old»={1} />; } }
const Apart = (props: { old: number }) => <Classy «old»={props.old} />;
export const page = <Apart old={1} />;
`,
    },
  ],
  [
    'a computed key',
    'old',
    {
      'a.ts':
        'export const «old» = Symbol();\ntype Marked = { [«old»]: number };\nclass Box { [«old»] = 1; }\n',
    },
  ],
  [
    'two literals in one scope',
    'Box.old',
    {
      'a.ts':
        'interface Box { «old»: number }\nconst box: Box = { «old»: 1 };\nconst apart = { old: 2 };\napart.old++;\n',
    },
  ],
  [
    'what a function returns',
    'Box.old',
    {
      'a.ts': `export interface Box { «old»: number }
const same = <T>(value: T): T => value;
export const Boxes: { make(): Box } = { make() { return same({ «old»: 1 }); } };
export async function all(): Promise<Box[]> { return [1].map((n) => same({ «old»: n })); }
`,
    },
  ],
  [
    'the members of a union',
    'Circle.old',
    {
      'a.ts': `export interface Circle { «old»: 'circle' }
export interface Square { «old»: 'square' }
export const kindOf = (shape: Circle | Square) => shape.«old»;
`,
    },
  ],
  [
    'an override, with its parent and its siblings',
    'Left.old',
    {
      'a.ts': `export interface Base { «old»(): void }
export class Left implements Base { «old»() {} }
export class Right implements Base { «old»() {} }
export class Apart { old() {} }
export function run(base: Base, apart: Apart) { base.«old»(); apart.old(); }
`,
    },
  ],
  [
    'a parameter property, and a private name',
    'Box.old',
    {
      'a.ts':
        'export class Box {\n  #old = 1;\n  constructor(private «old»: number) { this.#old = «old» + this.«old»; }\n}\n',
    },
  ],
  [
    "Go's implicit interfaces, also through an embedded struct",
    'Runner.Old',
    {
      'go.mod': 'module example.test/a\n',
      'a.go': `package a
type Runner interface { «Old»(); Stop() }
type base struct{}
func (base) «Old»() {}
type Job struct{ base }
func (Job) Stop() {}
type Apart struct{}
func (Apart) Old(n int) {}
func use(r Runner, j Job, a Apart) { r.«Old»(); j.«Old»(); a.Old(1) }
`,
    },
  ],
  [
    "Go's embedded field",
    'Old',
    {
      'a.go': `package a
type «Old» struct{ n int }
type Outer struct{ *«Old» }
func (o «Old») get() int { return o.n }
func use() int { o := Outer{«Old»: &«Old»{}}; return o.«Old».n }
`,
    },
  ],
  [
    "Java's constructors",
    'Old',
    {
      'A.java':
        'class «Old» {\n  «Old»() {}\n  «Old»(int n) { this(); }\n  static «Old» make() { return new «Old»(1); }\n}\n',
    },
  ],
  [
    "Java's anonymous class",
    'Visitor.old',
    {
      'A.java': `interface Visitor { void «old»(); }
class Walk { Visitor v = new Visitor() { @Override public void «old»() {} }; void go() { v.«old»(); } }
`,
    },
  ],
  [
    "a dataclass's keyword",
    'Box.old',
    { 'a.py': '@dataclass\nclass Box:\n    «old»: int\n\nold = 1\nprint(Box(«old»=old).«old»)\n' },
  ],
  [
    "an attribute, but not the constructor's keyword",
    'Box.old',
    {
      'a.py':
        'class Box:\n    def __init__(self, old):\n        self.«old» = old\n\nprint(Box(old=1).«old»)\n',
    },
  ],
  [
    "Python's list of exports",
    'old',
    {
      'a.py': "__all__ = [\n    'first',\n    '«old»',\n]\ndef «old»(): ...\n",
      'b.py': 'from a import «old» as mine\nmine()\n',
    },
  ],
  [
    "a trait's method, also where it is implemented for a library's type",
    'Sink.old',
    {
      'a.rs': `trait Sink { fn «old»(&self); }
impl<S: Sink> Sink for Box<S> { fn «old»(&self) { (**self).«old»() } }
impl Sink for u8 { fn «old»(&self) {} }
`,
    },
  ],
  [
    "Rust's field shorthand",
    'Cart.old',
    {
      'a.rs': `struct Cart { «old»: u8 }
fn make(old: u8) -> Cart { Cart { «old→fresh: old» } }
fn read(cart: Cart) -> u8 { let Cart { «old→fresh: old» } = cart; old }
`,
    },
  ],
];

export const REFUSALS: [
  title: string,
  args: object,
  files: Record<string, string>,
  message: string | RegExp,
][] = [
  [
    'a name that is no identifier',
    { new_name: 'a b' },
    { 'a.ts': 'export function old() {}' },
    'is no identifier',
  ],
  [
    "a fixture's name that a test has for another parameter",
    {},
    { 'test_a.py': '@fixture\ndef old(): ...\ndef test_a(old, fresh): ...\n' },
    /fresh is taken already, at test_a.py:3/,
  ],
  [
    "a library's member that a function is assigned to",
    { name: 'socket.old', defined_in: 'a.ts:2' },
    { 'a.ts': 'export function open(socket: WebSocket) {\n  socket.old = () => {};\n}\n' },
    'socket.old only sets WebSocket.old, which is not defined in this workspace',
  ],
  ['a keyword', { new_name: 'lambda' }, { 'a.py': 'def old(): ...' }, 'reserved word'],
  ['the same name', { new_name: 'old' }, { 'a.py': 'def old(): ...' }, 'already'],
  [
    'a name that is taken',
    {},
    { 'a.ts': 'export function old() {}\nconst fresh = 1;' },
    /fresh is taken already, at a.ts:2/,
  ],
  [
    'a name that a sibling file has',
    {},
    { 'a.go': 'package a\nfunc old() {}', 'b.go': 'package a\nvar fresh = 1' },
    'b.go:2',
  ],
  [
    'a name that an importer has',
    {},
    {
      'a.ts': 'export function old() {}',
      'b.ts': "import { old } from './a';\nimport { fresh } from 'other';",
    },
    'b.ts:2',
  ],
  [
    'a name that a barrel exports too',
    {},
    {
      'a.ts': 'export function old() {}',
      'b.ts': 'export function fresh() {}',
      'all.ts': "export * from './a';\nexport * from './b';",
      'c.ts': "import { fresh } from './all';",
    },
    'c.ts:1',
  ],
  ['a name that a local would hide', {}, { 'a.py': 'def old(): ...\ndef use(fresh):\n    old()' }, 'a.py:2'],
  [
    'a name that would hide a built-in one',
    { new_name: 'len' },
    { 'a.py': 'def old(): ...\nlen([])' },
    'a.py:2 uses another len',
  ],
  [
    'a name that a subclass has',
    {},
    { 'a.py': 'class A:\n    def old(self): ...\nclass B(A):\n    def fresh(self): ...' },
    'a.py:4',
  ],
  [
    'a name that Go would not export',
    { name: 'Old' },
    {
      'go.mod': 'module x.test/m',
      'a/a.go': 'package a\nfunc Old() {}',
      'b.go': 'package m\nimport "x.test/m/a"\nvar _ = a.Old',
    },
    'does not export',
  ],
  [
    'two symbols',
    {},
    { 'a.py': 'def old(): ...', 'b.py': 'def old(): ...' },
    /2 symbols are called old.*a.py:1.*b.py:1/,
  ],
  ['no symbol', { name: 'older' }, { 'a.py': 'def old(): ...' }, 'No symbol is called older'],
  [
    'an alias',
    { name: 'other' },
    { 'a.ts': 'export function old() {}', 'b.ts': "export { old as other } from './a';" },
    'only the name that an import or an export gives',
  ],
  [
    'a constructor',
    { name: 'A.__init__' },
    { 'a.py': 'class A:\n    def __init__(self): ...' },
    'demanded by the language',
  ],
  [
    "a library's method",
    { name: 'A.run' },
    { 'A.java': 'class A extends Thread {\n  @Override\n  public void run() {}\n}' },
    'put "A.java:3" in include',
  ],
  [
    "Go's Stringer",
    { name: 'A.String', new_name: 'Text' },
    { 'a.go': 'package a\ntype A int\nfunc (A) String() string { return "" }' },
    'the fmt package',
  ],
  [
    'a method that calls its outside parent',
    { name: 'A.save' },
    { 'a.py': 'from orm import Model\nclass A(Model):\n    def save(self): super().save()' },
    'not in this workspace (Model)',
  ],
  [
    "a method of a library's options",
    { name: 'start' },
    { 'a.ts': 'export const stream = new ReadableStream({ start() {} });' },
    'the library that its object is given to',
  ],
  [
    'a line that was not left',
    { include: ['a.py:9'] },
    { 'a.py': 'def old(): ...' },
    'not a line that this rename leaves',
  ],
  [
    'code that cannot be read',
    {},
    { 'a.py': 'def old(): ...', 'huge.py': `old()\n${'#'.repeat(11 * 1024 * 1024)}` },
    /might miss uses.*huge.py/,
  ],
];
