// The `outline` tool.
import { z } from 'zod';
import { cursor } from '../search/arguments.js';
import { defineTool, READ_ONLY } from '../tool.js';
import { outlineLines, outlineTally } from './render.js';
import { codeReply, limitsOf } from './reply.js';

export const outline = defineTool({
  name: 'outline',
  description:
    "Lists a file's symbols with their lines, or a folder's most used files with their main symbols.",
  input: z.strictObject({
    path: z.string().default('.'),
    max_depth: z.int().min(1).optional().describe('1 gives only the top level.'),
    cursor,
  }),
  annotations: READ_ONLY,
  deadlineSeconds: 300,
  run: ({ path, ...args }, { engine, settings, signal }) =>
    engine.call('outline', { subdir: path, ...args, ...limitsOf(settings) }, { signal }),
  render: (reply, _, spelling) => codeReply(reply, [...outlineLines(reply), outlineTally(reply)], spelling),
});
