// The arguments and the parts of replies that the data tools have in common.
import { z } from 'zod';
import type { ReadOptions } from '../../tables/csv/layout.js';
import type { SqlRequest } from '../../tables/api.js';
import type { QueryResult } from '../../tables/sql/protocol.js';
import { listReply, type ToolReply } from '../tool.js';

/** Enough for a file of many gigabytes. Progress is reported meanwhile, and a client may cancel. */
export const DEADLINE_SECONDS = 1800;
const WARNING_CHARS = 6000;

export const readArguments = {
  encoding: z.string().max(40).optional().describe('If not UTF-8, such as gb18030 or windows-1252'),
  delimiter: z.string().min(1).max(20).optional().describe('One character, or "tab". Detected if left out'),
  decimal: z.enum(['.', ',']).optional().describe('The decimal mark. Detected for each column if left out'),
  header_row: z.int().min(0).max(100_000).optional().describe("The header's line number; 0 for none"),
  date_order: z.enum(['dmy', 'mdy', 'ymd']).optional().describe('For dates such as 03/02/2024'),
};

export function readOptions(args: z.output<z.ZodObject<typeof readArguments>>): ReadOptions {
  const { encoding, delimiter, decimal, header_row: headerRow, date_order: dateOrder } = args;
  return { encoding, delimiter, decimal, headerRow, dateOrder };
}

export const sqlArguments = {
  sql: z.string().min(1).max(100_000).describe('One read-only SQLite statement'),
  max_rows: z.int().min(1).max(10_000).default(100),
  timeout_seconds: z.number().min(0.1).max(600).default(15),
};

export function sqlRequest(args: z.output<z.ZodObject<typeof sqlArguments>>): SqlRequest {
  return { sql: args.sql, maxRows: args.max_rows, timeoutSeconds: args.timeout_seconds };
}

/** The first items whose JSON fits in `chars`. */
export function takeWithin<Item>(items: Item[], chars: number): Item[] {
  const over = items.findIndex((item) => (chars -= JSON.stringify(item).length + 1) < 0);
  return over < 0 ? items : items.slice(0, over);
}

export function fitWarnings(warnings: string[]): string[] {
  const kept = takeWithin(warnings, WARNING_CHARS);
  const left = warnings.length - kept.length;
  return left > 0 ? [...kept, `${left} more warnings did not fit.`] : kept;
}

export function warningLines(warnings: string[]): string[] {
  return warnings.map((warning) => `Warning: ${warning}`);
}

/** The text has one JSON array a line, which keeps NULL, numbers and strings apart. */
export function renderQuery(reply: QueryResult): ToolReply {
  const warnings = fitWarnings(reply.warnings);
  const rows = [reply.columns, ...reply.result].map((row) => JSON.stringify(row));
  const count = `Rows: ${reply.result.length}${reply.truncated ? ', truncated' : ''}`;
  return listReply({ ...reply, warnings }, [...rows, count, ...warningLines(warnings)].join('\n'));
}
