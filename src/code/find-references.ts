// The `find_references` tool: lists the lines that use a symbol, the certain uses first and then the possible ones.
import { holdsLine } from '../base/line-runs.js';
import { byPath } from '../base/sorted-paths.js';
import type { FileEntry } from '../catalog/file-entry.js';
import { bytesOf } from '../index/symbols/parser-pool.js';
import { qualifiedName, ROLES } from '../index/symbols/symbol.js';
import { note, noteError, type Note } from '../notes/note.js';
import { ignoredFolderNotes, mentionNotes, didYouMeanNote } from './absence.js';
import { MATCHES, USUAL_ROWS, type CodeList, type Reference, type ReferenceRequest } from './api.js';
import { Binder } from './binding/binder.js';
import type { Corpus } from './corpus.js';
import { toCodeSymbol } from './definitions.js';
import { excerptOf } from './excerpt.js';
import { isFiltered } from './filters.js';
import { bareCrNotes } from './line-ends.js';
import { parseName } from './name-query.js';
import { Paging } from './paging.js';
import type { ParsedFiles } from './reading.js';
import { findSubject, type Asked } from './reference-subject.js';
import { UseFinder, type MatchedUse } from './uses.js';

/** One repository's part of the answer. */
interface Part extends Asked {
  finder: UseFinder;
  uses: MatchedUse[];
}

type UsePlace = Pick<MatchedUse, 'role' | 'file' | 'line'>;

const EXAMPLES = 3;
const MB = 1024 * 1024;
/**
 * If the files that would be parsed only for this request have more bytes than this, it stops once its page is full.
 */
const EXHAUSTIVE_BYTES = 3 * MB;
/** Such a request also stops after parsing this much, since a common name's uses may nearly all be of other symbols. */
const MAX_PARSED_BYTES = 8 * MB;
const ROUND = 8;
/**
 * The most bytes parsed just to follow imports and types. An unqualified name lists every use anyway, so it gets less.
 */
const FOLLOWED_BYTES = { narrowed: 2 * MB, bare: MB / 16 };

const sortKeyOf = ({ match, doubt, file }: MatchedUse): number[] => [
  -MATCHES.indexOf(match),
  -doubt,
  -file.rank,
];

function inOrder(a: MatchedUse, b: MatchedUse): number {
  const byMatch = MATCHES.indexOf(a.match) - MATCHES.indexOf(b.match) || a.doubt - b.doubt;
  return (
    byMatch ||
    a.file.rank - b.file.rank ||
    byPath(a.file, b.file) ||
    a.line - b.line ||
    ROLES.indexOf(a.role) - ROLES.indexOf(b.role)
  );
}

/**
 * Sorts the uses, and keeps one for each line: the most certain, or among equals the one with the most specific role.
 */
function onePerLine(uses: MatchedUse[]): MatchedUse[] {
  const lines = new Set<string>();
  return uses.sort(inOrder).filter(({ file, line }) => lines.size < lines.add(`${line} ${file.path}`).size);
}

/** The uses in one repository, or at least `wanted` of them where it would take long to parse all their files. */
async function usesIn(
  reading: ParsedFiles,
  holders: FileEntry[],
  { finder, subject }: Omit<Part, 'uses'>,
  {
    wanted,
    accepts,
    isInScope,
  }: { wanted: number; accepts: (use: MatchedUse) => boolean; isInScope: (file: FileEntry) => boolean },
): Promise<MatchedUse[]> {
  const { index, limit } = reading;
  if (bytesOf(holders.filter((file) => !index.parsesAhead(file))) <= EXHAUSTIVE_BYTES) {
    const own = await finder.inFiles(reading, holders);
    return onePerLine(own.concat(await finder.underOtherNames(isInScope)).filter(accepts));
  }

  // Each round is sorted by itself, so that the first pages stay as they were when a later one reads more files.
  const nearOwner = new Set(subject.owners.length > 0 ? await reading.offered(subject.owners[0]) : []);
  const waiting = holders.sort(
    (a, b) => Number(nearOwner.has(b)) - Number(nearOwner.has(a)) || a.rank - b.rank || byPath(a, b),
  );
  let [uses, room]: [MatchedUse[], number] = [[], MAX_PARSED_BYTES];
  while (waiting.length > 0 && uses.length <= wanted && room > 0) {
    if (performance.now() > (limit.deadline ?? Infinity)) reading.skip(waiting.splice(0), 'deadline');
    const round = waiting.splice(0, ROUND);
    const unparsed = round.filter((file) => !reading.isParsed(file));
    uses = uses.concat(onePerLine((await finder.inFiles(reading, round)).filter(accepts)));
    room -= bytesOf(unparsed.filter((file) => reading.records.has(file)));
  }
  reading.skip(waiting, 'not_reached');
  return waiting.length > 0
    ? uses
    : uses.concat(onePerLine((await finder.underOtherNames(isInScope)).filter(accepts)));
}

