// The `find_references` tool.
import { z } from 'zod';
import { ROLES } from '../../index/symbols/symbol.js';
import { changed, cursor, maxResults } from '../search/arguments.js';
import { defineTool, READ_ONLY } from '../tool.js';
import { referenceLines, tally } from './render.js';
import { codeReply, limitsOf } from './reply.js';

export const findReferences = defineTool({
  name: 'find_references',
  description:
    'Finds who calls or uses a name, each with its enclosing function, never in comments or strings. ' +
    'It goes by name, not by type.',
  input: z.strictObject({
    name: z.string().describe('Model.save puts the files that know Model first.'),
    role: z.enum(ROLES).optional(),
    subdir: z.string().default('.'),
    glob: z.string().optional(),
    changed,
    max_results: maxResults(30),
    cursor,
  }),
  annotations: READ_ONLY,
  deadlineSeconds: 300,
  run: (args, { engine, settings, signal }) =>
    engine.call('findReferences', { ...args, ...limitsOf(settings) }, { signal }),
  render: (reply, _, spelling) =>
    codeReply(reply, [...referenceLines(reply.result), tally(reply, 'use')], spelling),
});
