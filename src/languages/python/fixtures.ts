// Reads pytest's fixtures into facts. A parameter of a test, or of a fixture, asks for the fixture of its name, so that
// one word is both a declaration and a use. code/binding/fixtures.ts finds the fixture.
import { childOf } from '../../base/sorted-paths.js';
import type { Project } from '../facts/dialect.js';
import { FIXTURE, type Id } from '../facts/facts.js';
import { foldersAbove } from '../facts/folders.js';
import type { Reader } from '../facts/reader.js';
import type { SyntaxNode } from '../facts/syntax-node.js';

const FIXTURE_DECORATOR = /^@(?:\w+\.)*(?:yield_)?fixture\b/;
/** The names that `parametrize` takes first, as one string or as a list of them. */
const PARAMETRIZED = /\bparametrize\(\s*(?:argnames\s*=\s*)?("[^"]*"|'[^']*'|[[(][^\])]*)/g;
const OWN_BODY = /^(?:function_definition|lambda|class_definition)$/;

const decoratorsOf = (node?: SyntaxNode): SyntaxNode[] => node?.parent!.childrenOf('decorator') ?? [];

function yields(node: SyntaxNode): boolean {
  return node.type === 'yield' || node.children.some((child) => !OWN_BODY.test(child.type) && yields(child));
}

/** The `pytestmark` statements of each module and class, kept because every test in it asks for them. */
const sharedMarks = new WeakMap<SyntaxNode, SyntaxNode[]>();

function marksIn(block: SyntaxNode): SyntaxNode[] {
  const isMark = ({ first }: SyntaxNode): boolean =>
    first?.type === 'assignment' && first.first!.text === 'pytestmark';
  if (!sharedMarks.has(block)) sharedMarks.set(block, block.children.filter(isMark));
  return sharedMarks.get(block)!;
}

/** The parameters that get their values from a mark on the test, on its class or on its module. */
function parametrized(test: SyntaxNode): string[] {
  const marks = decoratorsOf(test);
  for (let outer = test.parent; outer; outer = outer.parent)
    if (outer.type === 'class_definition') marks.push(...decoratorsOf(outer), ...marksIn(outer.last!));
    else if (!outer.parent) marks.push(...marksIn(outer));
  // With `indirect`, the values go to the fixture, and the test still gets the fixture.
  return marks
    .filter(({ text }) => !/\bindirect\s*=\s*(?!False)\S/.test(text))
    .flatMap(({ text }) => [...text.matchAll(PARAMETRIZED)])
    .flatMap(([, names]) => names.match(/[\p{L}\p{N}_]+/gu) ?? []);
}

/** Call this in the scope around the function. `declared` is the expression for it. */
export function readFixtures(node: SyntaxNode, declared: Id, reader: Reader): void {
  const [name, body] = [node.get('name'), node.get('body')];
  const decorator = decoratorsOf(node).find(({ text }) => FIXTURE_DECORATOR.test(text));
  if (!body || (!decorator && !name?.text.startsWith('test')) || reader.enclosing('function')) return;
  const { declarations, expressions } = reader.facts;
  const index = (expressions[declared] as ['declared', number])[1];
  const scope = declarations[index].body!;
  const given = parametrized(node);
  reader.inScope(scope, () => {
    for (const { name: text, at: start, kind, scope: own, optional } of declarations.slice(index))
      if (kind === 'parameter' && own === scope && !optional && !given.includes(text))
        reader.name({ text, start }, 'fixture');
    // With `name=`, tests do not ask for it by the function's name.
    if (!decorator || /\bname\s*=/.test(decorator.text)) return;
    const result = reader.add('call', declared, []);
    reader.declareOperation(FIXTURE, yields(body) ? reader.operation(result, '@element') : result);
  });
}

/** The `conftest.py` files whose fixtures a file can ask for, the nearest first. */
export function fixtureFiles(project: Project, path: string): string[] {
  return foldersAbove(path)
    .map((folder) => childOf(folder, 'conftest.py'))
    .filter((each) => each !== path && project.hasFile(each));
}
