// A ranked search's cursor: the last entry given, as a place in the order of results. It holds no state.
import { createHash } from 'node:crypto';
import { DowserError } from '../../base/errors.js';
import type { SearchRequest } from '../search-api.js';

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
  return b.score - a.score || (a.path < b.path ? -1 : a.path > b.path ? 1 : a.line - b.line);
}

/** Ties a cursor's text to the arguments that choose and order the results. */
function seal(request: SearchRequest, body: string): string {
  const {
    keyword,
    subdir = '.',
    extensions,
    glob,
    encoding,
    output = 'lines',
    order = 'relevance',
  } = request;
  const flags = [request.case_sensitive, request.whole_word, request.include_ignored].map(Boolean);
  const chosen = JSON.stringify([body, keyword, subdir, extensions, glob, encoding, output, order, flags]);
  return createHash('sha256').update(chosen).digest('base64url').slice(0, 8);
}

export function writeCursor(request: SearchRequest, { round, partial, after }: Cursor): string {
  const fields = [round, Number(partial), ...(after ? [after.score, after.line, after.path] : [])];
  const body = Buffer.from(fields.join(' ')).toString('base64url');
  return `r${seal(request, body)}${body}`;
}

export function readCursor(request: SearchRequest): Cursor | undefined {
  if (!request.cursor) return undefined;
  const body = request.cursor.slice(9);
  const fields = /^(\d) ([01])(?: (-?\d+) (\d+) (.+))?$/s.exec(Buffer.from(body, 'base64url').toString());
  if (!fields || request.cursor !== `r${seal(request, body)}${body}`) {
    throw new DowserError(
      'invalid_input',
      'This cursor belongs to another search. Repeat the arguments that gave it, or leave cursor out.',
    );
  }
  const [, round, partial, score, line, path] = fields;
  return {
    round: Number(round),
    partial: partial === '1',
    after: path ? { score: Number(score), line: Number(line), path } : undefined,
  };
}
