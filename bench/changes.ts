// A rename over many files, and `changed` beside `git status`, on a copy of the kernel that is a git repository.
// Usage: npm run bench:changes [-- NAME]
import { cpSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { BenchDowser, WORK, type BenchClient } from './support/dowser.js';
import { describeMachine, markdownTable, median } from './support/figures.js';
import { kernelSources } from './support/kernel.js';
import { timed, timeProcess, type Finished } from './support/timing.js';

const NAME = process.argv[2] ?? 'datagram_poll';
const ROUNDS = 9;
const FOLDER = join(WORK, 'kernel-git');
const GIT_SETTINGS = ['core.compression=0', 'gc.auto=0', 'user.name=bench', 'user.email=bench@example.com'];

function git(cwd: string, ...args: string[]): Promise<Finished> {
  const settings = GIT_SETTINGS.flatMap((setting) => ['-c', setting]);
  return timeProcess('git', [...settings, ...args], { cwd, okCodes: [0] });
}

async function makeRepository(): Promise<void> {
  const unfinished = `${FOLDER}.tmp`;
  cpSync(await kernelSources(), unfinished, { recursive: true, verbatimSymlinks: true });
  await git(unfinished, 'init', '--quiet');
  await git(unfinished, 'add', '--force', '.');
  await git(unfinished, 'commit', '--quiet', '--message', 'Start');
  renameSync(unfinished, FOLDER);
}

/** A dry run, and then the change. */
async function rename({ client }: BenchClient): Promise<string> {
  const edit = { action: 'replace', path: '.', old_text: NAME, new_text: `${NAME}_v2`, whole_word: true };
  const rows = [];
  for (const args of [{ ...edit, dry_run: true }, edit]) {
    const { ms, value } = await timed(() => client.callTool({ name: 'file_operation', arguments: args }));
    const text = value.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    if (value.isError) throw new Error(text);
    const data = value.structuredContent as { files: number; replacements: number };
    const sizes = [JSON.stringify(args), text, JSON.stringify(data)].map(({ length }) => length);
    rows.push(['dry_run' in args ? 'Dry run' : 'Change', data.files, data.replacements, ...sizes, ms]);
  }
  return markdownTable(
    ['Call', 'Files', 'Replacements', 'Request', 'Reply as text', 'Reply as JSON', 'ms'],
    rows,
  );
}

/** The contenders take turns, so that each meets the same noise. */
async function changed(client: BenchClient): Promise<string> {
  const total = async (tool: string, args: object): Promise<number> =>
    (await client.call<{ total: number }>(tool, { ...args, changed: 'HEAD' })).total;
  const contenders = Object.entries({
    'git status': async () => (await git(FOLDER, 'status', '--porcelain')).stdout.split('\n').length - 1,
    list_files: () => total('list_files', {}),
    search_text: () => total('search_text', { keyword: `${NAME}_v2`, output: 'count' }),
  }).map(([name, run]) => ({ name, run, times: [] as number[], found: 0 }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const contender of contenders) {
      const { ms, value } = await timed(contender.run);
      contender.times.push(ms);
      contender.found = value;
    }
  }
  const peer = median(contenders[0].times);
  const rows = contenders.map(({ name, found, times }) => [name, found, median(times), median(times) / peer]);
  return markdownTable(['Changed since HEAD', 'Found', 'ms', 'Times git status'], rows);
}

if (!existsSync(FOLDER)) await makeRepository();
const dowser = new BenchDowser(FOLDER);
try {
  const client = await dowser.connect(['--allow-write']);
  await client.call('reindex');
  console.log([describeMachine(), await rename(client), await changed(client)].join('\n\n'));
} finally {
  await dowser.stop();
  await git(FOLDER, 'reset', '--quiet', '--hard');
}
