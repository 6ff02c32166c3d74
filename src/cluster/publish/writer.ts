// A publisher's requests for one repository. Each may be repeated, and is when the cluster is busy.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallOptions } from '../../base/call.js';
import {
  ClusterError,
  isFault,
  refusalOf,
  type Cause,
  type Patience,
  type Request,
} from '../store/connection.js';
import { documentId, filesIndex, HEADS_INDEX, type Document, type Head } from '../store/layout.js';
import { MAX_HITS, missingShards, type ClusterStore } from '../store/store.js';

export interface StoredHead {
  _seq_no: number;
  _primary_term: number;
  _source: Head;
}

interface BulkReply {
  items?: Record<string, { status: number; error?: Cause }>[];
}

export interface WriterOptions extends Pick<CallOptions, 'signal'> {
  /** Told why the writer waits, and for how long. */
  onWait?: (reason: string, seconds: number) => void;
}

const REQUEST_MS = 300_000;
/** A write is not sent to a second node until the first has had this long. */
const HEDGE_MS = 60_000;
const BACKOFF = { firstMs: 250, mostMs: 30_000, tries: 12, triesUnreached: 3 };

export class Writer {
  /** A cluster that has never answered is more likely misspelled than busy. */
  #reached = false;

  constructor(
    private readonly store: ClusterStore,
    private readonly repository: string,
    private readonly options: WriterOptions,
  ) {}

  async createIndexes(shards: number): Promise<void> {
    const { heads, files } = this.store;
    for (const [path, body] of [[files, filesIndex(shards)] as const, [heads, HEADS_INDEX] as const]) {
      if (await this.#request({ method: 'HEAD', path })) continue;
      await this.#request({ method: 'PUT', path, body }).catch((error: unknown) => {
        if (!isFault(error, 'resource_already_exists_exception')) throw error;
      });
    }
  }

  head(): Promise<StoredHead | undefined> {
    const request = { method: 'GET', path: this.#headPath, querystring: { preference: '_primary' } } as const;
    return this.#request<StoredHead>(request).catch((error: unknown) => {
      if (error instanceof ClusterError && error.fault.status === 404) return undefined;
      throw error;
    });
  }

  /** False when the head is no longer `before`. */
  commit(head: Head, before?: StoredHead): Promise<boolean> {
    const condition: Request['querystring'] = before
      ? { if_seq_no: before._seq_no, if_primary_term: before._primary_term }
      : { op_type: 'create' };
    const querystring = { ...condition, refresh: true };
    return this.#request({ method: 'PUT', path: this.#headPath, querystring, body: head }).then(
      () => true,
      (error: unknown) => {
        if (isFault(error, 'version_conflict_engine_exception')) return false;
        throw error;
      },
    );
  }

  /** Makes all that was sent searchable, on every copy. */
  refresh(): Promise<void> {
    return this.#retried(async (patience) => {
      const { _shards } = await this.store.connection.request<{ _shards: Record<string, number> }>(
        { method: 'POST', path: `${this.store.files}/_refresh` },
        patience,
        HEDGE_MS,
      );
      if (_shards.failed > 0) throw missingShards({ answered: _shards.successful, total: _shards.total });
    });
  }

  /** Of all the repository's documents, whichever version they belong to. */
  async keys(): Promise<string[]> {
    const { store, repository } = this;
    const keys: string[] = [];
    for (let more = true; more;) {
      const body = {
        query: { term: { repository } },
        sort: ['key'],
        size: MAX_HITS,
        stored_fields: '_none_',
        search_after: keys.length > 0 ? keys.slice(-1) : undefined,
      };
      const { hits } = await this.#retried(async (patience) =>
        whole(await store.search(store.files, body, patience, [repository])),
      );
      for (const { sort } of hits) keys.push(String(sort[0]));
      more = hits.length === MAX_HITS;
    }
    return keys;
  }

  /** Undefined for one that the cluster has lost. */
  async manifests(keys: string[]): Promise<(Buffer | undefined)[]> {
    const names = keys.map((key) => ({ repository: this.repository, key }));
    const { blobs } = await this.#retried(async (patience) =>
      whole(await this.store.blobs(['body'], names, patience)),
    );
    return blobs.map((blob) => blob?.body);
  }

  send(documents: Omit<Document, 'repository'>[]): Promise<void> {
    const { repository } = this;
    return this.#bulk(
      documents.map(
        (each) => `${this.#action('index', each.key)}${JSON.stringify({ repository, ...each })}\n`,
      ),
    );
  }

  async remove(keys: string[]): Promise<void> {
    for (let at = 0; at < keys.length; at += MAX_HITS)
      await this.#bulk(keys.slice(at, at + MAX_HITS).map((key) => this.#action('delete', key)));
  }

  get #headPath(): string {
    return `${this.store.heads}/_doc/${encodeURIComponent(this.repository)}`;
  }

  #action(name: string, key: string): string {
    return `${JSON.stringify({ [name]: { _id: documentId(this.repository, key), routing: this.repository } })}\n`;
  }

  /** A bulk request succeeds even if its items fail. Those that did are sent again. */
  #bulk(actions: string[]): Promise<void> {
    const querystring = { filter_path: 'items.*.status,items.*.error' };
    return this.#retried(async (patience) => {
      const { items = [] } = await this.store.connection.request<BulkReply>(
        { method: 'POST', path: `${this.store.files}/_bulk`, querystring, bulkBody: actions.join('') },
        patience,
        HEDGE_MS,
      );
      const outcomes = items.map((item) => Object.values(item)[0]);
      const refusals = outcomes.flatMap(({ status, error }) => (error ? refusalOf(status, error) : []));
      actions = actions.filter((_, at) => outcomes[at].error);
      if (refusals.length > 0) throw refusals.find(({ fault }) => !fault.passing) ?? refusals[0];
    });
  }

  #request<Reply>(request: Request): Promise<Reply> {
    const hedgeMs = request.method === 'PUT' ? HEDGE_MS : undefined;
    return this.#retried((patience) => this.store.connection.request<Reply>(request, patience, hedgeMs));
  }

  async #retried<Result>(work: (patience: Patience) => Promise<Result>): Promise<Result> {
    const { signal, onWait } = this.options;
    for (let tries = 1; ; tries++) {
      try {
        const result = await work({
          signal,
          deadline: performance.now() + (this.#reached ? REQUEST_MS : 10_000),
        });
        this.#reached = true;
        return result;
      } catch (error) {
        if (!(error instanceof ClusterError) || !error.fault.passing) throw error;
        this.#reached ||= error.fault.status !== undefined;
        if (tries >= (this.#reached ? BACKOFF.tries : BACKOFF.triesUnreached)) throw error;
        // Publishers that were turned away together must not come back together.
        const ms = Math.min(BACKOFF.mostMs, BACKOFF.firstMs * 2 ** tries) * (0.5 + Math.random() / 2);
        if (this.#reached) onWait?.(error.message, ms / 1000);
        await sleep(ms, undefined, { signal });
      }
    }
  }
}

function whole<Answer extends { shards?: { answered: number; total: number } }>(answer: Answer): Answer {
  if (answer.shards) throw missingShards(answer.shards);
  return answer;
}
