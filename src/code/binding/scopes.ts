// Resolves an unqualified name, by looking through the scopes around it from the inside out.
import { NONE, type NameExpression } from '../../languages/facts/facts.js';
import type { Context, Wanted } from './context.js';
import { lookUpFixture } from './fixtures.js';
import {
  fitting,
  followAliases,
  importModule,
  inLibrary,
  inNamespace,
  inOpened,
  sharedNamesakes,
} from './modules.js';
import { isType, type Declared, type SourceFile } from './source-file.js';
import { found, UNKNOWN, type Meaning, type Value } from './values.js';

export function holdsMembers(owner: Declared): boolean {
  return isType(owner) || owner.kind === 'extension';
}

/** The value of `this` in the body of a type or an extension. */
export function selfIn(context: Context, owner: Declared | undefined): Value {
  if (!owner) return UNKNOWN;
  return owner.kind === 'extension'
    ? context.valueOf(owner.file, owner.type)
    : { is: 'placeholder', of: owner };
}

/** Filters one scope's declarations of a name down to those that can apply at the offset `at`. */
function inForce(declarations: Declared[], at: number, runsInOrder: boolean): Declared[] {
  if (at === NONE || declarations.every(({ from }) => from === undefined)) return declarations;
  const earlier = declarations.filter(({ from = 0 }) => from <= at);
  if (!declarations[0].file.dialect.isDynamic) return earlier.slice(-1);
  if (!runsInOrder || earlier.length === 0) return declarations;
  // Keep the last assignment that is sure to have run by this point, and any later ones that may have run.
  const sure = earlier.findLastIndex(({ until = Infinity }) => until > at);
  return earlier.slice(Math.max(0, sure));
}

function inTypeBody(
  context: Context,
  owner: Declared,
  wanted: Wanted,
  isDirect: boolean,
): Meaning | undefined {
  const { file, body } = owner;
  const own = file.namedIn(body, wanted.name);
  const typeParameters = own.filter(({ kind }) => kind === 'typeParameter');
  if (typeParameters.length > 0) return found(typeParameters);
  if (file.dialect.hasImplicitThis) {
    const member = context.memberOf(selfIn(context, owner), wanted);
    return member?.is === 'outside' || member?.is === 'unknown' ? undefined : member;
  }
  // In Python, the statements of a class see its members, and its methods do not.
  const visible = isDirect && file.dialect.isDynamic ? own.filter(({ assigned }) => !assigned) : [];
  return visible.length > 0 ? followAliases(context, visible, wanted.position) : undefined;
}

function inNamespaces(context: Context, namespace: string, wanted: Wanted): Meaning | undefined {
  const meaning = inNamespace(context, namespace, wanted);
  if (meaning || !namespace || wanted.from.dialect.namespaces !== 'nested') return meaning;
  return inNamespaces(context, namespace.slice(0, Math.max(0, namespace.lastIndexOf('.'))), wanted);
}

function inSiblings(context: Context, { name, position, from }: Wanted): Meaning | undefined {
  const paths = from.dialect.siblings?.(context.repository, from.path) ?? [];
  const declarations = context.repository.files(paths).flatMap((file) => file.namedIn(0, name));
  const shared = fitting(
    declarations.filter(({ hidden }) => !hidden),
    position,
  );
  return shared.length > 0 ? found(shared) : undefined;
}

/** Looks through the imports that one file makes for all files. */
function inSharedImports(context: Context, wanted: Wanted): Meaning | undefined {
  const { sharedImport } = wanted.from.dialect;
  for (const file of sharedImport ? context.repository.holders(sharedImport) : []) {
    const meaning =
      file.facts.exports === undefined ? undefined : inOpened(context, file, file.facts.exports, wanted);
    if (meaning?.is === 'found') return meaning;
  }
  return undefined;
}

function undeclared(context: Context, wanted: Wanted): Meaning {
  const { name, position, from } = wanted;
  const { namesModules, namespaces, hasUnseenNames } = from.dialect;
  if (!from.path) return inLibrary(wanted) ?? { is: 'outside', path: name };
  const meaning = inSharedImports(context, wanted) ?? inLibrary(wanted) ?? inNamespace(context, '', wanted);
  if (meaning) return meaning;
  if (namesModules)
    return position === 'value' || position === 'call' ? UNKNOWN : importModule(context, from, name);
  // In C++ a variable may come from a macro or a template's parent, and hold one of the repository's types.
  if (namespaces === 'nested' && position === 'value' && !/^\p{Lu}/u.test(name)) return UNKNOWN;
  // A header or a project file may open a namespace without this file saying so.
  const mayBeOpened = namespaces === 'nested' && sharedNamesakes(context, wanted).some(isType);
  return mayBeOpened || hasUnseenNames ? UNKNOWN : { is: 'outside', path: name };
}

export function lookUp(context: Context, expression: NameExpression, wanted: Wanted): Meaning {
  const [, at, name, position, innermost] = expression;
  const file: SourceFile = wanted.from;
  if (position === 'fixture') return lookUpFixture(context, file, expression);
  let [runsInOrder, isUnsure] = [true, false];
  for (let scope = innermost; scope !== NONE; scope = file.facts.scopes[scope].parent) {
    const owner = file.ownerOf(scope);
    if (owner && holdsMembers(owner)) {
      const isDirect = scope === innermost && !file.namedIn(scope, name).every(({ from = 0 }) => from > at);
      const member = inTypeBody(context, owner, wanted, isDirect);
      if (member) return member;
      continue;
    }
    const own = inForce(fitting(file.namedIn(scope, name), position), at, runsInOrder);
    const meaning = own.length > 0 ? followAliases(context, own, position) : undefined;
    // If an alias resolves to nothing, look further out: in Rust's `use log::log`, the first `log` is not the alias
    // itself.
    if (meaning && !(meaning.is === 'unknown' && file.dialect.namesModules && own[0].kind === 'alias'))
      return meaning;
    const { namespace } = file.facts.scopes[scope];
    const shared =
      (namespace === undefined ? undefined : inNamespaces(context, namespace, wanted)) ??
      (scope === 0 && file.path ? inSiblings(context, wanted) : undefined) ??
      inOpened(context, file, scope, wanted);
    if (shared && shared.is !== 'unknown') return shared;
    isUnsure ||= shared !== undefined || meaning !== undefined;
    if (owner?.kind === 'function') runsInOrder = false;
  }
  const meaning = undeclared(context, wanted);
  return isUnsure && meaning.is === 'outside' ? UNKNOWN : meaning;
}

/** The type that a test such as `instanceof` has shown a variable to have at this place, if any has. */
export function narrowed(
  context: Context,
  file: SourceFile,
  [, at, name]: NameExpression,
): Value | undefined {
  const named = file.named(name);
  for (const test of named
    .filter(({ kind, from, until }) => kind === 'narrowing' && from! <= at && at < until!)
    .reverse()) {
    if (named.some((each) => each.kind !== 'narrowing' && each.at > test.from! && each.at < at))
      return undefined;
    const type = context.valueOf(file, test.type);
    if (type.is !== 'nothing') return type;
  }
  return undefined;
}
