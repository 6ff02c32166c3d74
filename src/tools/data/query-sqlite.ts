// `query_sqlite`: read-only SQL on a database in the workspace.
import { z } from 'zod';
import { existingPath } from '../files/existing.js';
import { defineTool, READ_ONLY } from '../tool.js';
import { DEADLINE_SECONDS, renderQuery, sqlArguments, sqlRequest } from './shared.js';

export const querySqlite = defineTool({
  name: 'query_sqlite',
  description:
    'Runs one read-only statement on a SQLite database in the workspace. ' +
    'To see its tables: SELECT name, sql FROM sqlite_schema.',
  input: z.strictObject({ db_path: z.string(), ...sqlArguments }),
  annotations: READ_ONLY,
  deadlineSeconds: DEADLINE_SECONDS,

  async run(args, context) {
    const { engine, signal } = context;
    return engine.call(
      'querySqlite',
      { path: (await existingPath(context, args.db_path)).relative, ...sqlRequest(args) },
      { signal },
    );
  },

  render: renderQuery,
});
