// Requests and replies of the engine's methods for tables. Paths are relative, and have passed the guard.
import type { GroupQuestion, GroupSum } from './csv/group-sum.js';
import type { ReadOptions } from './csv/layout.js';
import type { Profile } from './csv/profile.js';
import type { QueryResult } from './sql/protocol.js';

export interface CsvRequest {
  path: string;
  options: ReadOptions;
}

export interface SqlRequest {
  sql: string;
  maxRows: number;
  timeoutSeconds: number;
}

export interface CsvQueryRequest extends SqlRequest {
  tables: { name: string; path: string }[];
  options: ReadOptions;
}

export type Cached<Answer> = Answer & { cached: boolean };

export interface TableMethods {
  csvProfile(request: CsvRequest & { maxRows?: number }): Cached<Profile>;
  csvGroupSum(request: CsvRequest & GroupQuestion & { maxGroups: number }): Cached<GroupSum>;
  csvQuery(request: CsvQueryRequest): QueryResult;
  querySqlite(request: SqlRequest & { path: string }): QueryResult;
}
