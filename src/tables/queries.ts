// Users' SQL over CSV files and SQLite databases.
import type { CallOptions } from '../base/call.js';
import { DowserError } from '../base/errors.js';
import { folded } from './csv/cells.js';
import { FairQueue } from '../pool/fair-queue.js';
import type { CsvTable, QueryJob, QueryResult } from './sql/protocol.js';
import { runQuery } from './sql/run.js';
import type { CsvQueryRequest, SqlRequest } from './api.js';
import type { TableReader } from './reader.js';
import { CHANGING, readSteadily, type FileState } from './stamp.js';

/** Each query is a process that may take a core and a gigabyte. Further ones wait their turn. */
const MAX_AT_ONCE = 4;

export class Queries {
  readonly #queue = new FairQueue(MAX_AT_ONCE);
  readonly #running = new Set<Promise<unknown>>();

  constructor(private readonly workspace: string) {}

  overCsv(request: CsvQueryRequest, reader: TableReader, call: CallOptions): Promise<QueryResult> {
    const paths = request.tables.map(({ path }) => path);
    return this.#steadily(paths, async (files) => {
      const tables: CsvTable[] = [];
      for (const [index, { path, absolute }] of files.entries()) {
        const profile = await reader
          .ask({ path, options: request.options }, { kind: 'profile' }, call)
          .catch(naming(path));
        tables.push({ name: request.tables[index].name, absolute, profile });
      }
      const reply = await this.#run({ tables }, request, call);
      return {
        ...reply,
        warnings: [...reply.warnings, ...tables.flatMap((table) => tableWarnings(table, request.sql))],
      };
    });
  }

  overDatabase(request: SqlRequest & { path: string }, call: CallOptions): Promise<QueryResult> {
    return this.#steadily([request.path], ([{ absolute }]) =>
      this.#run({ database: absolute }, request, call),
    );
  }

  /** Resolves when every process has ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#running);
  }

  async #steadily(
    paths: string[],
    query: (files: FileState[]) => Promise<QueryResult>,
  ): Promise<QueryResult> {
    const { value, steady } = await readSteadily(this.workspace, paths, query);
    return steady ? value : { ...value, warnings: [CHANGING, ...value.warnings] };
  }

  async #run(source: QueryJob['source'], request: SqlRequest, call: CallOptions): Promise<QueryResult> {
    const { sql, maxRows, timeoutSeconds } = request;
    const query = this.#queue
      .run({ servedMs: 0 }, () => runQuery({ source, sql, maxRows }, timeoutSeconds, call))
      .finally(() => this.#running.delete(query));
    this.#running.add(query);
    return query;
  }
}

/** With several files, a fault must say whose it is. */
function naming(path: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof DowserError)) throw error;
    throw new DowserError(error.code, `${path}: ${error.message}`, { cause: error });
  };
}

/** What was odd about the file, with the columns that the statement names first. */
function tableWarnings({ name, profile }: CsvTable, sql: string): string[] {
  const text = folded(sql);
  const isNamed = (column: { name: string }): number => Number(text.includes(folded(column.name)));
  const columns = profile.columns.toSorted((a, b) => isNamed(b) - isNamed(a));
  return [profile, ...columns].flatMap(({ warnings }) => warnings.map((warning) => `${name}: ${warning}`));
}
