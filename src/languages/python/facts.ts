// Reads Python's statements and expressions into facts, from which a name is traced to its definition (see
// ../facts/facts.ts). Declarations, annotations and imports have their own files.
import { NONE, type CallExpression, type Id } from '../facts/facts.js';
import { narrowingBy } from '../facts/narrowing.js';
import {
  asAwait,
  asBuiltin,
  asName,
  asNothing,
  asReturn,
  asTuple,
  compileRules,
  sameAs,
  type Reader,
  type Rules,
} from '../facts/reader.js';
import type { SyntaxNode } from '../facts/syntax-node.js';
import { annotation, readImports } from './annotations.js';
import { assign, reachOf, readAssignment, readClass, readFunction } from './declaration-facts.js';
import { readFixtures } from './fixtures.js';

const EXIT = /^(?:return|raise|continue|break)_statement$/;
const SPECIAL_METHODS: Partial<Record<string, `@${string}`>> = {
  __getitem__: '@index',
  __get__: '@get',
  __getattr__: '@any',
  __getattribute__: '@any',
  __enter__: '@enter',
  __aenter__: '@enter',
  __next__: '@element',
  __anext__: '@element',
};

const narrowBy = narrowingBy((test, holds, reader) => {
  if (!holds || test.type !== 'call' || test.first!.text !== 'isinstance') return undefined;
  const [subject, types] = test.last!.children as (SyntaxNode | undefined)[];
  const options = types?.type === 'tuple' ? types.children : [types];
  if (subject?.type !== 'identifier') return undefined;
  return [subject.text, reader.add('instance', reader.either(options.map((type) => reader.read(type))))];
});

/** After `if not isinstance(x, T): x = T(x)`, the variable is a `T`, or whatever one of the branches assigned. */
function narrowAfterConversion(node: SyntaxNode, reader: Reader): void {
  const branches = [node, ...node.all('alternative')];
  const test = branches.at(-1)!.get('condition');
  const check = node.type === 'if_statement' && test?.type === 'not_operator' ? test.first : undefined;
  if (check?.first?.text !== 'isinstance') return;
  const [subject, type] = check.last!.children;
  const assignments = branches.map((branch) => branch.get('consequence')!.last!.first);
  if (assignments.some((each) => each?.type !== 'assignment' || each.first!.text !== subject.text)) return;
  reader.rest(node);
  const options = [reader.add('instance', reader.read(type)), ...assignments.map((each) => each!.id!)];
  reader.narrow(subject.text, reader.either(options), node.end, node.parent!.end);
}

function readComprehension(node: SyntaxNode, reader: Reader): Id {
  return reader.nested(() => {
    for (const clause of node.childrenOf('for_in_clause')) {
      const over = reader.inScope(
        clause === node.children[1] ? reader.facts.scopes[reader.scope].parent : reader.scope,
        () => reader.read(clause.get('right')),
      );
      assign(clause.get('left'), reader.operation(over, '@element'), {}, reader);
    }
    const body = node.first!;
    const type =
      body.type === 'pair'
        ? reader.builtin('dict', ...reader.values(body.children))
        : reader.builtin('list', reader.read(body));
    reader.rest(node);
    return type;
  });
}

