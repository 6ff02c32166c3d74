// The `find_symbol` tool: lists the definitions of a name, the likeliest first, optionally with their source.
import { jsonBytes, PAGE_BYTES, REPLY_BYTES, takeWithin } from '../base/budget.js';
import { qualifiedName } from '../index/symbols/symbol.js';
import { readText } from '../text/chunks.js';
import { clip } from '../text/clip.js';
import { note, type Note } from '../notes/note.js';
import { explained } from '../workspace/failures.js';
import { ignoredFolderNotes, didYouMeanNote } from './absence.js';
import { USUAL_ROWS, type CodeList, type FoundSymbol, type SymbolRequest } from './api.js';
import type { Corpus } from './corpus.js';
import { findDefinitions, toCodeSymbol, type LocatedSymbol } from './definitions.js';
import { bareCrNotes } from './line-ends.js';
import { bestFitting, meantSymbols, type WithBinder } from './meant.js';
import { parseName } from './name-query.js';
import { Paging } from './paging.js';
import { rankDefinitions } from './ranking.js';
import type { ParsedFiles } from './reading.js';

/**
 * The most source that is returned for one symbol. A function gets more, since a long class is better seen in an
 * outline.
 */
const SOURCE_BYTES = { function: REPLY_BYTES * 0.7, other: PAGE_BYTES * 0.75 };
const MAX_LINE_CHARS = 1000;
/** A placeholder as wide as the line number that a text reply puts before each line, for measuring the reply's size. */
const NUMBER = '123456';

/** Adds its source text to each symbol. Returns the leading symbols that fit in `room` bytes, and at least one. */
async function addSources(
  symbols: FoundSymbol[],
  textAt: (path: string) => Promise<string>,
  room: number,
  notes: Note[],
): Promise<FoundSymbol[]> {
  const filled: FoundSymbol[] = [];
  const unbounded = room === Infinity;
  for (const symbol of symbols) {
    const { path, kind, start_line, end_line } = symbol;
    const text = await explained(`read ${path}`, () => textAt(path));
    const lines = text
      .split(/\r?\n/, end_line)
      .slice(start_line - 1)
      .map((line) => (unbounded ? line : clip(line, MAX_LINE_CHARS)));
    const limit = SOURCE_BYTES[kind === 'function' || kind === 'method' ? 'function' : 'other'];
    const numbered = takeWithin(
      lines.map((line) => NUMBER + line),
      unbounded ? Infinity : limit,
    );
    if ((room -= jsonBytes([symbol, numbered])) < 0 && filled.length > 0) break;
    filled.push({ ...symbol, source: lines.slice(0, numbered.length).join('\n') });
    if (numbered.length < lines.length)
      notes.push(note('source_cut', { path, from: start_line + numbered.length, to: end_line }));
  }
  return filled;
}

export function findSymbol(corpus: Corpus, request: SymbolRequest): Promise<CodeList<FoundSymbol>> {
  return corpus.read(request, (reading) => symbolsIn(corpus, reading, request));
}

async function symbolsIn(
  corpus: Corpus,
  reading: ParsedFiles,
  request: SymbolRequest,
): Promise<CodeList<FoundSymbol>> {
  const query = parseName(request.name);
  const paging = new Paging(request, USUAL_ROWS.symbols);
  const ofKind = ({ symbol, renamesAt }: LocatedSymbol): boolean =>
    !request.kind || symbol.kind === request.kind || renamesAt !== undefined;
  const accepts = (each: LocatedSymbol): boolean => ofKind(each) && bestFitting(query, [each]).length > 0;
  const withBinder: WithBinder = async (path, work) => {
    const { Binder } = await import('./binding/binder.js');
    return corpus.readRepository(request, path, (files) => work(new Binder(files)));
  };

  const ranked = rankDefinitions(
    await findDefinitions(reading, query, { accepts, count: 2 * paging.end }),
    reading,
  );
  const account = reading.account();
  const meant = (await meantSymbols(reading, query, ranked.filter(ofKind), withBinder)).filter(ofKind);
  const scores = new Map<LocatedSymbol, number>(ranked.map((each) => [each, each.score]));
  if (meant.length === 0) {
    const namesakes = ranked.filter(({ renamesAt }) => renamesAt === undefined);
    account.notes.unshift(
      await didYouMeanNote(reading, query.name, namesakes),
      ...(namesakes.length === 0 ? await ignoredFolderNotes(corpus, reading, request, query.name) : []),
    );
  } else if (!scores.has(meant[0]))
    account.notes.unshift(
      note(meant[0].symbol.name === query.name ? 'inherited' : 'renamed', {
        name: request.name,
        target: qualifiedName(meant[0].symbol),
      }),
    );

  const page = meant.slice(paging.offset, paging.end);
  account.notes.push(
    ...(await bareCrNotes(
      reading,
      page.map(({ file, symbol }) => ({ file, line: symbol.endLine })),
    )),
  );
  let symbols: FoundSymbol[] = [];
  for (const each of page)
    symbols.push({
      ...toCodeSymbol(each),
      start_line: each.symbol.startLine,
      score: Math.round(10 * (scores.get(each) ?? 0)) / 10,
      ...(request.packages && {
        package: await withBinder(each.file.path, (binder) => binder.packageOf(each)),
      }),
    });
  const textAt = async (path: string): Promise<string> => {
    const { run } = reading;
    if (run.scope.file(path)) return readText(run.options.reader, run.root + path);
    // What is inherited or renamed may be in a file that the request's scope does not hold.
    return withBinder(path, async ({ files }) => (await files.text(files.run.scope.file(path)!)) ?? '');
  };
  if (request.source) symbols = await addSources(symbols, textAt, paging.room, account.notes);
  return paging.batch(symbols, { total: meant.length, ...account }, ({ score }) => [score]);
}
