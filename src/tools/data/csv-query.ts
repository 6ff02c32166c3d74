// `csv_query`: read-only SQL over CSV files.
import { posix } from 'node:path';
import { z } from 'zod';
import { DowserError } from '../../base/errors.js';
import { existingPath } from '../files/existing.js';
import { defineTool, READ_ONLY } from '../tool.js';
import {
  DEADLINE_SECONDS,
  readArguments,
  readOptions,
  renderQuery,
  sqlArguments,
  sqlRequest,
} from './shared.js';

export const csvQuery = defineTool({
  name: 'csv_query',
  description:
    'Runs one read-only SQLite statement over CSV or TSV files, with joins. Each file is a table named by its ' +
    'base name without the extension. Numbers are parsed as in csv_profile, dates become ISO text, blanks are ' +
    'NULL, and SUM is exact.',
  input: z.strictObject({
    file_paths: z.array(z.string()).min(1).max(64),
    ...sqlArguments,
    ...readArguments,
  }),
  annotations: READ_ONLY,
  deadlineSeconds: DEADLINE_SECONDS,

  async run(args, context) {
    const { engine, signal, progress } = context;
    // A link's table is named as the link is.
    const tables = await Promise.all(
      args.file_paths.map(async (typed) => ({
        name: posix.parse(typed.replaceAll('\\', '/')).name.normalize('NFC'),
        path: (await existingPath(context, typed)).relative,
      })),
    );
    checkNames(tables);
    const request = { tables, options: readOptions(args), ...sqlRequest(args) };
    return engine.call('csvQuery', request, { signal, onProgress: progress });
  },

  render: renderQuery,
});

function checkNames(tables: { name: string; path: string }[]): void {
  for (const table of tables) {
    const first = tables.find(({ name }) => name.toLowerCase() === table.name.toLowerCase());
    if (first !== table) {
      throw new DowserError(
        'invalid_input',
        `${first?.path} and ${table.path} clash: both would be the table "${table.name}". Rename one, or query them apart.`,
      );
    }
    if (/^sqlite_/i.test(table.name)) {
      throw new DowserError(
        'invalid_input',
        `SQLite keeps names like "${table.name}" for itself. Rename the file.`,
      );
    }
  }
}
