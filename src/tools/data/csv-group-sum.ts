// `csv_group_sum`: the exact sum of one column for each value of another.
import { z } from 'zod';
import { REPLY_CHARS } from '../../base/call.js';
import { MAX_GROUPS_SHOWN } from '../../tables/csv/limits.js';
import { existingPath } from '../files/existing.js';
import { defineTool, listReply, READ_ONLY } from '../tool.js';
import {
  DEADLINE_SECONDS,
  fitWarnings,
  readArguments,
  readOptions,
  takeWithin,
  warningLines,
} from './shared.js';

const columnName = z.string().min(1).max(1000);
/** For the counts, the heading of the text and the note on groups left out. */
const FRAME_CHARS = 3000;

export const csvGroupSum = defineTool({
  name: 'csv_group_sum',
  description:
    'Sums one column of a CSV or TSV file for each value of another, exactly and over all rows, largest first. ' +
    'Reads thousands marks, decimal commas and currency signs. `rows` and `warnings` account for what was not summed.',
  input: z.strictObject({
    file_path: z.string(),
    group_by: columnName,
    value_column: columnName,
    max_groups: z.int().min(1).max(MAX_GROUPS_SHOWN).default(20),
    ...readArguments,
  }),
  annotations: READ_ONLY,
  deadlineSeconds: DEADLINE_SECONDS,

  async run(args, context) {
    const { engine, signal, progress } = context;
    const request = {
      path: (await existingPath(context, args.file_path)).relative,
      options: readOptions(args),
      groupBy: args.group_by,
      valueColumn: args.value_column,
      maxGroups: args.max_groups,
    };
    return engine.call('csvGroupSum', request, { signal, onProgress: progress });
  },

  render({ groups, totalGroups, rows, warnings: all, cached }, { group_by, value_column }) {
    const sumField = `${value_column}_sum`;
    const keyField = [sumField, `${sumField}_exact`].includes(group_by) ? `${group_by}_key` : group_by;
    const warnings = fitWarnings(all);
    const entries = groups.map(({ key, sum, exact }) => ({
      [keyField]: key,
      [sumField]: sum,
      ...(exact && { [`${sumField}_exact`]: exact }),
    }));
    const result = takeWithin(entries, REPLY_CHARS - FRAME_CHARS - JSON.stringify(warnings).length);
    if (result.length < totalGroups) {
      const remedy = result.length < groups.length ? 'The reply is full; use' : 'Raise `max_groups`, or use';
      warnings.unshift(
        `Only the largest ${result.length} of ${totalGroups} groups are shown. ${remedy} csv_query.`,
      );
    }
    const lines = [
      `${keyField}\t${sumField}`,
      ...groups
        .slice(0, result.length)
        .map(({ key, sum, exact }) => `${/\p{Cc}/u.test(key) ? JSON.stringify(key) : key}\t${exact ?? sum}`),
      `Groups: ${totalGroups}. Rows: ${rows.used} used, ${rows.empty} empty, ${rows.unparsed} unparsed.${cached ? ' Cached.' : ''}`,
      ...warningLines(warnings),
    ];
    return listReply({ result, total_groups: totalGroups, rows, warnings, cached }, lines.join('\n'));
  },
});
