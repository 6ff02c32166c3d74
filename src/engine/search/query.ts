// One search's pattern, scope and view of the index, from which its streams of matches are drawn.
import { join } from 'node:path';
import { Lookup } from '../../ngram/lookup.js';
import { planFor } from '../../ngram/plan.js';
import type { Pattern } from '../../text/pattern/pattern.js';
import type { Catalog } from '../catalog/catalog.js';
import type { FileEntry } from '../catalog/file-entry.js';
import type { Indexer } from '../indexer/indexer.js';
import type { Snapshot } from '../indexer/layers.js';
import { candidates, type Piece, type Position } from './candidates.js';
import type { Lanes } from './lanes.js';
import { Scanner } from './scanner.js';
import type { SearchScope } from './scope.js';

/** The parts of the engine that a search works with. */
export interface Searchable {
  catalog: Catalog;
  indexer: Indexer;
  lanes: Lanes;
}

export interface QueryOptions {
  pattern: Pattern;
  scope: SearchScope;
  encoding?: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export class Query {
  readonly scanner: Scanner;
  readonly snapshot: Snapshot;
  /** Files that could not be read, and whether that may have been for a passing cause. */
  readonly unreadable = new Set<FileEntry>();
  failed = false;
  readonly #lookup: Lookup;

  constructor(
    readonly engine: Searchable,
    readonly options: QueryOptions,
  ) {
    const { catalog, indexer, lanes } = engine;
    this.snapshot = indexer.layers.snapshot();
    this.#lookup = new Lookup(planFor(options.pattern.need), options.pattern.spansLines);
    this.scanner = new Scanner({
      ...options,
      lanes,
      root: join(catalog.options.root, '/'),
      onFinding: (file, finding) => {
        if (finding === 'unreadable' || finding === 'failed') this.unreadable.add(file);
        // A file that is binary as UTF-8 may be text under another encoding, and the other way round.
        else if (!options.encoding || finding === 'binary') catalog.files.learn(file, finding);
        this.failed ||= finding === 'failed' || (finding === 'too_large' && options.encoding !== undefined);
      },
    });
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
      { snapshot: this.snapshot, scope, lookup, encoding, wholeFiles: pattern.spansLines },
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
