// The characters that a model reads to "show this function and who calls it".
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CodeSymbol, FoundSymbol, Reference } from '../../src/code/api.js';
import type { BenchClient } from '../support/dowser.js';
import { timeProcess } from '../support/timing.js';
import { allPages, groupBy } from './accuracy.js';
import type { Tag } from './ctags.js';
import { sample } from './packages.js';

const FUNCTIONS = 25;
const READ_LINES = 60;

/** The fewest numbered 60-line reads that take in these lines. Their reader is told exactly where to look. */
function readCharacters(path: string, wanted: number[]): number {
  const lines = readFileSync(path, 'utf8')
    .split('\n')
    .map((text, at) => `${at + 1}\t${text}\n`);
  let [characters, covered] = [0, 0];
  for (const line of wanted.sort((a, b) => a - b)) {
    if (line <= covered) continue;
    covered = line + READ_LINES - 1;
    characters += lines.slice(line - 1, covered).join('').length;
  }
  return characters;
}

/** Over functions that are defined once and have 1 to 30 calls. `names` are those that were asked for. */
export async function countCharacters(
  client: BenchClient,
  folder: string,
  tags: Tag[],
): Promise<{ names: string[]; dowser: number; ripgrep: number }> {
  const text = async (name: string, args: object): Promise<number> => {
    const { content } = await client.client.callTool({ name, arguments: { ...args } });
    return content.reduce((sum, part) => sum + (part.type === 'text' ? part.text.length : 0), 0);
  };
  const once = [...groupBy(tags, ({ name }) => name).values()].filter(
    (all) => all.length === 1 && /func|method|member/.test(all[0].kind),
  );
  const totals = { names: [] as string[], dowser: 0, ripgrep: 0 };
  for (const [{ name }] of sample(once, 2 * FUNCTIONS)) {
    const calls = await allPages<Reference>(client, 'find_references', { name, role: 'call' });
    const [symbol] = (await client.call<{ result: FoundSymbol[] }>('find_symbol', { name })).result;
    if (!symbol || calls.length === 0 || calls.length > 30 || totals.names.length === FUNCTIONS) continue;
    totals.names.push(name);
    totals.dowser +=
      (await text('find_symbol', { name, source: true })) +
      (await text('find_references', { name, role: 'call' }));

    // ripgrep shows the calls. The function's lines, and the first line of each caller, have to be read.
    const wanted = Array.from({ length: symbol.end_line - symbol.start_line + 1 }, (_, at) => ({
      path: symbol.path,
      line: symbol.start_line + at,
    }));
    for (const [path, inFile] of groupBy(calls, (call) => call.path)) {
      const symbols = await allPages<CodeSymbol>(client, 'outline', { path });
      for (const call of inFile) {
        const caller = symbols.findLast(({ line, end_line }) => line < call.line && call.line <= end_line);
        if (caller) wanted.push({ path, line: caller.line });
      }
    }
    totals.ripgrep += (await timeProcess('rg', ['-nwF', '--', name, '.'], { cwd: folder })).stdout.length;
    for (const [path, lines] of groupBy(wanted, (each) => each.path))
      totals.ripgrep += readCharacters(
        join(folder, path),
        lines.map(({ line }) => line),
      );
  }
  return totals;
}
