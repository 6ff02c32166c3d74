// One page of a literal or regex search, as lines or as files.
import type { FileEntry } from '../../catalog/file-entry.js';
import { digest, staleCursor } from '../../base/cursor.js';
import type { FileResult, LineResult, SearchReply, SearchRequest } from '../api.js';
import { wholeFile, type Piece } from '../plan/candidates.js';
import { namesSought } from '../plan/names-sought.js';
import { LineOrder, NAMES, REST, type Found, type Window } from './order.js';
import { readPageCursor, writePageCursor } from './page-cursor.js';
import { present, withinReply } from '../page/present.js';
import type { Query } from '../verify/query.js';

export type Page = Pick<SearchReply, 'result' | 'total' | 'total_exact' | 'next_cursor'>;

const DEFAULT_RESULTS = 20;
/** When the candidates come to no more than this, counting them all for an exact total is nearly free. */
const CHEAP_COUNT = { bytes: 4 * 1024 * 1024, pieces: 200 };

function digestOf(lines: Found[]): string {
  return lines.length === 0 ? '' : digest(lines.map(({ file, hit }) => [file.path, hit.line]));
}

function resultOf({ file, hit: { line, column, preview, kind, span } }: Found): LineResult {
  return { path: file.path, line, column, preview, ...(kind && { kind }), ...(span && { span }) };
}

async function cheapTotal(query: Query): Promise<number | undefined> {
  const pieces: Piece[] = [];
  let bytes = 0;
  for (const piece of query.pieces()) {
    if ((bytes += piece.bytes) > CHEAP_COUNT.bytes || pieces.push(piece) > CHEAP_COUNT.pieces)
      return undefined;
  }
  return query.count(pieces.values());
}

export async function linesPage(query: Query, request: SearchRequest): Promise<Page> {
  const size = request.max_results ?? DEFAULT_RESULTS;
  const cursor = readPageCursor(query, request);
  const { small } = cursor;
  const lines = request.whole_lines ? 'whole' : 'previews';
  const order = new LineOrder(query, { byRelevance: request.order !== 'path', small, lines }, cursor.start);

  // One line more than the page shows whether there is a next one, and where it starts.
  const entries: { window: Window; index: number }[] = [];
  let { skip } = cursor;
  for await (const windows of order.windows(skip + size + 1)) {
    for (const window of windows) {
      if (skip > 0 && digestOf(window.lines.slice(0, skip)) !== cursor.served && !query.scanner.timedOut)
        throw staleCursor();
      for (let index = skip; index < window.lines.length && entries.length <= size; index++)
        entries.push({ window, index });
      skip = 0;
    }
    if (entries.length > size) break;
  }

  const shown = entries.slice(0, size).map(({ window, index }) => resultOf(window.lines[index]));
  const result = await present(query.engine, shown, request);
  const next = query.scanner.timedOut ? undefined : entries[result.length];
  const counted = order.complete || query.scanner.timedOut || !small ? undefined : await cheapTotal(query);
  return {
    result,
    total: Math.max(counted ?? 0, order.seen),
    total_exact: order.complete || counted !== undefined,
    next_cursor:
      next &&
      writePageCursor(query, request, {
        start: next.window.start,
        skip: next.index,
        served: digestOf(next.window.lines.slice(0, next.index)),
        small,
      }),
  };
}

/** The files with the best definitions of the name sought. */
async function leadingFiles(query: Query, small: boolean): Promise<FileEntry[]> {
  if (namesSought(query.options.pattern).length === 0) return [];
  const order = new LineOrder(
    query,
    { byRelevance: true, small, lines: 'previews' },
    { phase: NAMES, seen: 0 },
  );
  for await (const [window] of order.windows(1)) return [...new Set(window.lines.map(({ file }) => file))];
  return [];
}

export async function filesPage(query: Query, request: SearchRequest): Promise<Page> {
  const size = request.max_results ?? DEFAULT_RESULTS;
  const { start, skip, served, small } = readPageCursor(query, request);
  const byRank = request.order !== 'path';
  const leading = byRank ? await leadingFiles(query, small) : [];
  const leadingPaths = leading.map(({ path }) => path);
  const leadingDigest = leading.length === 0 ? '' : digest(leadingPaths);
  if (request.cursor && leadingDigest !== served && !query.scanner.timedOut) throw staleCursor();

  function* pieces(): Generator<Piece> {
    yield* leading.slice(skip).map(wholeFile);
    const done = new Set(leadingPaths);
    for (const piece of query.pieces({ byRank, after: start.after }))
      if (!done.has(piece.file.path)) yield piece;
  }
  const found: (FileResult & { file: FileEntry })[] = [];
  let complete = true;
  for await (const batch of query.scanner.scan(pieces(), {}, () => size)) {
    for (const { file, count } of batch) {
      if (found.at(-1)?.file === file) found.at(-1)!.count += count;
      else found.push({ file, path: file.path, count });
    }
    // Only the start of a later file shows that the last one of the page is fully counted.
    complete = found.length <= size;
    if (!complete) break;
  }

  const shown = found.slice(0, size).map(({ path, count }) => ({ path, count }));
  const result = request.whole_lines ? shown : withinReply(shown);
  const sum = (files: FileResult[]): number => files.reduce((total, { count }) => total + count, start.seen);
  const counted = complete || query.scanner.timedOut || !small ? undefined : await cheapTotal(query);
  const page = {
    result,
    total: Math.max(counted ?? 0, sum(found)),
    total_exact: complete || counted !== undefined,
  };
  if (result.length === found.length || query.scanner.timedOut) return page;

  const { file } = found[result.length - 1];
  const place = leading.indexOf(file);
  const after = place < 0 ? { rank: byRank ? file.rank : 0, path: file.path, line: Infinity } : undefined;
  const next = {
    start: { phase: REST, seen: sum(result), after },
    skip: place < 0 ? leading.length : place + 1,
  };
  return { ...page, next_cursor: writePageCursor(query, request, { ...next, served: leadingDigest, small }) };
}
