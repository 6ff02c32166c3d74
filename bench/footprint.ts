// What a daemon holds once it is idle, and what it writes for one edit. Linux only; it needs no quiet machine.
//
//   npm run bench:footprint [-- small | kernel | ten]
import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { copies } from './scale/corpora.js';
import { count, firstPage } from './search/measure.js';
import { QUERY_SETS } from './search/queries.js';
import { BenchDowser, WORK, type BenchClient } from './support/dowser.js';
import { describeMachine, markdownTable } from './support/figures.js';
import { kernelSources } from './support/kernel.js';
import { cpuMs, memoryMb } from './support/process-stats.js';
import type { WorkspaceInfo } from '../src/search/api.js';

const IDLE_MS = 30_000;
const SMALL_FILES = 500;

/** By the whole process, sockets included. */
function bytesWritten(pid: number): number {
  return Number(/wchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))![1]);
}

/** The edited file is the benchmark's own, and of a source file's usual size. */
async function bytesForEdit(client: BenchClient, folder: string, pid: number): Promise<number> {
  const file = join(folder, 'dowser-bench-edit.c');
  const saved = async (): Promise<void> => {
    do await sleep(3000);
    while ((await client.call<WorkspaceInfo>('workspace_info')).index.files_pending > 0);
  };
  writeFileSync(
    file,
    Array.from({ length: 500 }, (_, line) => `static int filler_${line * 7919} = 0;\n`).join(''),
    { flag: 'wx' },
  );
  try {
    await saved();
    const before = bytesWritten(pid);
    appendFileSync(file, 'int edited;\n');
    await saved();
    return bytesWritten(pid) - before;
  } finally {
    rmSync(file);
  }
}

async function footprint(name: string, folder: string): Promise<(string | number)[]> {
  const dowser = new BenchDowser(folder, { DOWSER_SEARCH_TIMEOUT: '300' });
  try {
    await dowser.forget();
    const client = await dowser.connect();
    await client.call('reindex');
    for (const query of [...QUERY_SETS.main, ...QUERY_SETS.more])
      for (const ask of [count, firstPage]) await ask(client, query);
    const { file_count, index, daemon } = await client.ready();
    await sleep(IDLE_MS);
    const [{ resident, peak }, cpu] = [memoryMb(daemon.pid), cpuMs(daemon.pid)];
    await sleep(IDLE_MS / 3);
    const idlePercent = (100 * (cpuMs(daemon.pid) - cpu)) / (IDLE_MS / 3);
    const written = await bytesForEdit(client, folder, daemon.pid);
    return [name, file_count, index.bytes / 1e6, resident, peak, idlePercent, written / 1e3];
  } finally {
    await dowser.forget();
  }
}

function smallWorkspace(kernel: string): string {
  const [source, folder] = [join(kernel, 'net'), mkdtempSync(join(WORK, 'small-'))];
  const paths = readdirSync(source, { recursive: true, encoding: 'utf8' }).sort();
  for (const path of paths.filter((each) => statSync(join(source, each)).isFile()).slice(0, SMALL_FILES))
    cpSync(join(source, path), join(folder, path));
  return folder;
}

const wanted = (part: string): boolean => process.argv.length === 2 || process.argv.includes(part);
const kernel = await kernelSources();
const rows = [];
if (wanted('small')) {
  const small = smallWorkspace(kernel);
  rows.push(await footprint('Part of net/', small).finally(() => rmSync(small, { recursive: true })));
}
if (wanted('kernel')) rows.push(await footprint('The kernel', kernel));
if (wanted('ten')) {
  const ten = await copies(kernel, 10, true);
  rows.push(await footprint('Ten kernels', ten).finally(() => rmSync(ten, { recursive: true })));
}
const header = ['Corpus', 'Files', 'Index MB', 'Idle MB', 'Peak MB', 'Idle CPU %', 'KB written for an edit'];
console.log(`${describeMachine()}.\n\n${markdownTable(header, rows)}`);
