// The order of matching lines, produced lazily so that a first page does not need them all.
//
// By relevance there are two phases: the lines that define the name sought, found through the index of names,
// and then all others. Each phase streams its lines by class of file and path, and sorts them in windows. A
// window's edges depend only on the lines themselves, so the order is the same whatever the state of the index.
import type { FileEntry } from '../../catalog/file-entry.js';
import type { Position } from '../plan/candidates.js';
import { GOOD_TIER } from '../verify/grade.js';
import { namesSought } from '../plan/names-sought.js';
import type { Query } from '../verify/query.js';
import type { Hit } from '../verify/scan-job.js';

export interface Found {
  file: FileEntry;
  hit: Hit;
}

export const [NAMES, REST] = [0, 1];

/** Where a window begins. */
export interface Start {
  phase: number;
  after?: Position;
  /** Matching lines in all earlier windows. */
  seen: number;
}

export interface Window {
  start: Start;
  lines: Found[];
}

export interface Ordering {
  byRelevance: boolean;
  /** Whether the workspace is small enough for wide windows to cost nothing noticeable. */
  small: boolean;
  lines: 'previews' | 'whole';
}

/** A window closes at `most` lines, or sooner once it has `least`, with `good` whole words in the exact case. */
interface WindowRule {
  least: number;
  good: number;
  most: number;
}

const WIDE: WindowRule = { least: 2000, good: 0, most: 2000 };
const FOR_NAMES: WindowRule = { least: 300, good: 0, most: 300 };
const NARROW: WindowRule = { least: 21, good: 21, most: 64 };

/** The sort is stable, so equal lines stay in path order. */
function better(a: Found, b: Found): number {
  return b.hit.tier - a.hit.tier || a.file.rank - b.file.rank || b.hit.weight - a.hit.weight;
}

export class LineOrder {
  /** Matching lines found so far, those of earlier pages included. */
  seen: number;
  /** Whether every match has been seen. */
  complete = false;

  constructor(
    private readonly query: Query,
    private readonly ordering: Ordering,
    private readonly from: Start,
  ) {
    this.seen = from.seen;
  }

  /** `wanted` is how many lines the caller expects to take. */
  async *windows(wanted: number): AsyncGenerator<Window[]> {
    const keys = this.ordering.byRelevance ? namesSought(this.query.options.pattern) : [];
    let start = this.from;
    if (start.phase === NAMES) {
      if (keys.length > 0) yield* this.#phase(start, keys, wanted);
      start = { phase: REST, seen: this.seen };
    }
    yield* this.#phase(start, keys, wanted);
  }

  async *#phase(first: Start, keys: number[], wanted: number): AsyncGenerator<Window[]> {
    const { byRelevance, small, lines } = this.ordering;
    const naming = first.phase === NAMES;
    const rule = !byRelevance ? { least: 1, good: 0, most: 1 } : small ? WIDE : naming ? FOR_NAMES : NARROW;
    const pieces = this.query.pieces({
      byRank: byRelevance,
      after: first.after,
      nameKeys: naming ? keys : undefined,
    });
    const names =
      keys.length > 0
        ? { keys, keep: naming ? ('naming' as const) : ('others' as const), covered: true }
        : undefined;

    let open: Window = { start: first, lines: [] };
    let good = 0;
    const stillWanted = (): number =>
      Math.max(wanted - (this.seen - this.from.seen), rule.least - open.lines.length, open.lines.length, 1);
    for await (const batch of this.query.scanner.scan(
      pieces,
      { lines, graded: byRelevance, names },
      stillWanted,
    )) {
      const closed: Window[] = [];
      for (const { file, hits } of batch) {
        for (const hit of hits) {
          this.seen++;
          const size = open.lines.push({ file, hit });
          if (hit.tier >= GOOD_TIER) good++;
          if (size < rule.most && (size < rule.least || good < rule.good)) continue;
          open.lines.sort(better);
          closed.push(open);
          const after = { rank: byRelevance ? file.rank : 0, path: file.path, line: hit.line };
          [open, good] = [{ start: { phase: first.phase, after, seen: this.seen }, lines: [] }, 0];
        }
      }
      if (closed.length > 0) yield closed;
    }
    this.complete = !naming && !this.query.scanner.timedOut;
    open.lines.sort(better);
    yield [open];
  }
}
