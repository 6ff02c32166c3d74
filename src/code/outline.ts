// The `outline` tool's rows: all the symbols of a file, or the most used symbols of a folder's most used files.
import { depthOf } from '../base/sorted-paths.js';
import type { FileEntry } from '../catalog/file-entry.js';
import type { SymbolRecord } from '../index/symbols/record.js';
import type { Visibility } from '../index/symbols/symbol.js';
import { clip } from '../text/clip.js';
import type { OutlineReply, OutlineRequest, OutlineSymbol } from './api.js';
import { Binder } from './binding/binder.js';
import type { Corpus } from './corpus.js';
import { toCodeSymbol, type LocatedSymbol } from './definitions.js';
import { bareCrNotes } from './line-ends.js';
import { Paging } from './paging.js';
import { isCode, type ParsedFiles } from './reading.js';
import { countUses, type Counted } from './use-counts.js';

/** No reply has room to name more of a folder's files than this. */
const MAX_FILES = 200;
const SYMBOLS_PER_FILE = 3;
const SIGNATURE_CHARS = 60;
/** In a workspace too large to be parsed in advance, a folder's outline parses this many bytes of its files. */
const SAMPLE_BYTES = 2 * 1024 * 1024;
const BY_VISIBILITY: Record<Visibility, number> = { public: 1, internal: 0.5, private: 0.3, local: 0 };
/** The factor on the score of a file that is not source code, such as a test. */
const NOT_SOURCE = 0.05;

const toOutline = (each: LocatedSymbol): OutlineSymbol => ({
  ...toCodeSymbol(each),
  depth: each.symbol.depth,
});

async function outlineFile(
  reading: ParsedFiles,
  file: FileEntry,
  request: OutlineRequest,
): Promise<OutlineReply> {
  const paging = new Paging(request, Infinity);
  await reading.load([file]);
  const symbols = (reading.records.get(file)?.symbols() ?? []).filter(
    ({ depth }) => depth < (request.max_depth ?? Infinity),
  );
  const rest = symbols.slice(paging.offset).map((symbol) => toOutline({ file, symbol }));
  const account = reading.account();
  if (reading.records.has(file))
    account.notes.push(...(await bareCrNotes(reading, [{ file, line: symbols.at(-1)?.endLine ?? 1 }])));
  return paging.batch(rest, { total: symbols.length, ...account }, () => []);
}

/** A file's top-level symbols and its classes, one for each name. */
function mainSymbols(file: FileEntry, record: SymbolRecord): Counted[] {
  const main = record
    .symbols()
    .filter(
      ({ owner, kind, visibility }) =>
        (!owner || kind === 'class') && kind !== 'module' && kind !== 'test' && visibility !== 'local',
    );
  return [
    ...new Map(
      main.map((symbol) => [symbol.name, { file, symbol: { ...symbol, depth: 0 }, uses: 0 }]),
    ).values(),
  ];
}

/**
 * A symbol's importance. Its length counts as well as its uses, since exceptions and constants would otherwise lead
 * every outline.
 */
function worth({ symbol, uses }: Counted): number {
  return (
    Math.sqrt(uses + 0.1) * Math.log2(3 + symbol.endLine - symbol.line) * BY_VISIBILITY[symbol.visibility]
  );
}

async function outlineFolder(
  corpus: Corpus,
  reading: ParsedFiles,
  request: OutlineRequest,
): Promise<OutlineReply> {
  const { max_depth: maxDepth = Infinity, sort_keys } = request;
  const { scope } = reading.run;
  const files = scope
    .files()
    .filter((file) => isCode(file) && depthOf(file.path) - depthOf(scope.subdir) <= maxDepth);
  const [chosen, others]: FileEntry[][] = [[], []];
  for (const file of files)
    (reading.index.parsesAhead(file) || reading.isParsed(file) ? chosen : others).push(file);
  // Parse source before tests, and shallow files and headers first, since those tend to hold a folder's public
  // interface.
  const order = new Map(
    others.map((file) => [file, 100 * file.rank + 2 * depthOf(file.path) - Number(file.path.endsWith('.h'))]),
  );
  let room = SAMPLE_BYTES;
  for (const file of others.sort((a, b) => order.get(a)! - order.get(b)!)) {
    if (file.size > room) reading.skip([file], 'not_reached');
    else {
      room -= file.size;
      chosen.push(file);
    }
  }

  const byFile = (await reading.load(chosen.sort((a, b) => a.rank - b.rank))).map((file) =>
    mainSymbols(file, reading.records.get(file)!),
  );
  for (const { path } of corpus.repositoriesIn(reading, request)) {
    const isThere = (file: FileEntry): boolean => file.path.startsWith(path);
    const symbols = byFile.flat().filter(({ file }) => isThere(file));
    const users = corpus.filesAtHand(reading).filter(isThere);
    await corpus.readRepository(request, path, (all) =>
      countUses(symbols, users, reading, new Binder(all, 0)),
    );
  }

  const ranked = byFile
    .filter((symbols) => symbols.length > 0)
    .map((symbols) => symbols.sort((a, b) => worth(b) - worth(a)).slice(0, 2 * SYMBOLS_PER_FILE))
    .map((symbols) => ({
      symbols,
      score:
        symbols.reduce((sum, each, at) => sum + worth(each) / (at + 1), 0) *
        (symbols[0].file.rank ? NOT_SOURCE : 1),
    }))
    .sort((a, b) => b.score - a.score);

  const perFile = ranked.length > 8 ? SYMBOLS_PER_FILE : 2 * SYMBOLS_PER_FILE;
  const byRank = ranked.slice(0, MAX_FILES).map(({ symbols }) => symbols.slice(0, perFile).map(toOutline));
  return {
    result: byRank
      .flat()
      .map((symbol) => ({ ...symbol, signature: clip(symbol.signature, SIGNATURE_CHARS) })),
    // Over several roots, these keys give each root's most used file, then each root's second, and so on.
    ...(sort_keys && { sort_keys: byRank.flatMap((symbols, rank) => symbols.map(() => [-rank])) }),
    total: files.length,
    ...reading.account(),
    more_files: [],
  };
}

/**
 * The outline of the file or the folder that `subdir` names. For a folder, `total` counts its files of code, and the
 * rows are not fitted to a reply yet: sources/lists/outline.ts does that, and fills in `more_files`.
 */
export function outline(corpus: Corpus, request: OutlineRequest): Promise<OutlineReply> {
  return corpus.read(request, (reading) => {
    const { scope } = reading.run;
    const file = scope.files().find(({ path }) => path === scope.subdir);
    return file ? outlineFile(reading, file, request) : outlineFolder(corpus, reading, request);
  });
}
