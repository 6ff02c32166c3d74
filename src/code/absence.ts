// The notes for a code tool that found no definition or no use of a name. They say where else the name occurs, such as
// in strings or ignored folders, so that live code is not taken for dead. They also suggest similar names.
import { setTimeout as delay } from 'node:timers/promises';
import { DowserError } from '../base/errors.js';
import { nameOf } from '../base/sorted-paths.js';
import type { FileEntry } from '../catalog/file-entry.js';
import { regionReader } from '../index/symbols/regions.js';
import { placesOf } from '../languages/spelling.js';
import type { Mention } from '../notes/code.js';
import { note, type Note } from '../notes/note.js';
import { meantName } from '../search/hints/hints.js';
import { patternOf } from '../search/plan/pattern-of.js';
import { Query } from '../search/verify/query.js';
import { previewOf } from '../text/preview.js';
import { commentTest } from './comments.js';
import type { Corpus, ReadRequest } from './corpus.js';
import { toCodeSymbol, type LocatedSymbol } from './definitions.js';
import { rankDefinitions } from './ranking.js';
import { isCode, type ParsedFiles } from './reading.js';

const EXAMPLES = 3;
const MAX_READ_FILES = 200;
const MAX_IGNORED_FOLDERS = 5;
/** The time limit for searching ignored folders, which have no index. */
const IGNORED_MS = 1500;
/** Names of folders with dependencies, builds or caches. A use in one does not show that the project needs a symbol. */
const NOT_OWN_CODE =
  /^(?:\..*|node_modules|bower_components|venv|env|site-packages|__pycache__|target|dist|build|out|obj|bin|coverage)$/;
const MARKS = /^[$#]|[?!=]$/g;

/** The lines that hold the name outside code. Those that a program may read come before comments and documents. */
async function mentionsIn(
  reading: ParsedFiles,
  files: readonly FileEntry[],
  name: string,
): Promise<Mention[]> {
  const [live, inert]: Mention[][] = [[], []];
  for (const file of files.slice(0, MAX_READ_FILES)) {
    const text = (await reading.text(file)) ?? '';
    const record = reading.records.get(file);
    const current = record?.describes(text) ? record : undefined;
    const regionAt = current && regionReader(current.layout().regions);
    const isComment = commentTest(file.path, text, current);
    let [line, start, end] = [0, 0, -1];
    for (const [at] of placesOf(undefined, name, text)) {
      if (at < end || (regionAt && regionAt(at) !== 'prose')) continue;
      for (; end < at; line++)
        [start, end] = [end + 1, (text.indexOf('\n', end + 1) + 1 || text.length + 1) - 1];
      (isComment(at) ? inert : live).push({
        path: file.path,
        line,
        text: previewOf(text.slice(start, end), at - start, at - start + name.length),
      });
    }
  }
  return [...live, ...inert];
}

async function mentionsOf(reading: ParsedFiles, name: string): Promise<Mention[]> {
  const files = (await reading.offered(name)).filter(({ content }) => content !== 'binary');
  return mentionsIn(
    reading,
    files.sort((a, b) => a.rank - b.rank),
    name,
  );
}

/** Looks for the name in the ignored folders that may hold the project's own code, and names those that it passes over. */
export async function ignoredFolderNotes(
  corpus: Corpus,
  reading: ParsedFiles,
  request: ReadRequest,
  name: string,
): Promise<Note[]> {
  const { base = '', allow_secrets } = request;
  const folders = reading.run.scope.ignoredFolders().filter((folder) => !NOT_OWN_CODE.test(nameOf(folder)));
  const [mentions, searched]: [Mention[], Set<string>] = [[], new Set()];
  const search = async (folder: string): Promise<void> => {
    const subdir = base ? folder.slice(base.length + 1) : folder;
    try {
      await corpus.read({ base, subdir, allow_secrets, timeout_ms: IGNORED_MS }, async (inside) => {
        const holders = await inside.screen(await inside.offered(name), name);
        mentions.push(...(await mentionsIn(inside, [...holders.keys()], name)));
        if (performance.now() < inside.run.deadline) searched.add(folder);
      });
    } catch (error) {
      if (!(error instanceof DowserError)) throw error;
    }
  };
  await Promise.race([
    Promise.all(folders.slice(0, MAX_IGNORED_FOLDERS).map(search)),
    delay(IGNORED_MS, undefined, { ref: false }),
  ]);
  const left = folders.filter((folder) => !searched.has(folder));
  return [
    ...(mentions.length > 0
      ? [note('in_ignored_folder', { name, count: mentions.length, examples: mentions.slice(0, EXAMPLES) })]
      : []),
    ...(left.length > 0
      ? [note('ignored_code', { folders: left.slice(0, EXAMPLES), total: left.length })]
      : []),
  ];
}

export async function mentionNotes(reading: ParsedFiles, name: string): Promise<Note[]> {
  const mentions = await mentionsOf(reading, name);
  return mentions.length > 0
    ? [note('mentions', { name, count: mentions.length, examples: mentions.slice(0, EXAMPLES) })]
    : [];
}

/** Symbols of the parsed files whose names differ only in case, or by a mark, as `admin?`, `$url` and `#run` do. */
async function spelledOtherwise(reading: ParsedFiles, name: string): Promise<LocatedSymbol[]> {
  const holders = new Query(reading.run, patternOf({ keyword: name, whole_word: true })).files();
  const isCheap = (file: FileEntry): boolean => reading.isParsed(file) || reading.index.parsesAhead(file);
  await reading.load(holders.filter((file) => isCode(file) && isCheap(file)).slice(0, MAX_READ_FILES));
  return [...reading.records].slice(0, MAX_READ_FILES).flatMap(([file, record]) =>
    record
      .symbols()
      .filter(
        (symbol) => symbol.name.toLowerCase().replace(MARKS, '') === name.toLowerCase().replace(MARKS, ''),
      )
      .map((symbol) => ({ file, symbol })),
  );
}

/** A "did you mean" note for a name that matches no symbol. `namesakes` have the name, but another owner or kind. */
export async function didYouMeanNote(
  reading: ParsedFiles,
  name: string,
  namesakes: LocatedSymbol[],
): Promise<Note> {
  const near =
    namesakes.length > 0 ? namesakes : rankDefinitions(await spelledOtherwise(reading, name), reading);
  if (near.length > 0)
    return note('similar_symbols', { examples: near.slice(0, EXAMPLES).map(toCodeSymbol) });
  // A close word that nothing defines, such as `None` for `nope`, is no help.
  const close = await meantName(reading.run, name);
  const isDefined = close !== undefined && (await reading.offered(close, true)).length > 0;
  return note('no_symbol', { meant: isDefined ? close : undefined });
}
