// Works out which declarations must keep sharing a name, and so are renamed together. They are called a family.
//
// Two declarations are tied if one written word stands for both, if one overrides or implements the other, or if a
// value that has the one is given where the other is expected. A family is all that is tied to its first member.
import { NONE } from '../../languages/facts/facts.js';
import type { Binder } from '../binding/binder.js';
import { overridesFixture } from '../binding/fixtures.js';
import {
  canOverride,
  implementerOf,
  isDeclaredKindOf,
  isKindOf,
  memberNamed,
  subtypesOf,
} from '../binding/relations.js';
import type { Resolver } from '../binding/resolver.js';
import { isType, type Declared, type SourceFile } from '../binding/source-file.js';
import { optionsOf, type Meaning } from '../binding/values.js';
import { flowTies } from './flows.js';
import { declarationsIn, settleAll, type Occurrence, type Sense } from './occurrences.js';

/** A type and all that descend from it. */
export function withHeirs(resolver: Resolver, type: Declared): Declared[] {
  return resolver.once(type, 'heirs', [type], () => {
    const all = new Map([[resolver.keyOf(type), type]]);
    for (const each of all.values())
      for (const heir of isType(each)
        ? resolver.once(each, 'subtypes', [], () => subtypesOf(resolver, each))
        : [])
        if (!all.has(resolver.keyOf(heir))) all.set(resolver.keyOf(heir), heir);
    return [...all.values()];
  });
}

/** The member's type, and the heirs that inherit this very member. One of those may implement an interface with it. */
function carriersOf(resolver: Resolver, member: Declared, owner: Declared): Declared[] {
  const key = resolver.keyOf(member);
  return resolver.once(member, 'carriers', [owner], () =>
    withHeirs(resolver, owner).filter(
      (heir, index) =>
        index === 0 || memberNamed(resolver, heir, member.name).some((each) => resolver.keyOf(each) === key),
    ),
  );
}

function implementsMember(resolver: Resolver, member: Declared, general: Declared): boolean {
  const [owner, generalOwner] = [implementerOf(resolver, member), resolver.ownerOf(general)];
  if (!owner || !generalOwner || !canOverride(resolver, member, general)) return false;
  // In Go one interface stands in for another without saying so, just as a struct does.
  const isKind = member.file.dialect.embedsParents ? isKindOf : isDeclaredKindOf;
  if (isKind(resolver, owner, generalOwner)) return true;
  if (member.file.dialect.embedsParents && generalOwner.kind !== 'interface') return false;
  return carriersOf(resolver, member, owner).some((type) => isKind(resolver, type, generalOwner));
}

/** Whether `other` is called after a type: as its constructor, or in Go as the field that embeds it. */
function isNamedAfter(resolver: Resolver, other: Declared, type: Declared): boolean {
  const key = resolver.keyOf(type);
  const owner = resolver.ownerOf(other);
  if (!owner) return false;
  if (other.kind === 'function')
    return other.file.dialect.hasOverloads === true && resolver.keyOf(owner) === key;
  if (other.at !== NONE || other.type === undefined || other.type === NONE) return false;
  const written = other.file.facts.expressions[other.type];
  const meaning = resolver.meaningOf(other.file, written[0] === 'apply' ? written[1] : other.type);
  return declarationsIn(meaning).some((each) => resolver.keyOf(each) === key);
}

function areKin(resolver: Resolver, a: Declared, b: Declared): boolean {
  if (a.file.dialect.family !== b.file.dialect.family) return false;
  const oneWay = (x: Declared, y: Declared): boolean =>
    isNamedAfter(resolver, x, y) || implementsMember(resolver, x, y) || overridesFixture(resolver, x, y);
  return oneWay(a, b) || oneWay(b, a);
}

/**
 * The declarations that some senses of one word tie together. A receiver of several types ties their members only in
 * TypeScript, where the compiler demands the member of each. Elsewhere such a use is left, and reported.
 */
function tiedBy(senses: readonly Sense[], source: SourceFile): Declared[] {
  return senses.flatMap(({ meaning }) => {
    const options = optionsOf(meaning);
    const isSure =
      options.length === 1 || (/\.[cm]?tsx?$/.test(source.path) && options.every(({ is }) => is === 'found'));
    return isSure ? declarationsIn(meaning) : [];
  });
}

