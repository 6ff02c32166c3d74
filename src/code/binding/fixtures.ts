// Finds the fixture that a test's parameter asks for, as pytest does: in the test's class, in its module, and then in
// each `conftest.py` above it.
import { FIXTURE, type NameExpression } from '../../languages/facts/facts.js';
import type { Context } from './context.js';
import type { Declared, SourceFile } from './source-file.js';
import { found, objectOf, optionsOf, UNKNOWN, type Meaning, type Value } from './values.js';

/** The declaration that holds what a fixture gives. Undefined for anything that is no fixture. */
const resultOf = ({ file, body }: Declared): Declared | undefined => file.namedIn(body, FIXTURE).at(0);

/** The fixtures of that name that a function can ask for, the nearest first. A fixture never gets itself. */
function fixturesFor(context: Context, asker: Declared, name: string): Declared[] {
  const { file } = asker;
  const { repository } = context;
  const type = file.ownerOf(asker.scope);
  const files = [file, ...repository.files(file.dialect.fixtureFiles?.(repository, file.path) ?? [])];
  const holders: Value[] = [
    ...(type
      ? context.lineageOf(type).flatMap((each) => (each.is === 'object' ? objectOf(each.type) : []))
      : []),
    ...files.map((each): Value => ({ is: 'module', scopes: [{ file: each, scope: 0 }], from: file })),
  ];
  return holders
    .flatMap((holder) =>
      optionsOf(context.memberOf(holder, { name, position: 'value', from: file }) ?? UNKNOWN),
    )
    .flatMap((meaning) => (meaning.is === 'found' ? meaning.declarations : []))
    .filter((each) => each !== asker && resultOf(each));
}

/** What the name of a parameter that asks for a fixture means. With no such fixture, it is only the parameter. */
export function lookUpFixture(
  context: Context,
  file: SourceFile,
  [, at, name, , scope]: NameExpression,
): Meaning {
  const asker = file.ownerOf(scope)!;
  const fixture = fixturesFor(context, asker, name).at(0);
  if (fixture) return found([fixture]);
  // A plugin's fixtures, and those of a class that this one is mixed into, may be anywhere.
  const isElsewhere = context.repository
    .definers(name)
    .some((other) => other.named(name).some((each) => each !== asker && resultOf(each)));
  const own = file.namedIn(scope, name).filter((each) => each.at === at);
  return isElsewhere || own.length === 0 ? UNKNOWN : found(own);
}

/** What a parameter gets from its fixture. Undefined if it has none. */
export function fixtureValue(context: Context, { file, name, at, scope }: Declared): Value | undefined {
  if (!file.dialect.fixtureFiles || file.usesAt(name, at).length === 0) return undefined;
  const fixture = fixturesFor(context, file.ownerOf(scope)!, name).at(0);
  return fixture && context.valueOf(fixture.file, resultOf(fixture)!.value);
}

/** Whether one fixture takes the place of the other for some tests. The two must then keep one name. */
export function overridesFixture(context: Context, near: Declared, far: Declared): boolean {
  return resultOf(near) !== undefined && fixturesFor(context, near, near.name).includes(far);
}
