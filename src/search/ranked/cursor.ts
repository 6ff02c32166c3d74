// A ranked search's cursor: the last entry given, as a place in the order of results. It holds no state.
import { byPath } from '../../base/sorted-paths.js';
import { openCursor, sealCursor, staleCursor } from '../../base/cursor.js';
import type { SearchRequest } from '../api.js';
import { identityOf } from '../exact/page-cursor.js';

export interface Place {
  score: number;
  path: string;
  line: number;
}

export interface Cursor {
  /** Which of the ever wider gatherings is being listed. */
  round: number;
  /** Whether these are partial matches. */
  partial: boolean;
  /** Absent at the start of a round. */
  after?: Place;
}

export function comparePlaces(a: Place, b: Place): number {
  return b.score - a.score || byPath(a, b) || a.line - b.line;
}

export function writeCursor(request: SearchRequest, { round, partial, after }: Cursor): string {
  const place = after ? [after.score, after.line, after.path] : [];
  return sealCursor(identityOf(request), [round, Number(partial), ...place]);
}

export function readCursor(request: SearchRequest): Cursor | undefined {
  if (!request.cursor) return undefined;
  const [round, partial, score, line, path] = openCursor(identityOf(request), request.cursor);
  if (!/^\d+$/.test(round)) throw staleCursor();
  return {
    round: Number(round),
    partial: partial === '1',
    after: path ? { score: Number(score), line: Number(line), path } : undefined,
  };
}
