// Reading the two indexes, for publishers and searchers alike.
import type { ClusterSettings } from '../../config/settings.js';
import { BlobCache } from './blobs.js';
import { ClusterError, ClusterConnection, type Patience } from './connection.js';
import { documentId, FORMAT } from './layout.js';

export interface StoreHit<Source = unknown> {
  _id: string;
  _seq_no: number;
  _source: Source;
  fields: Record<string, (string | number)[] | undefined>;
  sort: (string | number)[];
}

export interface StoreReply<Source = unknown> {
  hits: StoreHit<Source>[];
  total?: number;
  aggregations?: Record<string, unknown>;
  /** Set when some shard did not answer. */
  shards?: { answered: number; total: number };
}

interface SearchResponse<Source> {
  _shards: { total: number; successful: number };
  hits?: { hits?: StoreHit<Source>[]; total?: { value: number } };
  aggregations?: Record<string, unknown>;
}

export interface BlobName {
  repository: string;
  key: string;
}
export type BlobField = 'body' | 'page';

interface Blobs extends Pick<StoreReply, 'shards'> {
  blobs: (Partial<Record<BlobField, Buffer>> | undefined)[];
}

/** The most hits that OpenSearch gives at once. */
export const MAX_HITS = 10_000;
/** With more repositories than this, nearly every shard has one, and the URL grows long. */
const MAX_ROUTED = 8;

export function missingShards({ answered, total }: NonNullable<StoreReply['shards']>): ClusterError {
  const message = `Only ${answered} of the cluster's ${total} shards answered. A node is down: check the cluster's health.`;
  return new ClusterError('unavailable', message, { passing: true });
}

export class ClusterStore {
  readonly connection: ClusterConnection;
  readonly heads: string;
  readonly files: string;
  readonly #cache = new BlobCache();

  constructor(settings: ClusterSettings) {
    this.connection = new ClusterConnection(settings);
    this.heads = `/${settings.clusterPrefix}-repositories`;
    this.files = `/${settings.clusterPrefix}-files-${FORMAT}`;
  }

  /** `repositories` are the only ones that can match, where that is known. */
  async search<Source>(
    index: string,
    body: object,
    patience: Patience,
    repositories: string[] = [],
  ): Promise<StoreReply<Source>> {
    const routed = repositories.length > 0 && repositories.length <= MAX_ROUTED;
    const querystring = {
      // A node that has a copy of a shard then never waits for a frozen one that has too.
      preference: '_local',
      filter_path:
        '_shards.total,_shards.successful,aggregations,hits.total,hits.hits._*,hits.hits.fields,hits.hits.sort',
      ...(routed && { routing: repositories.join() }),
    };
    const { _shards, hits, aggregations } = await this.connection.request<SearchResponse<Source>>(
      { method: 'POST', path: `${index}/_search`, querystring, body: { track_total_hits: false, ...body } },
      patience,
    );
    // The shards of a dead node are not counted as `failed`.
    const { successful: answered, total } = _shards;
    const shards = answered < total ? { answered, total } : undefined;
    return { hits: hits?.hits ?? [], total: hits?.total?.value, aggregations, shards };
  }

  /** The bytes of each, in order. A document that the cluster lacks is undefined, and a field that it lacks empty. */
  async blobs(fields: BlobField[], names: BlobName[], patience: Patience): Promise<Blobs> {
    const ids = names.map(({ repository, key }) => documentId(repository, key));
    const known = new Map(ids.map((id) => [id, fields.map((field) => this.#cache.get(field + id))]));
    const isLacking = (id: string): boolean => known.get(id)!.includes(undefined);
    const values = ids.filter(isLacking);
    let shards: StoreReply['shards'];
    if (values.length > 0) {
      const body = {
        query: { ids: { values } },
        size: values.length,
        stored_fields: '_none_',
        docvalue_fields: ['repository', 'key', ...fields],
      };
      const repositories = new Set(
        names.flatMap(({ repository }, at) => (isLacking(ids[at]) ? repository : [])),
      );
      const found = await this.search(this.files, body, patience, [...repositories]);
      for (const hit of found.hits) {
        const [repository, key, ...texts] = body.docvalue_fields.map((field) =>
          String(hit.fields[field]?.[0] ?? ''),
        );
        known.set(
          documentId(repository, key),
          texts.map((text) => Buffer.from(text, 'base64')),
        );
      }
      shards = found.shards;
    }
    const blobs = ids.map((id) => {
      if (isLacking(id)) return undefined;
      const own = fields.map((field, at) => [field, known.get(id)![at]!] as const);
      for (const [field, blob] of own) this.#cache.keep(field + id, blob);
      return Object.fromEntries(own);
    });
    return { blobs, shards };
  }
}
