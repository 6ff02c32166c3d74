// Runs some searches that nobody asked for. V8 compiles code only once it has run for a while, so a new daemon's first
// fifty searches would take twice as long as later ones, and an agent seldom asks more.
import { nameOf } from '../base/sorted-paths.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Indexes } from '../index/indexes.js';
import type { SearchRequest } from './api.js';

type Search = (request: SearchRequest) => Promise<unknown>;

/**
 * The warm-up is skipped in a workspace smaller than this, where it would cost more memory than the time saved is
 * worth.
 */
const MIN_FILES = 10_000;
const NAMES = 24;
const TIMEOUT_MS = 100;

/** Every fourth name also has a search that reads enough files to need the pool. */
const POOL_EVERY = 4;

/** The warm-up's searches ask for whole lines, because adding symbol names to lines would start the parser. */
function requestsFor(keyword: string, usesPool: boolean): SearchRequest[] {
  const call: SearchRequest = { keyword: `\\b${keyword.slice(0, 3)}\\w*\\(`, mode: 'regex', hints: false };
  return [
    { keyword, whole_lines: true },
    { keyword: keyword.slice(0, 5), whole_lines: true },
    { keyword: `${keyword}_${keyword}`, output: 'count' },
    { ...call, ...(usesPool ? { output: 'count' } : { whole_lines: true }) },
  ];
}

/**
 * Runs the warm-up searches, with file names as keywords. It yields to real calls, and gives up where a search would
 * read every file.
 */
export async function warmUp(
  search: Search,
  catalog: Catalog,
  { scheduler, tokens }: Indexes,
): Promise<void> {
  await scheduler.idle();
  if (catalog.files.size < MIN_FILES) return;
  const files = catalog.files.sorted();
  for (let at = 0, names = 0; at < files.length; at++) {
    const keyword = /^\w{8,}/.exec(nameOf(files[at].path))?.[0];
    if (!keyword) continue;
    at += Math.floor(files.length / NAMES);
    for (const request of requestsFor(keyword, names++ % POOL_EVERY === 0)) {
      await scheduler.idle();
      if (tokens.state !== 'ready' || tokens.capped || catalog.sweeps) return;
      await search({ ...request, timeout_ms: TIMEOUT_MS });
    }
  }
}
