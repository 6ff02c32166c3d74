// The `project_tree` tool.
import { z } from 'zod';
import { defineTool, READ_ONLY, textReply } from '../tool.js';
import { existingFolder } from './existing.js';

export const projectTree = defineTool({
  name: 'project_tree',
  description:
    "Shows a project's layout with file counts, in about 1,500 tokens however large it is. " +
    'Big folders fold into counts; pass one as subdir to open it.',
  annotations: READ_ONLY,
  input: z.strictObject({
    subdir: z.string().default('.').describe('The folder at the top of the tree.'),
    max_depth: z.int().min(1).max(100).default(3).describe('How many levels to show.'),
  }),
  async run({ subdir, max_depth }, context) {
    const { relative } = await existingFolder(context, subdir);
    return context.engine.call('projectTree', { path: relative, max_depth }, { signal: context.signal });
  },
  render: textReply,
});
