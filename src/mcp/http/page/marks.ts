// Where a search's lines match. A browser cannot tell: its regexes are another dialect, and it cannot stop a slow one.
import { finishesWithin } from '../../../base/time-limit.js';
import type { SearchRequest } from '../../../search/api.js';
import { patternOf } from '../../../search/plan/pattern-of.js';
import type { MarkedLine } from './api.js';

/** A page of previews takes about a millisecond. A regex that backtracks leaves the rest of them unmarked. */
const LIMIT_MS = 100;

export function withMarks(reply: { result?: MarkedLine[] }, request: SearchRequest): object {
  const { result = [] } = reply;
  if (typeof request.keyword !== 'string' || request.mode === 'ranked' || !result[0]?.line) return reply;
  const pattern = patternOf(request);
  const lines = result.map((line) => ({ ...line }));
  finishesWithin(LIMIT_MS, () => {
    for (const line of lines) line.marks = [...pattern.spansIn(line.preview)];
  });
  return { ...reply, result: lines };
}