export class Family {
  /** Every declaration of the members, such as each overload. */
  readonly declarations: Declared[] = [];
  readonly #keys = new Set<string>();
  readonly #keyOf = new Map<Declared, string>();
  readonly #groups: Declared[][] = [];
  readonly #namesakes: Declared[];
  #flowsKnown = false;

  private constructor(
    private readonly binder: Binder,
    private readonly name: string,
    private readonly sources: SourceFile[],
  ) {
    this.#namesakes = sources
      .flatMap((source) => source.named(name))
      .filter(({ kind }) => kind !== 'alias' && kind !== 'narrowing' && kind !== 'extension');
  }

  /** An empty family, which knows how the words of the repository tie declarations of that name together. */
  static async among(binder: Binder, name: string, occurrences: readonly Occurrence[]): Promise<Family> {
    const sources = new Set(occurrences.flatMap(({ holder }) => holder.source ?? []));
    const family = new Family(binder, name, [...sources]);
    const groups = occurrences.flatMap(({ senses, holder }) =>
      (['whole', 'key', 'variable'] as const).map((part) =>
        tiedBy(
          senses.filter((sense) => sense.part === part),
          holder.source!,
        ),
      ),
    );
    await family.#learnKeys([
      ...family.#namesakes,
      ...occurrences.flatMap(({ senses }) => senses.flatMap(({ meaning }) => declarationsIn(meaning))),
    ]);
    await family.#addGroups(groups);
    return family;
  }

  has(declared: Declared): boolean {
    return this.#keys.has(this.#keyOf.get(declared) ?? '');
  }

  /** The declarations of the name that are not in the family. */
  get strangers(): Declared[] {
    return this.#namesakes.filter((each) => !this.has(each));
  }

  /** For use inside a job of the resolver, with a declaration that may stand at no occurrence. */
  hasKey(key: string): boolean {
    return this.#keys.has(key);
  }

  /** Whether the meaning is a member of the family, whichever of its options holds. */
  isMeantBy(meaning: Meaning): boolean {
    return optionsOf(meaning).every(
      (each) => each.is === 'found' && each.declarations.some((one) => this.has(one)),
    );
  }

  /** Adds these declarations, and all that are tied to them. */
  async add(seeds: readonly Declared[]): Promise<void> {
    const { binder } = this;
    await this.#learnKeys(seeds);
    for (let fresh = this.#admit(seeds); fresh.length > 0;) {
      const { strangers } = this;
      const kin = await settleAll(
        binder,
        strangers.map((other) => (resolver) => fresh.some((member) => areKin(resolver, member, other))),
      );
      await this.#learnFlows();
      const tied = this.#groups.filter((group) => group.some((each) => this.has(each))).flat();
      fresh = this.#admit([...strangers.filter((_, index) => kin[index]), ...tied]);
    }
  }

  /** Only a member can be tied by a flow, and only in a language whose types fit by their shape. */
  async #learnFlows(): Promise<void> {
    const hasShapes = ({ file, scope }: Declared): boolean => {
      const owner = file.ownerOf(scope);
      return file.dialect.family === 'typescript' && owner !== undefined && isType(owner);
    };
    if (this.#flowsKnown || !this.declarations.some(hasShapes)) return;
    this.#flowsKnown = true;
    await this.#addGroups(await flowTies(this.binder, this.name, this.sources));
  }

  /** Returns the declarations that are new to the family. */
  #admit(candidates: readonly Declared[]): Declared[] {
    const keys = new Set(
      candidates.filter(({ name }) => name === this.name).map((each) => this.#keyOf.get(each)!),
    );
    const fresh = this.#namesakes.filter((each) => !this.has(each) && keys.has(this.#keyOf.get(each)!));
    for (const each of fresh) {
      this.#keys.add(this.#keyOf.get(each)!);
      this.declarations.push(each);
    }
    return fresh;
  }

  async #addGroups(groups: Declared[][]): Promise<void> {
    const ties = groups
      .map((group) => group.filter(({ name }) => name === this.name))
      .filter(({ length }) => length > 1);
    await this.#learnKeys(ties.flat());
    for (const group of ties) this.#groups.push(group);
  }

  async #learnKeys(declarations: readonly Declared[]): Promise<void> {
    const unknown = [...new Set(declarations)].filter((each) => !this.#keyOf.has(each));
    const keys = await settleAll(
      this.binder,
      unknown.map((each) => (resolver) => resolver.keyOf(each)),
    );
    unknown.forEach((each, index) => this.#keyOf.set(each, keys[index]));
  }
}
