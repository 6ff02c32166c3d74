// Literal and regex search: from a request to its reply.
import { DowserError } from '../../base/errors.js';
import { BARE_CR_NOTE, endsLinesInCr } from '../../text/bare-cr.js';
import { namedEncoding } from '../../text/codec.js';
import { Pattern } from '../../text/pattern/pattern.js';
import type { SearchReply, SearchRequest } from '../api.js';
import { coverageOf, notesOn } from '../page/coverage.js';
import { filesPage, linesPage, type Page } from './pages.js';
import { Query, type Searchable } from '../verify/query.js';
import { Scope } from '../../catalog/scope.js';

export const DEFAULT_TIMEOUT_MS = 10_000;
const MAX_CONTEXT = 100;
/** A file that is written while a search reads it makes the search start again, this many times at most. */
const MAX_RESTARTS = 2;

/** The standard name of the request's encoding; undefined for UTF-8. */
export function encodingOf(label: string | undefined): string | undefined {
  const name = namedEncoding(label);
  return name === 'utf-8' ? undefined : name;
}

async function pageOf(query: Query, request: SearchRequest): Promise<Page> {
  if (request.output === 'count') return { result: [], total: await query.count(), total_exact: true };
  return request.output === 'files' ? filesPage(query, request) : linesPage(query, request);
}

function showsBareCr(result: Page['result'][number]): boolean {
  return 'line' in result && result.line === 1 && endsLinesInCr(result.preview);
}

export async function exactSearch(
  engine: Searchable,
  typed: SearchRequest,
  signal?: AbortSignal,
): Promise<SearchReply> {
  const request = { ...typed, encoding: encodingOf(typed.encoding) };
  if ((request.context ?? 0) > MAX_CONTEXT) {
    throw new DowserError('limit', `context is at most ${MAX_CONTEXT} lines. Read the file to see more.`);
  }
  const pattern = new Pattern({
    keyword: request.keyword,
    regex: request.mode === 'regex',
    caseSensitive: request.case_sensitive ?? false,
    wholeWord: request.whole_word ?? false,
    multiline: request.multiline ?? false,
  });
  const { encoding, timeout_ms: timeoutMs = DEFAULT_TIMEOUT_MS } = request;
  for (let restarts = 0; ; restarts++) {
    await engine.indexer.restored;
    const scope = await Scope.resolve(engine.catalog, request, signal);
    const query = new Query(engine, { pattern, scope, encoding, timeoutMs, signal });
    const page = await pageOf(query, request);
    const { timedOut, readByOffset, filesRead } = query.scanner;
    if (!timedOut && restarts < MAX_RESTARTS && (await engine.catalog.outdated(readByOffset))) continue;

    const coverage = { ...coverageOf(engine, scope, request), files_read: filesRead };
    const { skipped } = coverage;
    if (query.unreadable.size > 0) skipped.unreadable = (skipped.unreadable ?? 0) + query.unreadable.size;
    if (query.oversized.size > 0) skipped.too_large = (skipped.too_large ?? 0) + query.oversized.size;
    const partial = timedOut || query.failed;
    return {
      ...page,
      total_exact: page.total_exact && !partial,
      ...(partial && { partial }),
      coverage,
      notes: [...notesOn(query, coverage), ...(page.result.some(showsBareCr) ? [BARE_CR_NOTE] : [])],
    };
  }
}
