// What several roots cost: a rare word over ten of them, beside the same word over the one that holds it.
//
//   npm run bench:roots [-- FOLDER...]
import { basename, join } from 'node:path';
import type { SearchReply } from '../src/search/api.js';
import { BenchDowser, type BenchClient } from './support/dowser.js';
import { describeMachine, markdownTable, median } from './support/figures.js';
import { kernelSources } from './support/kernel.js';
import { timed, timeProcess } from './support/timing.js';

const KERNEL_PARTS = 'block crypto drivers/nvme fs/ext4 io_uring kernel lib mm net/ipv4 security'.split(' ');
const [WARM_UPS, RUNS] = [30, 31];
const MAX_LINES = 10;

const search = (client: BenchClient, keyword: string): Promise<SearchReply> =>
  client.call('search_text', { keyword });

/** The folder's first long name that few lines have, and none in another root. */
async function rareWord(folder: string, one: BenchClient, all: BenchClient): Promise<string> {
  const flags = ['--sort=path', '-oINw', '-m1', '[a-z]+[_A-Z][a-zA-Z_]{14,}', '.'];
  const { stdout } = await timeProcess('rg', flags, { cwd: folder, maxLines: 200 });
  for (const word of stdout.trim().split('\n')) {
    const [here, anywhere] = [await search(one, word), await search(all, word)];
    if (here.total > 0 && here.total <= MAX_LINES && here.total === anywhere.total) return word;
  }
  throw new Error(`${folder} has no rare word.`);
}

/** In turns, so that both meet the same noise. */
async function compare(word: string, clients: BenchClient[]): Promise<number[]> {
  const times: number[][] = clients.map(() => []);
  for (let run = 0; run < WARM_UPS + RUNS; run++)
    for (const [at, client] of clients.entries())
      times[at].push((await timed(() => search(client, word))).ms);
  return times.map((each) => median(each.slice(WARM_UPS)));
}

const given = process.argv.slice(2);
const kernel = given.length > 0 ? '' : await kernelSources();
const folders = given.length > 0 ? given : KERNEL_PARTS.map((part) => join(kernel, part));
const dowser = new BenchDowser(folders[0]);
const roots = folders.flatMap((folder) => ['--root', folder]);
try {
  const all = await dowser.connect(roots);
  await all.call('reindex');
  const { file_count } = await all.ready();
  const rows: [string, string, number, number, number, number][] = [];
  for (const folder of folders) {
    const one = await dowser.connect(['--workspace', folder]);
    const word = await rareWord(folder, one, all);
    const [alone, together] = await compare(word, [one, all]);
    rows.push([basename(folder), word, (await search(all, word)).total, alone, together, together / alone]);
  }
  console.log(`${describeMachine()}; ${file_count} files\n`);
  console.log(
    markdownTable(['Root', 'Word', 'Lines', 'One root, ms', `${folders.length} roots, ms`, 'Ratio'], rows),
  );
  console.log(`\nMedian ratio: ${median(rows.map((row) => row[5])).toFixed(2)}`);
} finally {
  await dowser.stop();
  await dowser.cli(['stop', ...roots]);
}
