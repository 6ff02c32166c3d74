// What the file tools cost: the size of a tree and of a read on a real repository, and a log's summary beside `rg -c`.
//
//   npm run bench:files [-- FOLDER]
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LogSummary } from '../../src/logs/api.js';
import type { WorkspaceInfo } from '../../src/search/api.js';
import { BenchDowser, WORK, type BenchClient } from '../support/dowser.js';
import { describeMachine, markdownTable, median, percentile } from '../support/figures.js';
import { kernelSources } from '../support/kernel.js';
import { medianOf, timed, timeProcess } from '../support/timing.js';
import { makeLog } from './make-log.js';

const READS = 500;
const READ_LINES = 60;
const LOG_MEGABYTES = [100, 1000];

async function measureRepository(folder: string): Promise<string> {
  const dowser = new BenchDowser(folder);
  try {
    const client = await dowser.connect();
    await client.ready({ ranked: false });
    const tree = await medianOf(5, () => client.call<string>('project_tree'));
    const { stdout } = await timeProcess(
      'rg',
      ['--files', '--sort=path', '-g', '*.{c,go,java,js,py,rs,ts}'],
      { cwd: folder },
    );
    const paths = stdout.trimEnd().split('\n');
    const reads = [];
    for (let index = 0; index < paths.length; index += Math.ceil(paths.length / READS)) {
      const lines = readFileSync(join(folder, paths[index]), 'utf8').split('\n').slice(0, -1);
      if (lines.length < READ_LINES) continue;
      const start = (lines.length - READ_LINES) >> 1;
      const range = { file_path: paths[index], start_line: start + 1, line_count: READ_LINES };
      const { ms, value } = await timed(() => client.call<string>('read_file', range));
      reads.push({
        ms,
        reply: value.length,
        own: lines.slice(start, start + READ_LINES).join('\n').length + 1,
      });
    }
    const ratios = reads.map(({ reply, own }) => reply / own);
    return markdownTable(
      ['Measure', 'Value'],
      [
        ['project_tree, characters', tree.value.length],
        ['project_tree, ms', tree.ms],
        [`Reads of a source file's middle ${READ_LINES} lines`, reads.length],
        ["Reply / the lines' own characters, median", median(ratios)],
        ['The same, 95th percentile', percentile(ratios, 0.95)],
        ['The same, worst', Math.max(...ratios)],
        ['Reads over 1.3', ratios.filter((ratio) => ratio > 1.3).length],
        ['One read, median ms', median(reads.map(({ ms }) => ms))],
      ],
    );
  } finally {
    await dowser.stop();
  }
}

/** The daemon's highest resident memory in MB, sampled while `work` runs. */
async function peakMemory(client: BenchClient, work: Promise<unknown>): Promise<number> {
  let peak = 0;
  for (let done = false; !done; done = await Promise.race([work.then(() => true), sleep(50, false)])) {
    peak = Math.max(peak, (await client.call<WorkspaceInfo>('workspace_info')).daemon.rss_bytes);
  }
  return Math.round(peak / 1e6);
}

async function measureLog(megabytes: number): Promise<(string | number)[]> {
  const folder = join(WORK, 'logs');
  const name = `${megabytes}.log`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, '.ignore'), '*.log*\n');
  makeLog(join(folder, name), megabytes * 1e6);
  const dowser = new BenchDowser(folder);
  try {
    const client = await dowser.connect();
    const summarise = (): Promise<LogSummary> => client.call('search_log_error', { log_path: name });
    const peak = await peakMemory(client, summarise());
    const ours = await medianOf(3, summarise);
    const peer = await medianOf(3, () => timeProcess('rg', ['-c', 'ERROR', name], { cwd: folder }));
    const tail = await medianOf(3, () => client.call('read_file', { file_path: name, start_line: -20 }));
    const speed = statSync(join(folder, name)).size / 1000 / ours.ms;
    return [
      megabytes,
      ours.ms,
      speed,
      peak,
      ours.value.total,
      peer.ms,
      Number(peer.value.stdout),
      ours.ms / peer.ms,
      tail.ms,
    ];
  } finally {
    await dowser.stop();
  }
}

console.log(`${describeMachine()}\n`);
console.log(await measureRepository(process.argv[2] ?? (await kernelSources())));
const rows = [];
for (const megabytes of LOG_MEGABYTES) rows.push(await measureLog(megabytes));
const header = [
  'Log MB',
  'Summary ms',
  'MB/s',
  'Peak MB',
  'Errors',
  'rg -c ms',
  'rg lines',
  'Ours / rg',
  'Last 20 lines ms',
];
console.log(`\n${markdownTable(header, rows)}`);
