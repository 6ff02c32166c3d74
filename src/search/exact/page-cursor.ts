// Where a literal or regex search goes on. Edits elsewhere leave a cursor good; edits at its place make it stale.
import { digest, openCursor, sealCursor, staleCursor } from '../../base/cursor.js';
import type { SearchRequest } from '../api.js';
import { NAMES, type Start } from './order.js';
import type { Query } from '../verify/query.js';

export interface PageCursor {
  start: Start;
  /** How many entries after `start` were served, and a digest of which. */
  skip: number;
  served: string;
  small: boolean;
}

/** Up to this much text, every match can be ranked together in a few milliseconds. */
const SMALL_WORKSPACE_BYTES = 32 * 1024 * 1024;

/** The arguments that choose and order a search's results. */
export function identityOf(request: SearchRequest): unknown {
  const { keyword, mode = 'literal', subdir = '.', extensions, glob, encoding } = request;
  const { output = 'lines', order = 'relevance' } = request;
  const switches = [request.case_sensitive, request.whole_word, request.multiline, request.include_ignored];
  return [keyword, mode, subdir, extensions, glob, encoding, output, order, switches.map(Boolean)];
}

/** A place between two files stays good whatever happens to them. */
function stampAt(query: Query, { after }: Start): string {
  const file = after && after.line < Infinity ? query.file(after.path) : undefined;
  return file ? digest([file.size, file.mtimeMs, file.ctimeMs]) : '';
}

export function writePageCursor(query: Query, request: SearchRequest, cursor: PageCursor): string {
  const { start, skip, served, small } = cursor;
  const place = start.after
    ? [start.after.rank, start.after.line, start.after.path, stampAt(query, start)]
    : [];
  return sealCursor(identityOf(request), [start.phase, start.seen, skip, served, Number(small), ...place]);
}

export function readPageCursor(query: Query, request: SearchRequest): PageCursor {
  if (!request.cursor) {
    const small = query.engine.catalog.files.bytes < SMALL_WORKSPACE_BYTES;
    return { start: { phase: NAMES, seen: 0 }, skip: 0, served: '', small };
  }
  const [phase, seen, skip, served, small, rank, line, path, stamp] = openCursor(
    identityOf(request),
    request.cursor,
  );
  if (![phase, seen, skip].every((count) => /^\d+$/.test(count))) throw staleCursor();
  const after = path === undefined ? undefined : { rank: Number(rank), line: Number(line), path };
  const start = { phase: Number(phase), seen: Number(seen), after };
  if (after && stampAt(query, start) !== stamp) throw staleCursor();
  return { start, skip: Number(skip), served, small: small === '1' };
}
