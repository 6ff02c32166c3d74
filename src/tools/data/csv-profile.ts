// `csv_profile`: what a CSV file holds, column by column.
import { z } from 'zod';
import { REPLY_CHARS } from '../../base/call.js';
import { DowserError } from '../../base/errors.js';
import type { ColumnProfile } from '../../tables/csv/column-profile.js';
import { existingPath } from '../files/existing.js';
import { defineTool, READ_ONLY, recordReply } from '../tool.js';
import { DEADLINE_SECONDS, fitWarnings, readArguments, readOptions, takeWithin } from './shared.js';

/** Beyond this, `columns` names only those of the page. */
const ALL_NAMES_CHARS = 8000;
/** For the reply's own field names, the dialect and the note on how to go on. */
const FRAME_CHARS = 800;

export const csvProfile = defineTool({
  name: 'csv_profile',
  description:
    'Profiles a whole CSV or TSV file: columns, row count, nulls, exact sums, means, ranges, quartiles, types ' +
    'and commonest values. Detects the delimiter, header and number format. Read `warnings`: they name every ' +
    'row or value that was skipped or doubtful.',
  input: z.strictObject({
    file_path: z.string(),
    max_rows: z.int().min(1).optional().describe('Read only the first rows'),
    start_column: z.int().min(1).default(1).describe('For a wide file: the `next_column` of the last reply'),
    ...readArguments,
  }),
  annotations: READ_ONLY,
  deadlineSeconds: DEADLINE_SECONDS,

  async run(args, context) {
    const { engine, signal, progress } = context;
    const path = (await existingPath(context, args.file_path)).relative;
    const request = { path, options: readOptions(args), maxRows: args.max_rows };
    const profile = await engine.call('csvProfile', request, { signal, onProgress: progress });
    if (args.start_column > profile.columns.length) {
      throw new DowserError(
        'invalid_input',
        `\`start_column\` is past the last column, ${profile.columns.length}.`,
      );
    }
    return { ...profile, path };
  },

  render({ path, layout, columns, rows, complete, warnings, cached }, { start_column }) {
    const general = fitWarnings(warnings);
    const allNames = JSON.stringify(layout.names).length <= ALL_NAMES_CHARS ? layout.names : undefined;
    const room = REPLY_CHARS - FRAME_CHARS - JSON.stringify([path, general, allNames]).length;
    const rest = columns.slice(start_column - 1);
    const costs = rest.map(({ name, nulls, numeric, stats, warnings }) => {
      return [allNames ? '' : name, name, nulls, numeric && [name, numeric], name, stats, warnings];
    });
    const page = rest.slice(0, Math.max(1, takeWithin(costs, room).length));
    const next = page.length < rest.length ? start_column + page.length : undefined;
    const paging = `Columns ${start_column} to ${start_column + page.length - 1} of ${columns.length} are described. Go on with \`start_column\`: ${next}.`;
    const byName = <Value>(pick: (column: ColumnProfile) => Value | undefined): Record<string, Value> =>
      Object.fromEntries(
        page.flatMap((column) => (pick(column) === undefined ? [] : [[column.name, pick(column)!]])),
      );
    const marks = new Set(columns.flatMap(({ reading }) => (reading.as === 'number' ? [reading.mark] : [])));
    return recordReply({
      file: path,
      columns: allNames ?? page.map(({ name }) => name),
      row_count_read: rows,
      null_counts: byName(({ nulls }) => nulls),
      numeric_stats: byName(({ numeric }) => numeric),
      complete,
      dialect: {
        encoding: layout.encoding,
        delimiter: layout.delimiter,
        decimal: marks.size > 1 ? 'by column' : ([...marks].at(0) ?? layout.options.decimal ?? '.'),
        header_row: layout.headerLine,
      },
      column_stats: byName(({ stats }) => stats),
      ...(next && { next_column: next }),
      warnings: [...(next ? [paging] : []), ...general, ...page.flatMap((column) => column.warnings)],
      cached,
    });
  },
});
