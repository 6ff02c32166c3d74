// Makes repositories of the kernel's folders and publishes them, once. What each publish cost is kept for later runs.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MAIN, WORK } from '../support/dowser.js';
import { made } from '../support/folders.js';
import { kernelSources } from '../support/kernel.js';
import type { Nodes } from '../support/opensearch.js';
import { timeProcess } from '../support/timing.js';

/** Where the nodes keep their data. Delete it to load anew. */
export const DATA = join(WORK, 'cluster');
const RECORD = join(DATA, 'loads.json');
const FOLDERS =
  `ipc init virt io_uring block samples scripts security crypto mm lib kernel net include fs sound
  Documentation tools arch drivers/media drivers/net drivers/gpu`.split(/\s+/);
/** Parsing these too would treble the time of the load. */
export const WITHOUT_SYMBOLS =
  `drivers-gpu drivers-net arch tools Documentation sound fs include drivers-media`.split(' ');
const PUBLISHERS = 4;
const AT_EXIT = `process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;

export interface Cost {
  ms: number;
  cpuSeconds: number;
  peakMb: number;
}
export type Loads = Record<string, Cost & { nodeCpuSeconds: number }>;

export function corpus(): Promise<string> {
  return made('cluster-repositories', async (folder) => {
    const kernel = await kernelSources();
    for (const each of FOLDERS)
      cpSync(join(kernel, each), join(folder, each.replace('/', '-')), {
        recursive: true,
        verbatimSymlinks: true,
      });
  });
}

export async function publish(folder: string, urls: string[]): Promise<Cost> {
  const preload = `--import=data:text/javascript,${encodeURIComponent(`import { isMainThread } from 'node:worker_threads'; if (isMainThread) ${AT_EXIT}`)}`;
  const args = [preload, MAIN, 'publish', '--workspace', folder, '--cluster', urls.join()];
  if (WITHOUT_SYMBOLS.includes(basename(folder))) args.push('--no-symbols');
  const { ms, stdout } = await timeProcess(process.execPath, args, {
    env: { MCP_ENV_FILE: '' },
    okCodes: [0],
  });
  const usage = JSON.parse(stdout.trimEnd().split('\n').at(-1)!) as NodeJS.ResourceUsage;
  return { ms, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, peakMb: usage.maxRSS / 1000 };
}

/** Threads that have ended count too. Linux tells it in hundredths of a second. */
export function cpuSecondsOf({ nodes }: Pick<Nodes, 'nodes'>): number {
  const ticks = nodes.flatMap(({ pid }) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13),
  );
  return ticks.reduce((sum, each) => sum + Number(each), 0) / 100;
}

export async function load(cluster: Pick<Nodes, 'nodes'>): Promise<Loads> {
  const folder = await corpus();
  const urls = cluster.nodes.map(({ url }) => url);
  const loads = (existsSync(RECORD) ? JSON.parse(readFileSync(RECORD, 'utf8')) : {}) as Loads;
  const waiting = FOLDERS.map((each) => each.replace('/', '-')).filter((name) => !loads[name]);
  let counted = cpuSecondsOf(cluster);
  const publishNext = async (name = waiting.pop()): Promise<void> => {
    if (!name) return;
    const cost = await publish(join(folder, name), urls);
    // With several publishers at once, only the sum of these means anything.
    const before = counted;
    counted = cpuSecondsOf(cluster);
    loads[name] = { ...cost, nodeCpuSeconds: counted - before };
    writeFileSync(RECORD, JSON.stringify(loads));
    console.error(`Published ${name}.`);
  };
  if (waiting.length === FOLDERS.length) await publishNext(waiting.shift());
  // On two nodes a replica would give each the whole index, and no query would need both.
  await fetch(`${urls[0]}/dowser-files-*/_settings`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ auto_expand_replicas: false, number_of_replicas: 0 }),
  });
  await Promise.all(
    Array.from({ length: PUBLISHERS }, async () => {
      while (waiting.length > 0) await publishNext();
    }),
  );
  return loads;
}
