// Reads TypeScript's types, and those in JSDoc comments, into facts: the scopes, declarations and expressions from
// which a name is traced to its definition (see ../facts/facts.ts).
import { NONE, type Id } from '../facts/facts.js';
import {
  asIntersection,
  asMember,
  asNothing,
  asSelf,
  asTuple,
  asTypeName,
  asUnion,
  sameAs,
} from '../facts/reader.js';
import type { Reader, Rules } from '../facts/reader.js';
import type { SyntaxNode } from '../facts/syntax-node.js';
import { namedType, readTypeText, type TypeSpelling } from '../facts/type-text.js';
import { unwritten } from '../facts/writer.js';

const PRIMITIVES = new Map([
  ['string', 'String'],
  ['number', 'Number'],
  ['boolean', 'Boolean'],
]);
const ANY = /^(?:any|unknown|object|Object)$/;

const JSDOC: TypeSpelling = {
  array: 'Array',
  named(writer, words, args) {
    const { text } = words[0];
    if (PRIMITIVES.has(text)) return writer.builtin(PRIMITIVES.get(text)!);
    return ANY.test(text) ? NONE : namedType(writer, words, args);
  },
};

/** The comment before the statement or member that a node belongs to. */
function docOf(node: SyntaxNode): string {
  let at: SyntaxNode | undefined = node;
  while (
    at &&
    !at.comment &&
    /declarat|function|^(?:assignment_expression)$/.test(at.type) &&
    !/block|program/.test(at.parent!.type)
  )
    at = at.parent;
  return at?.comment?.text ?? '';
}

