// The entries that a query finds, in its order, across all repositories. Only those in sight and in scope come out.
import type { Clause } from '../store/grams.js';
import { MAX_HITS, type StoreHit } from '../store/store.js';
import { outOfTime, type Entry, type View } from './view.js';

/** Where to look. `filter` may let too much through, and `includes` decides. */
export interface Bounds {
  view: View;
  filter: Clause[];
  repositories?: string[];
  includes(path: string): boolean;
}

export interface EntryQuery {
  /** What an entry must satisfy. */
  must?: Clause;
  /** The scores of these are added up, and come first in the order. */
  scored?: Clause[];
  /** What comes before the path in the order. */
  sort?: (string | object)[];
  /** An earlier entry's `sort`. */
  after?: Entry['sort'];
  /** Whether the cluster is to count its hits. */
  counted?: boolean;
}

export interface Limit {
  files: number;
  bytes: number;
}

/** As much as a local search ranks and counts at once, and some tens of milliseconds of work. */
export const SLICE: Limit = { files: 200, bytes: 4 * 1024 * 1024 };
/** Greater than any key. Only one document of a path is in sight, so the others can be passed over. */
const LAST_KEY = '~';

export function worth(boost: number, filter: Clause | undefined): Clause[] {
  return filter ? [{ constant_score: { filter, boost } }] : [];
}

function entryOf({ fields, sort }: StoreHit): Entry {
  const [repository, content, rank, size, modified] = FIELDS.map((name) => fields[name]?.[0] ?? 0);
  const [path, key] = sort.slice(-2);
  return { repository, key, path, content, rank, size, modified, sort: sort.slice(0, -1) } as Entry;
}

const FIELDS = ['repository', 'content', 'rank', 'size', 'modified'];

export class Stream {
  /** With `counted`, the cluster's hits. They take in older versions' documents, so they may be too many. */
  offered = 0;
  #ahead: Entry[] = [];
  #after?: Entry['sort'];
  #drained = false;
  #size = 0;

  constructor(
    private readonly bounds: Bounds,
    private readonly selection: EntryQuery,
  ) {
    this.#after = selection.after && [...selection.after, LAST_KEY];
  }

  /** After a `take`, the entry that follows. */
  get next(): Entry | undefined {
    return this.#ahead[0];
  }

  /** The same place always gives the same entries, so a cursor can point into them. */
  async take({ files, bytes }: Limit): Promise<Entry[]> {
    const fitting = (): number => {
      let room = bytes;
      // One huge file must not keep all others out.
      const over = this.#ahead.findIndex(
        ({ size }, at) => at === files || (room -= Math.min(size, bytes / 4)) < 0,
      );
      return over < 0 ? this.#ahead.length : over;
    };
    while (!this.#drained && fitting() === this.#ahead.length) await this.#fetch(files);
    return this.#ahead.splice(0, fitting());
  }

  async #fetch(wanted: number): Promise<void> {
    const { view, filter, repositories } = this.bounds;
    const { must, scored = [], sort = [], counted } = this.selection;
    if (view.late) throw outOfTime();
    const first = this.#size === 0;
    const size = (this.#size = Math.min(MAX_HITS, Math.max(4 * this.#size, Math.ceil(1.1 * wanted) + 8)));
    const body = {
      query: { bool: { filter: must ? [...filter, must] : filter, should: scored } },
      sort: [...(scored.length > 0 ? ['_score'] : []), ...sort, 'path', 'key'],
      search_after: this.#after,
      size,
      stored_fields: '_none_',
      docvalue_fields: FIELDS,
      track_total_hits: counted === true && first,
    };
    const { hits, total } = await view.search(body, repositories);
    this.offered = total ?? this.offered;
    this.#drained = hits.length < size;
    this.#after = hits.at(-1)?.sort;
    const inScope = hits.map(entryOf).filter(({ path }) => this.bounds.includes(path));
    this.#ahead = this.#ahead.concat(await view.listed(inScope));
  }
}
