// Published repositories on two OpenSearch nodes, beside ripgrep over the same folders. Linux only.
// Usage: npm run bench:cluster [-- counts speed publish size]
//
// The first run publishes a gigabyte, which takes some minutes. BENCH_NODES, a JSON list of {url, pid}, names nodes
// that already run on that data.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SearchReply, WorkspaceInfo } from '../../src/search/api.js';
import { isSecret } from '../../src/workspace/secrets.js';
import { BenchDowser, WORK } from '../support/dowser.js';
import { describeMachine, figure, markdownTable, median, percentile } from '../support/figures.js';
import { installOpenSearch, startNodes, type Nodes } from '../support/opensearch.js';
import { timed, timeProcess } from '../support/timing.js';
import { corpus, cpuSecondsOf, DATA, load, publish } from './load.js';

const QUERIES = [
  { keyword: 'kmalloc_array_node' },
  { keyword: 'EXPORT_SYMBOL_GPL', case_sensitive: true },
  { keyword: 'mutex_lock(&' },
  { keyword: 'unreachable', whole_word: true },
  { keyword: '内存' },
  { keyword: 'Müller' },
  { keyword: 'qz' },
  { keyword: 'static int \\w+_probe\\(', mode: 'regex' },
  { keyword: 'TODO|FIXME', mode: 'regex', case_sensitive: true },
  { keyword: '\\d{4}-\\d{2}-\\d{2}', mode: 'regex' },
  { keyword: 'no_such_name_anywhere' },
];
const [WARM_UP_WORDS, TIMED_WORDS, RIPGREP_RUNS] = [100, 30, 8];
const RARE_LINES = 20;
/** Each pair has about ten times the text in its second. */
const PAIRS = [
  ['io_uring', 'mm'],
  ['crypto', 'net'],
];
const EDITED = ['ipc/msg.c', 'drivers-net/tun.c', 'arch/Kconfig'];
/** For the estimate: a company's repositories, and one node of 8 cores and 64 GB. */
const COMPANY = { repositories: 10_000, mbEach: 20, copies: 2 };
const NODE = { cores: 8, cacheGb: 32 };

const folder = await corpus();
const prefix = join(WORK, 'opensearch');
mkdirSync(DATA, { recursive: true });
const given = JSON.parse(process.env.BENCH_NODES ?? 'null') as Nodes['nodes'] | null;
if (!given) await installOpenSearch(prefix);
const cluster: Nodes = given
  ? { nodes: given, stop: () => Promise.resolve() }
  : await startNodes({ prefix, folder: DATA, count: 2, jvmOptions: ['-Xms2g', '-Xmx2g'] });
const urls = cluster.nodes.map(({ url }) => url);
const loads = await load(cluster);
const dowser = new BenchDowser(folder, { DOWSER_CLUSTER_URL: urls.join(), DOWSER_SEARCH_TIMEOUT: '280' });
let client = await dowser.connect();
const info = await client.call<WorkspaceInfo>('workspace_info');
const gb = info.total_bytes / 1e9;

async function ripgrep(query: (typeof QUERIES)[number]): Promise<{ ms: number; lines: number }> {
  const flags = [
    query.mode ? [] : '-F',
    query.case_sensitive ? '-s' : '-i',
    query.whole_word ? '-w' : [],
  ].flat();
  const args = ['--no-config', '--hidden', '--no-require-git', '-c', '--null', ...flags, '-e', query.keyword];
  const { ms, stdout } = await timeProcess('rg', args, { cwd: folder });
  // Secrets are never published.
  const files = stdout.split('\n').map((row) => row.split('\0'));
  return {
    ms,
    lines: files.reduce((sum, [path, count = 0]) => sum + (isSecret(path) ? 0 : Number(count)), 0),
  };
}

/** The names of static functions, from files spread over all repositories. Most of them are rare. */
async function someNames(): Promise<string[]> {
  const args = ['--no-config', '-oIN', '-m1', '-g*.c', '-r$1', '^static void (\\w{8,})\\('];
  const names = [...new Set((await timeProcess('rg', args, { cwd: folder })).stdout.split('\n'))].sort();
  return names.filter((_, at) => at % 11 === 5).sort((a, b) => (a.slice(-3) < b.slice(-3) ? -1 : 1));
}

async function counts(): Promise<void> {
  const rows = [];
  for (const query of QUERIES) {
    const { ms, value } = await timed(() =>
      client.call<SearchReply>('search_text', { ...query, output: 'count' }),
    );
    const theirs = await ripgrep(query);
    if (value.total !== theirs.lines || !value.total_exact) process.exitCode = 1;
    rows.push([
      query.keyword,
      value.total_exact ? value.total : `${value.total}+`,
      theirs.lines,
      ms,
      theirs.ms,
    ]);
  }
  console.log(markdownTable(['Count', 'Lines', "ripgrep's", 'ms', "ripgrep's"], rows));
}

