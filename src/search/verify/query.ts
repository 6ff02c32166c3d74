// One search's pattern, scope and view of the index, from which its streams of matches are drawn.
import { join } from 'node:path';
import { Lookup } from '../../index/ngram/lookup.js';
import { planFor } from '../../index/ngram/plan.js';
import type { Pattern } from '../../text/pattern/pattern.js';
import type { Catalog } from '../../catalog/catalog.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import type { Indexer } from '../../index/ngram/indexer.js';
import type { Snapshot } from '../../index/ngram/layers.js';
import { candidates, type Piece, type Position } from '../plan/candidates.js';
import type { Lanes } from './lanes.js';
import type { Finding } from './scan-job.js';
import { Scanner } from './scanner.js';
import type { Scope } from '../../catalog/scope.js';

/** The parts of the engine that a search works with. */
export interface Searchable {
  catalog: Catalog;
  indexer: Indexer;
  lanes: Lanes;
}

export interface QueryOptions {
  pattern: Pattern;
  linear?: boolean;
  scope: Scope;
  encoding?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export class Query {
  readonly scanner: Scanner;
  readonly snapshot: Snapshot;
  /** Files that could not be read, and whether that may have been for a passing cause. */
  readonly unreadable = new Set<FileEntry>();
  /** Files too large to be decoded whole, as this search would have to. */
  readonly oversized = new Set<FileEntry>();
  failed = false;
  /** Files that were read whole and had no match. */
  readonly #barren = new Set<FileEntry>();
  readonly #lookup: Lookup;

  constructor(
    readonly engine: Searchable,
    readonly options: QueryOptions,
  ) {
    const { catalog, indexer, lanes } = engine;
    this.snapshot = indexer.layers.snapshot();
    this.#lookup = new Lookup(planFor(options.pattern), options.pattern.spansLines);
    this.scanner = new Scanner({
      ...options,
      lanes,
      root: join(catalog.root, '/'),
      onFinding: (file, finding) => this.#learn(file, finding),
    });
  }

  #learn(file: FileEntry, finding: Finding): void {
    const { encoding } = this.options;
    if (finding === 'no_match') this.#barren.add(file);
    else if (finding === 'unreadable' || finding === 'failed') this.unreadable.add(file);
    else if (finding === 'oversized' || (finding === 'too_large' && encoding)) this.oversized.add(file);
    // What a file holds under another encoding says nothing about it as UTF-8.
    else if (!encoding || finding === 'binary') this.engine.catalog.files.learn(file, finding);
    this.failed ||= finding === 'failed' || this.oversized.size > 0;
  }

  /** With `nameKeys`, only the pieces that may define such a name. */
  pieces({
    byRank = false,
    after,
    nameKeys,
  }: { byRank?: boolean; after?: Position; nameKeys?: number[] } = {}): Generator<Piece> {
    const { pattern, scope, encoding } = this.options;
    const lookup = nameKeys ? this.#lookup.naming(nameKeys) : this.#lookup.blocks.bind(this.#lookup);
    return candidates(
      {
        snapshot: this.snapshot,
        scope,
        lookup,
        barren: this.#barren,
        encoding,
        wholeFiles: pattern.spansLines,
      },
      byRank,
      after,
    );
  }

  /** The entry for a path that an earlier page named. */
  file(path: string): FileEntry | undefined {
    return (
      this.options.scope.liveFiles.find((file) => file.path === path) ?? this.engine.catalog.files.get(path)
    );
  }

  async count(pieces: Iterator<Piece> = this.pieces()): Promise<number> {
    let total = 0;
    for await (const batch of this.scanner.scan(pieces, {})) for (const { count } of batch) total += count;
    return total;
  }
}
