// The `find_symbol` tool.
import { z } from 'zod';
import { SYMBOL_KINDS } from '../../index/symbols/symbol.js';
import { cursor, maxResults } from '../search/arguments.js';
import { defineTool, READ_ONLY } from '../tool.js';
import { symbolLines, tally } from './render.js';
import { codeReply, limitsOf } from './reply.js';

export const findSymbol = defineTool({
  name: 'find_symbol',
  description: 'Finds where a function, method, type or constant is defined, the likeliest first.',
  input: z.strictObject({
    name: z.string().describe('Exact, bare or qualified: save, Model.save.'),
    kind: z.enum(SYMBOL_KINDS).optional(),
    source: z.boolean().default(false).describe('Also give its code.'),
    subdir: z.string().default('.'),
    glob: z.string().optional(),
    max_results: maxResults(10),
    cursor,
  }),
  annotations: READ_ONLY,
  deadlineSeconds: 300,
  run: (args, { engine, settings, signal }) =>
    engine.call('findSymbol', { ...args, ...limitsOf(settings) }, { signal }),
  render(reply, _, spelling) {
    const result = reply.result.map((symbol) => ({ ...symbol, score: undefined }));
    return codeReply({ ...reply, result }, [...symbolLines(result), tally(reply, 'symbol')], spelling);
  },
});