async function rowsOf(
  page: MatchedUse[],
  parts: Part[],
  reading: ParsedFiles,
  request: ReferenceRequest,
): Promise<Reference[]> {
  const targets = new Map<MatchedUse, string>();
  const texts = new Map<FileEntry, Parameters<typeof excerptOf>[1]>();
  for (const { finder, uses } of parts) {
    const own = new Set(uses);
    const bound = page.filter((use) => own.has(use) && use.declared);
    const symbols = await finder.binder.describe(bound.map(({ declared }) => declared!));
    bound.forEach((use, index) => targets.set(use, qualifiedName(symbols[index].symbol)));
    for (const { file } of page.filter((use) => own.has(use) && (request.context || use.role === 'call'))) {
      const from = reading.records.has(file) ? reading : finder.binder.files;
      const [text, record] = [texts.has(file) ? undefined : await from.text(file), from.records.get(file)!];
      if (text !== undefined && record.describes(text))
        texts.set(file, { text, record, lines: text.replace(/\n$/, '').split('\n') });
    }
  }
  return page.map((use) => {
    const { file, line, column, preview, symbol, role, match } = use;
    const excerpt = texts.has(file) ? excerptOf(use, texts.get(file)!, request.context ?? 0) : { preview };
    const target = targets.get(use) ?? (match === 'resolved' ? request.elsewhere?.name : undefined);
    return {
      path: file.path,
      line,
      column,
      ...excerpt,
      ...(symbol && { symbol }),
      role,
      match,
      ...(target && { target }),
    };
  });
}

async function leftOutNotes(parts: Part[], accepts: (use: UsePlace) => boolean): Promise<Note[]> {
  const names = new Set<string>();
  const lines = new Set<string>();
  for (const { finder } of parts) {
    const others = finder.others.filter(({ file, use }) => accepts({ ...use, file }));
    for (const { file, use } of others) lines.add(`${use.line} ${file.path}`);
    const declarations = [...new Set(others.flatMap(({ declared }) => declared ?? []))].slice(
      0,
      2 * EXAMPLES,
    );
    for (const { symbol } of await finder.binder.describe(declarations)) names.add(qualifiedName(symbol));
  }
  const name = parts.at(0)?.subject.name ?? '';
  return [
    ...(lines.size > 0
      ? [note('other_uses', { name, count: lines.size, examples: [...names].slice(0, EXAMPLES) })]
      : []),
    ...(parts.some(
      ({ finder, uses }) => finder.binder.supply.ranOut && uses.some(({ match }) => match === 'by_name'),
    )
      ? [note('not_followed')]
      : []),
  ];
}

/** Notes on whether the symbol exists: that it is unused, if there are no rows, or that nothing defines it. */
async function existenceNotes(
  parts: Part[],
  reading: ParsedFiles,
  request: ReferenceRequest,
  isEmpty: boolean,
): Promise<Note[]> {
  const symbols = parts.flatMap(({ subject }) => subject.symbols);
  if (symbols.length > 0)
    return isEmpty
      ? [note('unused', { isFiltered: isFiltered(request), examples: symbols.slice(0, 1).map(toCodeSymbol) })]
      : [];
  if (request.elsewhere || (!isEmpty && !parts.some(({ subject }) => subject.isNarrowed))) return [];
  const namesakes = parts.flatMap((part) => part.namesakes);
  const files = parts.at(0)?.finder.binder.files ?? reading;
  return [
    note('not_defined', { name: request.name }),
    await didYouMeanNote(files, parseName(request.name).name, namesakes),
  ];
}

async function referencesIn(
  corpus: Corpus,
  reading: ParsedFiles,
  request: ReferenceRequest,
): Promise<CodeList<Reference>> {
  const query = parseName(request.name);
  const paging = new Paging(request, USUAL_ROWS.references);
  const accepts = ({ role, file, line }: UsePlace): boolean =>
    (!request.role || role === request.role) &&
    holdsLine(reading.run.scope.changes?.lines?.get(file.path), line);
  const isNarrowed = query.qualifiers.length > 0 || request.defined_in !== undefined;
  const isDefinedHere =
    request.defined_in !== undefined && (request.defined_root ?? '') === (request.root ?? '');
  const definedIn = isDefinedHere
    ? await corpus.locate(request, request.defined_in!)
    : request.defined_in === undefined
      ? undefined
      : null;

  const parts: Part[] = [];
  for (const { path, includes } of corpus.repositoriesIn(reading, request))
    await corpus.readRepository(request, path, async (files) => {
      const binder = new Binder(files, FOLLOWED_BYTES[isNarrowed ? 'narrowed' : 'bare']);
      const asked = await findSubject(binder, request, definedIn);
      if (isDefinedHere && !request.elsewhere && asked.subject.symbols.length === 0) {
        const examples = asked.namesakes.slice(0, EXAMPLES).map(toCodeSymbol);
        throw noteError(
          'not_found',
          note('not_defined_in', { name: request.name, path: definedIn!, examples }),
        );
      }
      const part = { ...asked, finder: new UseFinder(binder, asked.subject) };
      const holders = (await reading.holders(asked.subject.name)).filter((file) =>
        file.path.startsWith(path),
      );
      parts.push({
        ...part,
        uses: await usesIn(reading, holders, part, { wanted: paging.end, accepts, isInScope: includes }),
      });
    });

  const uses = parts.length === 1 ? parts[0].uses : parts.flatMap((part) => part.uses).sort(inOrder);
  const account = reading.account();
  if (paging.offset === 0) {
    const isEmpty = uses.length === 0;
    account.notes.unshift(
      ...(await existenceNotes(parts, reading, request, isEmpty)),
      ...(isEmpty ? await mentionNotes(reading, query.name) : parts.flatMap(({ notes }) => notes)),
      ...(isEmpty ? await ignoredFolderNotes(corpus, reading, request, query.name) : []),
      ...(await leftOutNotes(parts, accepts)),
    );
  }
  const page = uses.slice(paging.offset, paging.end);
  account.notes.push(...(await bareCrNotes(reading, page)));
  const rows = await rowsOf(page, parts, reading, request);
  return paging.batch(rows, { total: uses.length, ...account }, (_, at) => sortKeyOf(page[at]));
}

export function findReferences(corpus: Corpus, request: ReferenceRequest): Promise<CodeList<Reference>> {
  return corpus.read(request, (reading) => referencesIn(corpus, reading, request));
}
