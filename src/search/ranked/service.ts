// Ranked search: words in any order, best lines first.
//
// A common word has too many lines to rank them all for a first page. So results come in rounds: the best of a
// small gathering, then the best of what a wider one adds, and so on. Within a round the order is by score.
import type { CallOptions } from '../../base/call.js';
import { DowserError } from '../../base/errors.js';
import type { RankedQuery } from './line-score.js';
import type { Corpus } from '../corpus.js';
import type { FileResult, IndexState, SearchReply, SearchRequest } from '../api.js';
import { withinReply } from '../page/present.js';
import { Gatherer, placeOf, type Candidate, type Pool, type Reach } from './candidates.js';
import { comparePlaces, readCursor, writeCursor, type Cursor, type Place } from './cursor.js';
import { LineKeeper, type LineKeeperOptions } from '../../index/words/line-keeper.js';
import { parseQuery, withoutFillers } from './query.js';

export interface RankedService {
  search(request: SearchRequest, options: CallOptions): Promise<SearchReply>;
  info(): { state: IndexState; bytes: number; lines: number };
  close(): Promise<void>;
}

const MB = 1024 * 1024;
const ROUNDS: Reach[] = [
  { lines: 1000, bytes: 16 * MB },
  { lines: 8000, bytes: 256 * MB },
  { lines: 50_000, bytes: Infinity },
];
const LAST_ROUND = ROUNDS.length - 1;
const DEFAULT_TIMEOUT_MS = 20_000;

/** Where a listing stands, and what is left of its round. */
interface Listing extends Cursor {
  pool: Pool;
  entries: (Candidate & { count: number })[];
  timedOut?: true;
}

export function createRankedService(host: LineKeeperOptions, corpus: Corpus): RankedService {
  const keeper = new LineKeeper(host);
  return {
    async search(request, { signal }) {
      const query = parseQuery(request);
      const cursor = readCursor(request);
      const scope = await corpus.scope(request);
      const deadline = AbortSignal.timeout(request.timeout_ms ?? DEFAULT_TIMEOUT_MS);
      const stop = signal ? AbortSignal.any([signal, deadline]) : deadline;
      const gatherer = new Gatherer({ catalog: host.catalog, corpus, keeper, scope }, request, stop);
      const listing = await list(gatherer, request, query, cursor).catch((error: unknown): Listing => {
        if (!deadline.aborted || signal?.aborted) throw error;
        if (cursor) throw new DowserError('timeout', 'The next page took too long. Narrow the search.');
        const pool = { ...gatherer.current, complete: false };
        const partial = [...pool.lines.values()].some(({ matched }) => matched < query.words.length);
        return { round: LAST_ROUND, partial, pool, entries: entriesOf(pool, request), timedOut: true };
      });

      const result = await pageOf(listing, request, corpus);
      const next = request.output === 'count' ? undefined : cursorAfter(listing, result.length);
      const reason = scope.live
        ? 'ignored files were read live'
        : gatherer.usesLineIndex
          ? keeper.shortfall()
          : 'the line index holds only UTF-8';
      return {
        result,
        total: listing.pool.lines.size,
        total_exact: listing.pool.complete,
        ...(listing.timedOut && { partial: true }),
        ...(next && { next_cursor: writeCursor(request, next) }),
        coverage: {
          ...scope.coverage(),
          files_read: gatherer.filesRead,
          ranked: gatherer.covered ? 'every line' : `every file, through the n-gram index; ${reason}`,
        },
        notes: notesOn(listing, query),
      };
    },
    info: () => keeper.info(),
    close: () => keeper.close(),
  };
}

/** Widens the search until there is something to show, or sure to be nothing. */
async function list(
  gatherer: Gatherer,
  request: SearchRequest,
  query: RankedQuery,
  cursor: Cursor | undefined,
): Promise<Listing> {
  // Counts and path order are wrong unless they see all the lines.
  const needsAll = (request.output ?? 'lines') !== 'lines' || request.order === 'path';
  const first = needsAll ? LAST_ROUND : 0;
  let { round, partial, after }: Cursor = cursor ?? { round: first, partial: false };
  const pools: Pool[] = [];
  const poolOf = async (round: number): Promise<Pool> =>
    (pools[round] ??= await gatherer.gather(partial ? withoutFillers(query) : query, partial, ROUNDS[round]));

  for (round = Math.min(round, LAST_ROUND); ; after = undefined) {
    const earlier: Pool[] = [];
    for (let before = first; before < round; before++) earlier.push(await poolOf(before));
    const pool = await poolOf(round);
    const entries = entriesOf(pool, request).filter(
      (entry) =>
        (!after || comparePlaces(entry, after) > 0) &&
        !earlier.some(({ lines }) => lines.has(placeOf(entry))),
    );
    const exhausted = pool.complete || round === LAST_ROUND;
    if (entries.length === 0 && !exhausted) {
      round++;
    } else if (entries.length === 0 && pool.complete && !cursor && !partial && query.words.length > 1) {
      [round, partial, pools.length] = [first, true, 0];
    } else {
      return { round, partial, pool, entries };
    }
  }
}

/** A pool's lines in order; or for a list of files, the best line of each file. */
function entriesOf(pool: Pool, request: SearchRequest): Listing['entries'] {
  const lines = [...pool.lines.values()]
    .map((line) => ({ ...line, score: request.order === 'path' ? 0 : line.score, count: 1 }))
    .sort(comparePlaces);
  if (request.output !== 'files') return lines;
  const files = new Map<string, Listing['entries'][number]>();
  for (const line of lines) {
    const best = files.get(line.path);
    if (best) best.count++;
    else files.set(line.path, line);
  }
  return [...files.values()];
}

async function pageOf(
  { entries }: Listing,
  request: SearchRequest,
  corpus: Corpus,
): Promise<SearchReply['result']> {
  if (request.output === 'count') return [];
  const page = entries.slice(0, request.max_results ?? 20);
  if (request.output !== 'files') return corpus.present(page, request);
  const files = page.map(({ path, count }): FileResult => ({ path, count }));
  return request.whole_lines ? files : withinReply(files);
}

function cursorAfter(
  { round, partial, pool, entries, timedOut }: Listing,
  given: number,
): Cursor | undefined {
  if (timedOut) return undefined;
  const last: Place | undefined = entries[given - 1];
  if (given < entries.length) return { round, partial, after: last };
  return pool.complete || round === LAST_ROUND ? undefined : { round: round + 1, partial };
}

function notesOn({ round, partial, pool, timedOut }: Listing, query: RankedQuery): string[] {
  const notes: string[] = [];
  const [some] = pool.lines.values();
  if (partial && some) {
    notes.push(
      `No line has all of the words ${query.words.join(', ')}. These partial matches have ${some.matched} of them.`,
    );
  }
  if (timedOut) {
    notes.push(
      'The search reached its deadline, so these are the best lines found by then. Narrow it with subdir or glob.',
    );
  } else if (round === LAST_ROUND && !pool.complete) {
    notes.push(
      `More lines may match: a ranked search weighs about ${ROUNDS[LAST_ROUND].lines} at most. Add a word or a filter, or use mode "literal".`,
    );
  }
  return notes;
}
