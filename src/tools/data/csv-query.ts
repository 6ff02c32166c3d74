// `csv_query`: read-only SQL over CSV files.
import { z } from 'zod';
import { defineTool, READ_ONLY } from '../tool.js';
import {
  DEADLINE_SECONDS,
  readArguments,
  readOptions,
  renderQuery,
  sqlArguments,
  sqlRequest,
} from './shared.js';
import { forEachTable, resolveTables } from './table-list.js';

export const csvQuery = defineTool({
  name: 'csv_query',
  description:
    'Runs one read-only SQLite statement over table files, read as in csv_profile. Each is a table named by its ' +
    'base name. Dates are ISO text, blanks NULL, SUM exact; stddev and REGEXP exist.',
  input: z.strictObject({
    file_paths: z
      .array(z.string())
      .min(1)
      .max(64)
      .describe('PATH, NAME=PATH, or NAME=GLOB to stack files (column _file)'),
    ...sqlArguments,
    ...readArguments,
    encoding: z.string().max(2000).optional().describe('If not UTF-8: gb18030, or NAME=gb18030,...'),
    sheet: readArguments.sheet.describe('Name or number, or NAME=SHEET,...'),
  }),
  annotations: READ_ONLY,
  deadlineSeconds: DEADLINE_SECONDS,

  async run(args, context) {
    const { engine, signal, progress } = context;
    const listed = await resolveTables(context, args.file_paths);
    const [encodings, sheets] = (['encoding', 'sheet'] as const).map((key) =>
      forEachTable(key, args[key], listed),
    );
    const tables = listed.map((table, index) => ({
      ...table,
      options: { ...readOptions(args), encoding: encodings[index], sheet: sheets[index] },
      sharedEncoding: table.paths.length > 1 || (listed.length > 1 && encodings[index] === args.encoding),
    }));
    const request = { tables, ...sqlRequest(args) };
    return engine.call('csvQuery', request, { signal, onProgress: progress });
  },

  render: renderQuery,
});
