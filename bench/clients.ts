// `npm run bench:clients [-- FOLDER]`: many clients on one daemon, the time to a first answer, and fairness.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SSEClientTransport } from '@modelcontextprotocol/client';
import type { LineResult, SearchReply } from '../src/search/api.js';
import { EVERY_FILE, rareWords, type RareWord } from './clients/words.js';
import { BenchClient, BenchDowser, MAIN } from './support/dowser.js';
import { describeMachine, figure, markdownTable, median, percentile } from './support/figures.js';
import { kernelSources } from './support/kernel.js';
import { timeProcess, timed } from './support/timing.js';

const CLIENTS = 100;
const SEARCHES = 100;
const RUNS = 7;
/** Memory is read at rest, before the load and after it. */
const SETTLE_SECONDS = 13;

type Row = [measure: string, value: string | number];

/** Gives the time of one search, and throws unless it has ripgrep's lines. */
async function checkedSearch(client: BenchClient, { word, places }: RareWord): Promise<number> {
  const args = { keyword: word, case_sensitive: true };
  const { ms, value } = await timed(() => client.call<SearchReply>('search_text', args));
  assert.deepEqual(
    (value.result as LineResult[]).map(({ path, line }) => `${path}:${line}`).sort(),
    places,
    word,
  );
  return ms;
}

async function residentMb(pid: number): Promise<number> {
  return Number((await timeProcess('ps', ['-o', 'rss=', '-p', String(pid)])).stdout) / 1024;
}

async function crowd(dowser: BenchDowser, daemonPid: number, words: RareWord[]): Promise<Row[]> {
  const front = spawn(process.execPath, [MAIN, '--transport', 'sse', '--port', '0'], { env: dowser.env });
  try {
    const [greeting] = (await once(front.stderr, 'data')) as [Buffer];
    const url = new URL(/http:\S+/.exec(greeting.toString())?.[0] ?? assert.fail(greeting.toString()));
    const connect = (): Promise<BenchClient> => BenchClient.connect(new SSEClientTransport(url));
    const memory = (): Promise<number[]> => Promise.all([residentMb(front.pid ?? 0), residentMb(daemonPid)]);
    const total = ([first, second]: number[]): number => first + second;

    const first = await connect();
    await checkedSearch(first, words[0]);
    await first.close();
    await sleep(SETTLE_SECONDS * 1000);
    const before = await memory();

    const clients = await Promise.all(Array.from({ length: CLIENTS }, connect));
    const times: number[] = [];
    const work = async (client: BenchClient, index: number): Promise<void> => {
      for (let turn = 0; turn < SEARCHES; turn++) {
        times.push(await checkedSearch(client, words[(index * 37 + turn) % words.length]));
      }
    };
    const { ms } = await timed(() => Promise.all(clients.map(work)));
    const loaded = await memory();
    await Promise.all(clients.map((client) => client.close()));
    await sleep(SETTLE_SECONDS * 1000);
    const after = await memory();

    const course = (at: number): string => [before, loaded, after].map((mb) => figure(mb[at])).join(', ');
    return [
      [`Right answers, ${CLIENTS} SSE clients`, times.length],
      ['Calls a second', (times.length / ms) * 1000],
      ['p50, ms', percentile(times, 0.5)],
      ['p99, ms', percentile(times, 0.99)],
      [`HTTP front before, loaded and ${SETTLE_SECONDS} s later, MB`, course(0)],
      ['Daemon likewise, MB', course(1)],
      ['Growth of the two, %', (total(after) / total(before) - 1) * 100],
    ];
  } finally {
    if (front.kill()) await once(front, 'exit');
  }
}

async function firstAnswers(dowser: BenchDowser, words: RareWord[]): Promise<Row[]> {
  const [stdio, cli, rg]: number[][] = [[], [], []];
  for (const rare of words.slice(0, RUNS)) {
    const { ms, value: client } = await timed(() => dowser.connect());
    stdio.push(ms + (await checkedSearch(client, rare)));
    await client.close();

    const ours = await dowser.cli(['search', rare.word]);
    const theirs = await timeProcess('rg', [...EVERY_FILE, '-inF', rare.word, '.'], { cwd: dowser.folder });
    assert.equal(ours.stdout.split('\n').length, theirs.stdout.split('\n').length, rare.word);
    cli.push(ours.ms);
    rg.push(theirs.ms);
  }
  return [
    ['A new stdio client to its first answer, ms', median(stdio)],
    ['`dowser search` for a rare word, ms', median(cli)],
    ['ripgrep for the same, ms', median(rg)],
    ['Their ratio', median(cli) / median(rg)],
  ];
}

async function fairness(dowser: BenchDowser, light: BenchClient, words: RareWord[]): Promise<Row[]> {
  const heavy = await dowser.connect();
  const count = (keyword: string): Promise<unknown> =>
    heavy.call('search_text', { keyword, mode: 'regex', output: 'count' });
  const loads: Record<string, () => Promise<unknown>> = {
    'a full scan': () => count(String.raw`\w{5}\s+\w{5}\s+\w{5}`),
    'four runaway regexes': () =>
      Promise.allSettled([1, 2, 3, 4].map(() => count(String.raw`(\w+\s*)+\1!$`))),
    'a full reindex': () => heavy.call('reindex', { full: true }),
  };
  const rows: Row[] = [];
  for (const [name, load] of Object.entries(loads)) {
    const ended = load().then(() => true);
    const times: number[] = [];
    while (!(await Promise.race([ended, sleep(50)]))) {
      times.push(await checkedSearch(light, words[times.length % words.length]));
    }
    rows.push([`Slowest of ${times.length} searches beside ${name}, ms`, Math.max(0, ...times)]);
  }
  return rows;
}

const dowser = new BenchDowser(process.argv[2] ?? (await kernelSources()));
try {
  const client = await dowser.connect();
  const words = await rareWords(dowser.folder, 1000);
  const { daemon, file_count } = await client.ready();
  console.log(`${figure(file_count)} files, ${words.length} rare words; ${describeMachine()}\n`);
  const rows = [
    ...(await firstAnswers(dowser, words)),
    ...(await crowd(dowser, daemon.pid, words)),
    ...(await fairness(dowser, client, words)),
  ];
  console.log(markdownTable(['Measure', 'Result'], rows));
} finally {
  await dowser.stop();
}
