// Finds every place in a repository where a name is written, and what the resolver says that it means there.
import { crc32 } from 'node:zlib';
import { DowserError } from '../../base/errors.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import { bytesOf } from '../../index/symbols/parser-pool.js';
import { regionReader } from '../../index/symbols/regions.js';
import { NONE, type Id } from '../../languages/facts/facts.js';
import { symbolLanguageOf } from '../../languages/index.js';
import { placesOf, searchTexts } from '../../languages/spelling.js';
import type { Binder } from '../binding/binder.js';
import { parametersOf } from '../binding/calls.js';
import { memberNamed } from '../binding/relations.js';
import type { Resolver } from '../binding/resolver.js';
import type { Declared, SourceFile } from '../binding/source-file.js';
import { found, optionsOf, several, UNKNOWN, type Meaning, type Value } from '../binding/values.js';
import { commentTest } from '../comments.js';
import { isCode } from '../reading.js';

/** A file that holds the name. Only a file of code has `source`. */
export interface Holder {
  file: FileEntry;
  text: string;
  checksum: number;
  source?: SourceFile;
  /** Whether an offset that is outside code is in a comment or a document. */
  isComment: (offset: number) => boolean;
}

/** One thing that a written name does. It uses a symbol through the expression `id`, or with `NONE` declares one. */
export interface Sense {
  id: Id;
  meaning: Meaning;
  /** In the shorthand `{ name }` the one word is both a key and a variable, which a rename must pull apart. */
  part: 'whole' | 'key' | 'variable';
}

export interface Occurrence {
  holder: Holder;
  offset: number;
  /** It may differ from the name, as the tag `price-tag` does from the component `PriceTag`. */
  written: string;
  /** It is in a comment, a string or a file that is not code. */
  isProse: boolean;
  /** There are several where one word does several things, as `constructor(private size)` does. */
  senses: Sense[];
}

/** The facts of all the files that hold the name are in memory at once, and take about ten times their size. */
export const MAX_CODE_BYTES = 32 * 1024 * 1024;

/** The parameter or the field that a keyword argument sets. */
function keywordMeaning(resolver: Resolver, callee: Value, name: string, otherwise: Meaning): Meaning {
  if (callee.is === 'either')
    return several(callee.items.map((each) => keywordMeaning(resolver, each, name, otherwise)));
  const { constructorName } = callee.is === 'object' ? callee.type.file.dialect : {};
  const functions =
    callee.is === 'function'
      ? callee.overloads
      : callee.is === 'object' && constructorName
        ? memberNamed(resolver, callee.type, constructorName).filter(({ file }) => file.path)
        : [];
  // A class with no constructor of its own, such as a dataclass, takes its fields as keywords.
  if (functions.length === 0) return otherwise;
  const parameters = functions.flatMap(parametersOf).filter((each) => each.name === name);
  return parameters.length > 0 ? found(parameters) : UNKNOWN;
}

function meaningOfUse(resolver: Resolver, source: SourceFile, id: Id): Meaning {
  const [op, , name, , object] = source.written(id);
  const inner = op === 'member' && object !== NONE ? source.facts.expressions[object] : undefined;
  const meaning = resolver.meaningOf(source, id);
  return inner?.[0] === 'keywords'
    ? keywordMeaning(resolver, resolver.valueOf(source, inner[1]), name, meaning)
    : meaning;
}

function sensesAt(resolver: Resolver, source: SourceFile, name: string, offset: number): Sense[] {
  const declarations = source
    .named(name)
    .filter(({ at, kind }) => at === offset && kind !== 'narrowing' && kind !== 'extension');
  // In `const { name } = require('a')` and `module.exports = { name }`, key and variable are one import or export.
  const isShorthand =
    source.facts.shorthands.includes(offset) && declarations.every(({ kind }) => kind !== 'alias');
  const partOf = (isKey: boolean): Sense['part'] => (isShorthand ? (isKey ? 'key' : 'variable') : 'whole');
  return [
    ...source.usesAt(name, offset).map((id) => ({
      id,
      meaning: meaningOfUse(resolver, source, id),
      part: partOf(source.written(id)[0] === 'member'),
    })),
    ...declarations.map((declared) => ({
      id: NONE,
      meaning:
        declared.kind === 'alias' ? resolver.meaningOf(source, declared.value ?? NONE) : found([declared]),
      part: partOf(resolver.ownerOf(declared) !== undefined),
    })),
  ];
}

/** The declarations in the repository that a meaning may stand for. */
export function declarationsIn(meaning: Meaning): Declared[] {
  return optionsOf(meaning).flatMap((each) =>
    each.is === 'found' ? each.declarations.filter(({ file }) => file.path) : [],
  );
}

/** Runs jobs on the resolver, and refuses to go on if one could not finish. */
export async function settleAll<Result>(
  binder: Binder,
  jobs: readonly ((resolver: Resolver) => Result)[],
): Promise<Result[]> {
  const results = await binder.settle(jobs.map((job) => (resolver) => ({ value: job(resolver) })));
  return results.map((result) => {
    if (result) return result.value;
    throw new DowserError(
      'unavailable',
      'Not all of the code that the rename depends on could be parsed in time. Asking again goes on from there.',
    );
  });
}

async function holdersOf(binder: Binder, name: string): Promise<Holder[]> {
  const { files } = binder;
  const offered = new Set<FileEntry>();
  for (const text of searchTexts(name)) for (const file of await files.offered(text)) offered.add(file);
  const texts = [...offered].filter(({ content }) => content !== 'binary');
  // A data file that is too large to read holds no code, so it must not make the plan partial.
  const held = await files.screen(
    texts.filter((file) => isCode(file) || file.size < MAX_CODE_BYTES / 4),
    name,
  );
  const code = [...held].flatMap(([file, { hasGrammar }]) => (isCode(file) || hasGrammar ? [file] : []));
  if (bytesOf(code) > MAX_CODE_BYTES)
    throw new DowserError(
      'limit',
      `${name} stands in ${code.length} files of code, which is too much to bind at once. Use replace with whole_word.`,
    );
  const parsed = new Set(await files.load(code));
  const holders: Holder[] = [];
  for (const file of held.keys()) {
    const text = await files.text(file);
    if (text === undefined) files.skip([file], 'unreadable');
    else if (parsed.has(file) && !files.records.get(file)!.describes(text))
      throw new DowserError('conflict', 'A file changed while the rename was being planned. Ask again.');
    else
      holders.push({
        file,
        text,
        checksum: crc32(text),
        isComment: commentTest(file.path, text, parsed.has(file) ? files.records.get(file) : undefined),
        source: parsed.has(file) ? await binder.sourceOf(file) : undefined,
      });
  }
  return holders;
}

/** In the order of the text within each file. `binder.files.account()` tells afterwards what could not be read. */
export async function occurrencesOf(binder: Binder, name: string): Promise<Occurrence[]> {
  const places = (await holdersOf(binder, name)).flatMap((holder) => {
    const { file, text, source } = holder;
    const regionAt = source && regionReader(binder.files.records.get(file)!.layout().regions);
    return [...placesOf(source && symbolLanguageOf(file.path, text), name, text)].map(
      ([offset, written]) => ({
        holder,
        offset,
        written,
        isProse: !regionAt || regionAt(offset) === 'prose',
      }),
    );
  });
  const senses = await settleAll(
    binder,
    places.map(
      ({ holder: { source }, offset, written }) =>
        (resolver) =>
          source ? sensesAt(resolver, source, written, offset) : [],
    ),
  );
  return places.map((place, index) => ({ ...place, senses: senses[index] }));
}
