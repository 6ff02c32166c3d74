// Dowser beside CodeGraph: who puts Ctags' definition first, how soon after a cold start, and in how many characters.
// Usage: npm run bench:symbols:codegraph -- PATH_OF_CODEGRAPH [LANGUAGE...]
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { BenchClient, BenchDowser, WORK } from '../support/dowser.js';
import { markdownTable } from '../support/figures.js';
import { timed, timeProcess } from '../support/timing.js';
import { dowserFirst, firstShare, type FindFirst } from './accuracy.js';
import { countCharacters } from './characters.js';
import { ctags, type Tag } from './ctags.js';
import { fetchPackage, PACKAGES } from './packages.js';

const [command, ...chosen] = process.argv.slice(2);
const env = {
  PATH: process.env.PATH ?? '',
  HOME: join(WORK, 'codegraph-home'),
  CODEGRAPH_TELEMETRY: '0',
  DO_NOT_TRACK: '1',
  CODEGRAPH_NO_DAEMON: '1',
  CODEGRAPH_MCP_TOOLS: 'search,node',
};
/** CodeGraph gives a definition's first line, which may be that of an annotation above its name. */
const ANNOTATION_LINES = 4;

function codegraphFirst(client: BenchClient, tags: Tag[]): FindFirst {
  return async (name) => {
    const [, path, first] =
      /(\S+):(\d+)$/m.exec(await client.call<string>('codegraph_search', { query: name, limit: 10 })) ?? [];
    return tags.find(
      (tag) =>
        tag.path === path &&
        name.endsWith(tag.name) &&
        tag.line >= +first &&
        tag.line <= +first + ANNOTATION_LINES,
    );
  };
}

async function accuracy(find: FindFirst, tags: Tag[]): Promise<(string | number)[]> {
  const shares = [await firstShare(find, tags, false), await firstShare(find, tags, true)];
  return shares.map(({ found, of }) => (of === 0 ? '' : (100 * found) / of));
}

const rows: (string | number)[][] = [];
for (const language of chosen.length > 0 ? chosen : Object.keys(PACKAGES)) {
  // CodeGraph writes into the folder.
  const cwd = join(WORK, 'codegraph-copy');
  rmSync(cwd, { recursive: true, force: true });
  cpSync(await fetchPackage(PACKAGES[language][1]), cwd, { recursive: true, verbatimSymlinks: true });
  const tags = await ctags(cwd, language);
  const { name } = tags[tags.length >> 1];

  const dowser = new BenchDowser(cwd);
  await dowser.forget();
  const ours = await timed(() =>
    dowser.connect().then((client) => dowserFirst(client)(name).then(() => client)),
  );
  await ours.value.call('reindex');
  const { names, dowser: characters, ripgrep } = await countCharacters(ours.value, cwd, tags);
  rows.push([
    language,
    'Dowser',
    ...(await accuracy(dowserFirst(ours.value), tags)),
    ours.ms,
    characters / ripgrep,
  ]);
  await dowser.forget();

  const theirs = await timed(async () => {
    await timeProcess(command, ['init'], { cwd, env, okCodes: [0] });
    const client = await BenchClient.connect(
      new StdioClientTransport({ command, args: ['serve', '--mcp'], cwd, env }),
    );
    await codegraphFirst(client, tags)(name);
    return client;
  });
  let shown = 0;
  for (const symbol of names)
    shown += (await theirs.value.call<string>('codegraph_node', { symbol, includeCode: true })).length;
  rows.push([
    language,
    'CodeGraph',
    ...(await accuracy(codegraphFirst(theirs.value, tags), tags)),
    theirs.ms,
    shown / ripgrep,
  ]);
  await theirs.value.close();
}
console.log(
  markdownTable(['Language', 'Tool', 'Bare %', 'Qualified %', 'First answer ms', 'Characters'], rows),
);