const RULES: Rules = {
  identifier: asName,
  attribute(node, reader, position) {
    const member = reader.member(reader.read(node.first), node.last, position);
    return node.last!.text === '__dict__' ? reader.builtin('dict') : member;
  },
  none: asNothing,
  'string concatenated_string': asBuiltin('str'),
  'tuple expression_list': asTuple,
  parenthesized_expression: sameAs(),
  await: asAwait,
  return_statement: asReturn,
  'import_statement import_from_statement': readImports,
  future_import_statement: (node, reader) => node.children.forEach((name) => reader.skip(name)),
  class_definition: readClass,
  assignment: readAssignment,
  lambda: readFunction,
  'list_comprehension set_comprehension dictionary_comprehension generator_expression': readComprehension,
  'list set': (node, reader) =>
    reader.builtin(node.type, reader.either(reader.values(node.children).slice(0, 30))),
  dictionary: (node, reader) =>
    reader.builtin(
      'dict',
      NONE,
      reader.either(reader.values(node.childrenOf('pair').map((pair) => pair.last!)).slice(0, 30)),
    ),
  yield: (node, reader) =>
    reader.returns(
      node.has('from') ? reader.read(node.first) : reader.builtin('Iterator', reader.read(node.first)),
    ),
  type_alias_statement: (node, reader) =>
    void reader.declare(node.first?.first, 'typeAlias', { type: annotation(node.last, reader) }),

  function_definition(node, reader) {
    const method = readFunction(node, reader);
    readFixtures(node, method, reader);
    const name = node.get('name')?.text ?? '';
    if (!name.startsWith('__')) return;
    const result = reader.add('call', method, []);
    if (SPECIAL_METHODS[name]) reader.declareOperation(SPECIAL_METHODS[name], result);
    else if (name === '__call__') reader.declareOperation('@call', method);
    else if (/^__a?iter__$/.test(name) && !/return self\s*$/.test(node.text))
      reader.declareOperation('@element', reader.operation(result, '@element'));
  },

  subscript(node, reader) {
    const [object, key] = [reader.read(node.first), node.last!];
    if (key.type === 'slice') return object;
    return key.type === 'integer'
      ? reader.add('first', [
          reader.add('part', object, Number(key.text)),
          reader.operation(object, '@index'),
        ])
      : reader.operation(object, '@index');
  },

  call(node, reader) {
    const [callee, list] = [node.first!, node.last!];
    const args = list.type === 'argument_list' ? list.children : [list];
    const name = callee.text.length < 20 ? callee.text : '';
    if (name === 'super') return reader.add('super', reader.scope);
    if (/^(?:\w+\.)?cast$/.test(name) && args.length === 2) return annotation(args[0], reader);
    if (name === 'type' && args.length === 1) return reader.add('class', reader.read(args[0]));
    const target = reader.read(callee, 'call');
    const keywords = args.filter(({ type }) => type === 'keyword_argument');
    const named = keywords.length > 0 ? reader.add('keywords', target) : NONE;
    for (const keyword of keywords) reader.member(named, keyword.first);
    const splat = args.findIndex(({ type }) => type.endsWith('splat'));
    const positional = (splat < 0 ? args : args.slice(0, splat)).filter((each) => !keywords.includes(each));
    const call = reader.call('call', target, positional, /^lambda$/);
    const byName = keywords.map(({ first, last }) => reader.add('keyword', first!.text, reader.read(last)));
    (reader.facts.expressions[call] as CallExpression)[2].push(
      ...byName,
      ...(splat < 0 ? [] : [reader.add('keyword', '*', NONE)]),
    );
    return call;
  },

  conditional_expression(node, reader) {
    const [then, test, otherwise] = node.children;
    narrowBy(test, true, then.start, then.end, reader);
    return reader.either([reader.read(then), reader.read(otherwise)]);
  },

  boolean_operator(node, reader) {
    const left = reader.read(node.first);
    narrowBy(node.first, node.has('and'), node.first!.end, node.end, reader);
    return node.has('and') ? reader.read(node.last) : reader.either([left, reader.read(node.last)]);
  },

  'if_statement elif_clause'(node, reader) {
    const [test, then] = [node.get('condition'), node.get('consequence')];
    if (!then) return;
    narrowBy(test, true, then.start, then.end, reader);
    narrowBy(test, false, then.end, EXIT.test(then.last?.type ?? '') ? node.parent!.end : node.end, reader);
    narrowAfterConversion(node, reader);
    if (!/^__name__\s*==\s*["']__main__["']$/.test(test?.text ?? '')) return;
    // This block does not run when the file is imported.
    const first = reader.facts.declarations.length;
    reader.read(then);
    for (const declared of reader.facts.declarations.slice(first))
      if (declared.scope === 0) declared.hidden = true;
  },

  assert_statement: (node, reader) => narrowBy(node.first, true, node.end, node.parent!.end, reader),

  named_expression(node, reader) {
    const value = reader.read(node.last);
    assign(node.first, value, reachOf(node), reader);
    return value;
  },

  for_statement(node, reader) {
    const over = node.get('right');
    assign(
      node.get('left'),
      reader.operation(reader.read(over), '@element'),
      { from: over?.end, until: node.end },
      reader,
    );
  },

  as_pattern(node, reader) {
    const subject = reader.read(node.first);
    const isCaught = node.parent!.type.startsWith('except');
    const caught = (): Id =>
      reader.add('instance', node.first!.type === 'tuple' ? reader.operation(subject, '@element') : subject);
    const value = isCaught
      ? caught()
      : node.parent!.type === 'with_item'
        ? reader.operation(subject, '@enter')
        : NONE;
    assign(
      node.get('alias') ?? node.last,
      value,
      isCaught ? { from: node.end, until: node.parent!.end } : reachOf(node),
      reader,
    );
  },

  // Outside imports, a dotted name is part of a `case` pattern.
  dotted_name(node, reader) {
    if (node.children.length === 1 && node.parent!.type !== 'class_pattern')
      assign(node.first, NONE, reachOf(node), reader);
    else
      node.children.slice(1).reduce((object, name) => reader.member(object, name), reader.name(node.first));
  },
};

export const PYTHON_RULES = compileRules(RULES);