/** The type after a JSDoc tag such as `@returns`, or after `@param` for one parameter's name. */
export function documentedType(node: SyntaxNode, reader: Reader, tag: string, name?: string): Id | undefined {
  if (/\.[cm]?tsx?$/.test(reader.path)) return undefined;
  for (const [, found, type, word] of docOf(node).matchAll(/@(\w+)\s+\{([^{}\n]*)\}[ \t]*\[?([\w$]*)/g))
    if (found.startsWith(tag) && found !== 'typedef' && (name === undefined || word === name)) {
      const id = readTypeText(reader, type, JSDOC);
      return id === NONE ? undefined : id;
    }
  return undefined;
}

/** Declares the names that `@typedef` and `@template` make, so that they are not taken for built-in types. */
export function declareDocumentedTypes(text: string, reader: Reader): void {
  const typedef =
    /@typedef\s+\{(?:import\(["']([^"']+)["']\)(?:\.(\w+))?|.*)\}\s+(\w+)|@(?:template|callback)\s+(?:\{.*\}\s+)?(\w+)/g;
  for (const [, specifier, member, name, other] of text.matchAll(typedef) as Iterable<
    (string | undefined)[]
  >) {
    const value = specifier
      ? reader.member(reader.add('import', specifier), unwritten(member ?? '@exports'), 'type')
      : NONE;
    reader.declare(unwritten(name ?? other!), 'alias', { value, hidden: true });
  }
}

/** A member's name, unless it is computed, as `[KEY]` is. That is an expression, and is read as one. */
export function plainName(member: SyntaxNode): SyntaxNode | undefined {
  const name = member.get('name');
  return name?.type === 'computed_property_name' ? undefined : name;
}

export function readTypeParameters(node: SyntaxNode, reader: Reader): void {
  for (const parameter of node.get('type_parameters')?.children ?? [])
    reader.declare(parameter.get('name'), 'typeParameter', {
      type: reader.type(parameter.get('constraint')),
    });
  reader.rest(node.get('type_parameters'));
}

export function withTypeArguments(generic: Id, list: SyntaxNode | undefined, reader: Reader): Id {
  return reader.apply(generic, reader.types(list?.children));
}

/**
 * Matches a mapped type that keeps the members of another type as they are, such as
 * `{ -readonly [K in keyof T]: T[K] }`, or that passes each through one generic type.
 */
const COPYING_TYPE =
  /^\{[^[]*\[\s*(\w+)\s+in\s+(?:keyof\s+)?\w+\s*\][\s?+-]*:\s*(?:(\w+)<)?(\w+)\[\1\]>?[\s;,]*\}$/;

/** The name of the type whose members a mapped type copies. `DeepReadonly<T[K]>` counts only inside `DeepReadonly`. */
function copiedBy(node: SyntaxNode): string | undefined {
  if (!node.first?.child('mapped_type_clause')) return undefined;
  const [, , wrapper, copied] = (COPYING_TYPE.exec(node.text) ?? []) as (string | undefined)[];
  return !wrapper || wrapper === node.within('type_alias_declaration')?.get('name')?.text
    ? copied
    : undefined;
}

export const TYPE_RULES: Rules = {
  type_identifier: (node, reader, position) =>
    ANY.test(node.text) ? NONE : asTypeName(node, reader, position),
  nested_type_identifier: asMember('module', 'name'),
  nested_identifier: asMember('object', 'property'),
  'type_annotation parenthesized_type readonly_type optional_type constraint flow_maybe_type': sameAs(),
  union_type: asUnion,
  intersection_type: asIntersection,
  tuple_type: asTuple,
  this_type: asSelf,
  array_type: (node, reader) => reader.builtin('Array', reader.read(node.first, 'type')),
  type_query: (node, reader) => reader.read(node.first),
  literal_type: sameAs(),

  predefined_type(node, reader, position) {
    const { text } = node;
    if (PRIMITIVES.has(text)) return reader.builtin(PRIMITIVES.get(text)!);
    return ANY.test(text) ? NONE : asNothing(node, reader, position);
  },

  generic_type(node, reader) {
    const generic = reader.read(node.get('name'), 'type');
    const args = reader.types(node.get('type_arguments')?.children);
    const name = node.first!.text;
    if (name === 'ReturnType') return reader.add('call', args[0] ?? NONE, []);
    if (name === 'InstanceType') return reader.add('instance', args[0] ?? NONE);
    return name === 'Awaited' ? reader.add('await', args[0] ?? NONE) : reader.apply(generic, args);
  },

  lookup_type(node, reader) {
    const [object, key] = [reader.read(node.first, 'type'), node.last!.text];
    if (/^["']/.test(key))
      return reader.member(object, { text: key.slice(1, -1), start: node.last!.start + 1 });
    return reader.operation(object, '@index');
  },

  conditional_type: (node, reader) =>
    reader.nested(() => reader.either(reader.types(node.children).slice(2))),

  infer_type: (node, reader) => void reader.declare(node.first, 'typeParameter'),

  mapped_type_clause: (node, reader) => void reader.declare(node.get('name'), 'typeParameter'),

  type_alias_declaration(node, reader) {
    const [name, value] = [node.get('name'), node.get('value')];
    // An object type with a name is as good as an interface, and its members are then known by that name.
    const isObject = value?.type === 'object_type' && !value.first?.child('mapped_type_clause');
    reader.define(name, isObject ? 'interface' : 'typeAlias', {}, (alias) => {
      readTypeParameters(node, reader);
      if (isObject) reader.rest(value);
      else alias.type = reader.type(value);
    });
  },

  object_type(node, reader) {
    const own = reader.define(undefined, 'interface', {}, () => reader.rest(node));
    const copied = copiedBy(node);
    return copied ? reader.name(unwritten(copied), 'type') : own;
  },

  property_signature: (node, reader) =>
    void reader.declare(plainName(node), 'variable', {
      type: reader.type(node.get('type')),
      ...(node.has('?') && { optional: true }),
    }),

  index_signature(node, reader) {
    reader.skip(node.get('name'));
    reader.read(node.child('mapped_type_clause'));
    reader.declareOperation('@index', reader.type(node.get('type')) ?? NONE);
  },
};
