// Exact search, in the form that ranked search and the hints build on.
import { nameKey } from '../index/ngram/name-hashes.js';
import { Lookup } from '../index/ngram/lookup.js';
import { planForText } from '../index/ngram/plan.js';
import { foldCase } from '../text/fold.js';
import { escapeText } from '../text/pattern/dialect.js';
import { Pattern } from '../text/pattern/pattern.js';
import { columnOf, previewOf } from '../text/preview.js';
import type { Corpus, FoundLine, Scope, WordsRequest } from './corpus.js';
import type { SearchRequest } from './api.js';
import { coverageOf } from './page/coverage.js';
import type { Piece } from './plan/candidates.js';
import { encodingOf, exactSearch } from './exact/exact.js';
import { present } from './page/present.js';
import { Query, type Searchable } from './verify/query.js';
import type { Selection } from './verify/scanner.js';
import { Scope as SearchScope } from '../catalog/scope.js';

/** The caller's own signal is what ends a gathering. */
const NO_DEADLINE_MS = 3_600_000;

function patternFor(words: string[]): Pattern {
  const regex = words.length > 1;
  const keyword = regex ? `^${words.map((word) => `(?=.*?${escapeText(word)})`).join('')}` : words[0];
  return new Pattern({ keyword, regex, caseSensitive: false, wholeWord: false, multiline: false });
}

async function linesWithWords(
  engine: Searchable,
  scope: SearchScope,
  request: WordsRequest,
): ReturnType<Corpus['linesWithWords']> {
  const { words, naming, limit, maxBytes = Infinity, signal } = request;
  const encoding = encodingOf(request.encoding);
  const query = new Query(engine, {
    pattern: patternFor(words),
    linear: true,
    scope,
    encoding,
    timeoutMs: NO_DEADLINE_MS,
    signal,
  });
  const keys = naming ? [nameKey(words.join(''))] : undefined;
  let complete = true;
  function* pieces(): Generator<Piece> {
    let bytes = 0;
    for (const piece of query.pieces({ byRank: true, nameKeys: keys })) {
      if (bytes > maxBytes) return void (complete = false);
      bytes += piece.bytes;
      yield piece;
    }
  }
  const lines: FoundLine[] = [];
  const selection: Selection = {
    lines: 'whole',
    graded: naming,
    names: keys && { keys, keep: 'naming', covered: false },
  };
  for await (const batch of query.scanner.scan(pieces(), selection, () =>
    Math.max(1, limit + 1 - lines.length),
  )) {
    for (const { file, hits } of batch)
      for (const { line, preview } of hits) lines.push({ path: file.path, line, text: preview });
    if (lines.length > limit) break;
  }
  complete &&= lines.length <= limit && !query.failed;
  return { lines: lines.slice(0, limit), complete, filesRead: query.scanner.filesRead };
}

export function createCorpus(engine: Searchable): Corpus {
  const scopes = new WeakMap<Scope, SearchScope>();
  return {
    async scope(request: Partial<SearchRequest>) {
      await engine.indexer.restored;
      const own = await SearchScope.resolve(engine.catalog, request);
      const scope: Scope = {
        live: own.live,
        includes: (path) => own.includes(path),
        files: () => own.files(),
        coverage: () => coverageOf(engine, own, request),
      };
      scopes.set(scope, own);
      return scope;
    },
    linesWithWords: (scope, request) => linesWithWords(engine, scopes.get(scope)!, request),
    exact: (request, signal) => exactSearch(engine, request, signal),
    estimate(...literals) {
      const { segments, pending } = engine.indexer.layers;
      const lookup = new Lookup({ all: literals.map((literal) => planForText(foldCase(literal))) });
      return segments.reduce((sum, { data }) => sum + lookup.count(data), pending.size);
    },
    present(lines, request) {
      const results = lines.map(({ path, line, text, start, end, kind }) => ({
        path,
        line,
        column: columnOf(text, start),
        preview: request.whole_lines ? text : previewOf(text, start, end),
        ...(kind && { kind }),
        ...(request.whole_lines && { span: [start, end] as [number, number] }),
      }));
      return present(engine, results, { ...request, encoding: encodingOf(request.encoding) });
    },
  };
}
