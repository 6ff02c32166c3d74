// Notes that help after a search found nothing. They never stand in for results.
//
// Most such searches are for something that is simply absent, and must stay as quick as any other. So the index
// is asked first whether a guess is worth checking, and a check that takes long is given up.
import { DowserError } from '../../base/errors.js';
import { LineScorer } from '../ranked/line-score.js';
import { clip } from '../../text/clip.js';
import type { Corpus } from '../corpus.js';
import type { LineResult, SearchRequest } from '../api.js';
import type { Catalog } from '../../catalog/catalog.js';
import { closeName } from './close-name.js';
import { parseQuery } from '../ranked/query.js';

/** For each check. Only a search that had an option or a filter to relax pays it. */
const CHECK_MS = 250;
const CHECK_BYTES = 8 * 1024 * 1024;
const MAX_FOLDERS = 3;

/** Signs of a regular expression that plain code seldom shows. */
const REGEX_SIGNS =
  /\.[*+?]|\\[bdswBDSW.()[\]{}|]|[^\s|]\|[^\s|]|^\^|[^$]\$$|\[\^|\[\w-\w|\(\?[:i=!<P]|[\])][*+]|\{\d+,\d*\}/;
/** Folders that nobody means to search. */
const NOISE = /(?:^|\/)(?:\.git|__pycache__|\.\w+_cache|\.cache)$/;

/** A change to the search that might find something, and how to tell of it. */
interface Relaxation {
  change: Partial<SearchRequest>;
  finds: string;
  remedy: string;
}

function relaxations(request: SearchRequest): Relaxation[] {
  const { keyword, mode, subdir = '.', extensions, glob } = request;
  const filters = Object.entries({ subdir: subdir !== '.' && subdir, extensions, glob: glob?.length })
    .filter(([, value]) => value)
    .map(([name]) => name);
  const offers: (Relaxation | false | undefined)[] = [
    request.case_sensitive && {
      change: { case_sensitive: false },
      finds: 'in another letter case',
      remedy: 'Leave case_sensitive out',
    },
    request.whole_word && {
      change: { whole_word: false },
      finds: 'inside a longer word',
      remedy: 'Leave whole_word out',
    },
    filters.length > 0 && {
      change: { subdir: undefined, extensions: undefined, glob: undefined, include_ignored: false },
      finds: 'outside the filter',
      remedy: `Widen ${filters.join(' or ')}`,
    },
    mode === 'regex' &&
      /[()[\]$^*+?]/.test(keyword) && {
        change: { mode: 'literal' },
        finds: 'for the keyword as plain text',
        remedy: 'Use mode "literal"',
      },
  ];
  const single = offers.filter((offer) => !!offer);
  if (single.length < 2) return single;
  const change = Object.assign({}, ...single.map((offer) => offer.change)) as Relaxation['change'];
  const remedy = single.map((offer) => offer.remedy).join('. ');
  return [...single, { change, finds: single.map((offer) => offer.finds).join(' and '), remedy }];
}

async function firstMatch(
  corpus: Corpus,
  request: SearchRequest,
  signal?: AbortSignal,
): Promise<{ path: string; line: number } | undefined> {
  if (request.mode !== 'ranked') {
    const one = { output: 'lines', order: 'path', max_results: 1, context: 0, cursor: undefined } as const;
    const { result } = await corpus.exact({ ...request, ...one, timeout_ms: CHECK_MS }, signal);
    return (result as LineResult[])[0];
  }
  const query = parseQuery(request);
  const scorer = new LineScorer(query);
  const wanted = {
    words: query.words,
    limit: 200,
    maxBytes: CHECK_BYTES,
    encoding: request.encoding,
    signal,
  };
  const { lines } = await corpus.linesWithWords(await corpus.scope(request), wanted);
  return lines.find(({ text }) => scorer.score(text, undefined, 0, query.words.length));
}

async function relaxedMatch(
  corpus: Corpus,
  request: SearchRequest,
  signal?: AbortSignal,
): Promise<string | undefined> {
  for (const { change, finds, remedy } of relaxations(request)) {
    const relaxed = { ...request, ...change };
    const indexed = !relaxed.include_ignored && !relaxed.encoding && relaxed.subdir === undefined;
    const literal = (relaxed.mode ?? 'literal') === 'literal';
    if (literal && indexed && corpus.estimate(relaxed.keyword) === 0) continue;
    const first = await firstMatch(corpus, relaxed, signal);
    if (first) return `There is a match ${finds}, at ${first.path}:${first.line}. ${remedy} to see it.`;
  }
  return undefined;
}

function otherMode(keyword: string): string | undefined {
  if (REGEX_SIGNS.test(keyword)) {
    return 'The keyword looks like a regular expression, but was searched as plain text. Try mode: "regex".';
  }
  return /^[\p{L}\p{N}_]+(?: +[\p{L}\p{N}_]+)+$|^\p{sc=Han}{4,}$/u.test(keyword.trim())
    ? 'The words were searched as one exact phrase. mode: "ranked" finds them in any order and case style.'
    : undefined;
}

function ignoredFolders(
  catalog: Catalog,
  { subdir = '.', include_ignored }: SearchRequest,
): string | undefined {
  if (include_ignored) return undefined;
  const under = `${subdir.replaceAll('\\', '/').replace(/\/+$/, '')}/`.replace(/^\.\//, '');
  const folders = catalog.files
    .ignoredFolders()
    .filter((folder) => folder.startsWith(under) && !NOISE.test(folder))
    .sort((a, b) => a.length - b.length);
  if (folders.length === 0) return undefined;
  const more = folders.length > MAX_FOLDERS ? ` and ${folders.length - MAX_FOLDERS} more` : '';
  const named = folders.slice(0, MAX_FOLDERS).map((folder) => clip(folder, 200));
  return `Ignored folders were not searched: ${named.join(', ')}${more}. Name one as subdir, or pass include_ignored: true.`;
}

export async function zeroResultHints(
  catalog: Catalog,
  corpus: Corpus,
  request: SearchRequest,
  signal?: AbortSignal,
): Promise<string[]> {
  let found: string | undefined;
  try {
    found = await relaxedMatch(corpus, request, signal);
    found ??= await closeName(corpus, request, signal);
  } catch (error) {
    // The search itself succeeded. A guess that cannot be checked is not made.
    signal?.throwIfAborted();
    if (!(error instanceof DowserError)) throw error;
  }
  if (found) return [found];
  const mode = (request.mode ?? 'literal') === 'literal' ? otherMode(request.keyword) : undefined;
  return [mode, ignoredFolders(catalog, request)].filter((note) => note !== undefined);
}