/** No word is asked twice, so no cache holds its answer. */
async function speed(): Promise<void> {
  const names = await someNames();
  const search = (keyword: string): Promise<SearchReply> => client.call('search_text', { keyword });
  // A new server has fetched no file yet, whatever ran before.
  client = await dowser.connect();
  for (const name of names.splice(0, WARM_UP_WORDS)) await search(name);
  const [ours, theirs]: number[][] = [[], []];
  const rare = new Map<string, number>();
  const [cpuBefore, before] = [cpuSecondsOf(cluster), names.length];
  while (ours.length < TIMED_WORDS) {
    const name = names.pop()!;
    const { ms, value } = await timed(() => search(name));
    if (value.total <= RARE_LINES && value.total_exact && ours.push(ms)) rare.set(name, value.total);
  }
  const cpuMs = (1000 * (cpuSecondsOf(cluster) - cpuBefore)) / (before - names.length);
  for (const [keyword, total] of [...rare].slice(0, RIPGREP_RUNS)) {
    const { ms, lines } = await ripgrep({ keyword });
    if (lines !== total) throw new Error(`${keyword}: ${total} lines, and ${lines} for ripgrep.`);
    theirs.push(ms);
  }
  const row = [median(ours), percentile(ours, 0.9), median(theirs), median(theirs) / median(ours), cpuMs];
  console.log(markdownTable(['A rare word, ms', 'p90', "ripgrep's", 'Ratio', "Nodes' CPU, ms"], [row]));
}

async function publishing(): Promise<void> {
  const rows = [];
  for (const path of EDITED) {
    const [file, name] = [join(folder, path), path.split('/')[0]];
    const original = readFileSync(file);
    await publish(join(folder, name), urls);
    appendFileSync(file, '\n/* One more line. */\n');
    const { ms } = await publish(join(folder, name), urls).finally(() => writeFileSync(file, original));
    await publish(join(folder, name), urls);
    rows.push([name, info.roots!.find((root) => root.name === name)!.file_count!, ms / 1000]);
  }
  console.log(markdownTable(['One changed file in', 'Files', 'Seconds'], rows));
}

async function size(): Promise<void> {
  const listed = JSON.parse((await dowser.cli(['repos', '--json'])).stdout) as {
    result: { name: string; bytes: number }[];
  };
  const mb = (name: string): number => listed.result.find((each) => each.name === name)!.bytes / 1e6;
  const memory = PAIRS.map(([small, large]) => {
    const [less, more] = [loads[small].peakMb, loads[large].peakMb];
    return [`${small}, ${large}`, mb(large) / mb(small), less, more, more / less];
  });
  console.log(markdownTable(['First publish of', 'Times the text', 'Peak MB', 'Peak MB', 'Ratio'], memory));

  await fetch(`${urls[0]}/dowser-files-*/_flush`, { method: 'POST' });
  const stats = (await (await fetch(`${urls[0]}/dowser-files-*/_stats/store`)).json()) as {
    _all: { primaries: { store: { size_in_bytes: number } } };
  };
  const ratio = stats._all.primaries.store.size_in_bytes / info.total_bytes;
  const perGb = (field: 'cpuSeconds' | 'nodeCpuSeconds'): number =>
    Object.values(loads).reduce((sum, each) => sum + each[field], 0) / gb;
  const text = (COMPANY.repositories * COMPANY.mbEach) / 1000;
  const nodes = Math.ceil((text * ratio * COMPANY.copies) / NODE.cacheGb);
  const hours = (text * COMPANY.copies * perGb('nodeCpuSeconds')) / (nodes * NODE.cores) / 3600;
  console.log(
    `\nThe index has ${figure(ratio)} bytes for each of text. A gigabyte took ${figure(perGb('cpuSeconds'))} ` +
      `CPU-seconds of the publishers and ${figure(perGb('nodeCpuSeconds'))} of the nodes.\n` +
      `Estimate: ${COMPANY.repositories} repositories of ${COMPANY.mbEach} MB, in ${COMPANY.copies} copies and all in ` +
      `the page cache, need ${nodes} nodes with ${NODE.cacheGb} GB of it, which load them in ${figure(hours)} hours.`,
  );
}

try {
  console.log(
    `${describeMachine()}. ${info.roots!.length} repositories, ${figure(info.file_count)} files, ${figure(gb)} GB.`,
  );
  const chosen = process.argv.slice(2);
  for (const [name, part] of Object.entries({ counts, speed, publish: publishing, size }))
    if (chosen.length === 0 || chosen.includes(name)) await part().finally(() => console.log());
} finally {
  await dowser.stop();
  await cluster.stop();
}
