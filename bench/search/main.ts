// Search speed through a real MCP client and the shared daemon, beside ripgrep, tgrep and fff in one run.
// Each of three rounds builds the index, and asks a new daemon each query once.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import type { WorkspaceInfo } from '../../src/search/api.js';
import { BenchDowser } from '../support/dowser.js';
import { describeMachine, figure, geometricMean, markdownTable, median } from '../support/figures.js';
import { kernelSources } from '../support/kernel.js';
import { drawChart } from './chart.js';
import { buildMs, editRatio, restarted } from './lifecycle.js';
import {
  count,
  firstPage,
  inRounds,
  inTurns,
  listed,
  medians,
  PAGE,
  stillUnequal,
  TURNS,
} from './measure.js';
import { Ripgrep, startFff, startTgrep, type Peer, type Timing } from './peers.js';
import { GLOBS, QUERY_SETS, type Query } from './queries.js';

const program = new Command('npm run bench --')
  .argument('[folder]', "the corpus; Debian's linux-source-6.1 unless given")
  .option('--ripgrep-only', 'leave out tgrep and fff, which are for Linux x64')
  .option('--chart <file>', 'draw the main queries as an SVG')
  .parse();
const options = program.opts<{ ripgrepOnly?: boolean; chart?: string }>();
const folder = program.args[0] ?? (await kernelSources());
const dowser = new BenchDowser(folder);
const queries = Object.values(QUERY_SETS).flat();
const paged = [...QUERY_SETS.main, ...QUERY_SETS.more];

async function withPeer(start: () => Promise<Peer>): Promise<Timing[] | undefined> {
  if (options.ripgrepOnly) return undefined;
  const peer = await start();
  try {
    return await inRounds(paged, TURNS, (query) => peer.run(query));
  } finally {
    peer.close();
  }
}

function of(timings: Timing[], set: Query[]): number[] {
  return set.map((query) => timings[queries.indexOf(query)].ms);
}

/** How many times faster Dowser is. */
function ratio(peer: Timing[], own: Timing[], set: Query[]): string {
  return figure(geometricMean(of(peer, set)) / geometricMean(of(own, set)));
}

function speedUp(peer: Timing[] | undefined, own: Timing[]): string {
  return peer
    ? `${ratio(peer, own, QUERY_SETS.main)} (further queries: ${ratio(peer, own, QUERY_SETS.more)})`
    : 'not run';
}

/** A person or a model is slower than this to ask a first question. */
const PAUSE_MS = 3000;

async function round(ripgrep: Ripgrep): Promise<{ build: number; restart: number; timings: Timing[][] }> {
  const once = (set: Query[], ask: (query: Query) => Promise<Timing>): Promise<Timing[]> =>
    inRounds(set, 1, ask);
  const rgCounts = await once(queries, (query) => ripgrep.count(query));
  const rgPages = await once(paged, (query) => ripgrep.firstLines(query, PAGE));
  const build = await buildMs(dowser, 1);
  const first = await dowser.connect();
  await sleep(PAUSE_MS);
  const counts = await once(queries, (query) => count(first, query));
  const { ms: restart, value: second } = await restarted(dowser);
  await sleep(PAUSE_MS);
  const pages = await once(paged, (query) => firstPage(second, query));
  return { build, restart, timings: [counts, rgCounts, pages, rgPages] };
}

function printTable(title: string, names: string[], columns: Record<string, Timing[] | undefined>): void {
  const present = Object.entries(columns).filter(
    (entry): entry is [string, Timing[]] => entry[1] !== undefined,
  );
  const header = ['Query', ...present.flatMap(([tool]) => [`${tool} ms`, 'found'])];
  const rows = names.map((name, row) => [
    `\`${name}\``,
    ...present.flatMap(([, timings]): (string | number)[] =>
      timings[row] ? [timings[row].ms, timings[row].count] : ['', ''],
    ),
  ]);
  console.log(`\n### ${title}\n\n${markdownTable(header, rows)}`);
}

try {
  const { ignored_dirs } = await (await dowser.connect()).call<WorkspaceInfo>('workspace_info');
  const ripgrep = new Ripgrep(dowser.folder, ignored_dirs.length > 0 || undefined);
  await dowser.stop();
  // Both tools start with the files in the page cache.
  await ripgrep.count(queries[0]);
  const rounds = [];
  while (rounds.length < TURNS) rounds.push(await round(ripgrep));
  const sides = rounds.map(({ timings }) => timings);
  const [counts, rgCounts, pages, rgPages] = sides[0].map((_, side) =>
    medians(sides.map((each) => each[side])),
  );
  const [build, restart] = [
    median(rounds.map((each) => each.build)),
    median(rounds.map((each) => each.restart)),
  ];
  const client = await dowser.connect();
  const info = await client.ready();
  const [lists, rgLists] = await inTurns(
    GLOBS,
    5,
    (glob) => listed(client, glob),
    (glob) => ripgrep.files(glob),
  );
  const edit = await editRatio(client, dowser.folder, QUERY_SETS.main);
  const differing = queries.filter((_, index) => counts[index].count !== rgCounts[index].count);
  const unequal = await stillUnequal(dowser, differing, (query) => rgCounts[queries.indexOf(query)].count);
  await dowser.stop();
  const tgrep = await withPeer(() => startTgrep(dowser.folder));
  const fff = await withPeer(() => startFff(dowser.folder, PAGE));

  const scan = median(of(rgCounts, QUERY_SETS.main));
  const shares = counts.map(({ ms }, index) => ms / rgCounts[index].ms);
  const worst = shares.indexOf(Math.max(...shares));
  const mean = (timings: Timing[]): number => geometricMean(timings.map(({ ms }) => ms));
  console.log(`${describeMachine()}, ${await ripgrep.version()}.`);
  console.log(
    `${figure(info.file_count)} files, ${figure(info.total_bytes / 1e6)} MB. A ripgrep scan: ${figure(scan)} ms.\n`,
  );
  const summary = [
    ["Counting: times ripgrep's speed", speedUp(rgCounts, counts)],
    ["Counting: times tgrep's speed", speedUp(tgrep, counts)],
    [
      "Counts equal to ripgrep's",
      `${queries.length - unequal.length} of ${queries.length} (${differing.length - unequal.length} only with \`--allow-secrets\`)`,
    ],
    ["Counting the broad queries: times ripgrep's speed", ratio(rgCounts, counts, QUERY_SETS.broad)],
    ["Counting the bare queries: times ripgrep's speed", ratio(rgCounts, counts, QUERY_SETS.bare)],
    ["The worst query: times ripgrep's speed", `${figure(1 / shares[worst])} (${queries[worst].keyword})`],
    ["First 20 lines: times ripgrep's speed", speedUp(rgPages, pages)],
    ["First 20 lines: times fff's speed", speedUp(fff, pages)],
    ["`list_files` by glob: times ripgrep's speed", figure(mean(rgLists) / mean(lists))],
    ['A full build', `${figure(build / scan)} scans (${figure(build)} ms)`],
    ['From a stopped daemon to the first answer', `${figure(restart / scan)} scans (${figure(restart)} ms)`],
    ['A search after an edit: times the same without', figure(edit)],
    [
      'Index on disk',
      `${figure((info.index.bytes / info.total_bytes) * 100)}% (${figure(info.index.bytes / 1e6)} MB)`,
    ],
  ];
  console.log(markdownTable(['Measure', 'Result'], summary));
  const keywords = (set: Query[]): string[] => set.map(({ keyword }) => keyword);
  printTable('Counting all matching lines', keywords(queries), { Dowser: counts, ripgrep: rgCounts, tgrep });
  printTable('The first 20 lines', keywords(paged), { Dowser: pages, ripgrep: rgPages, fff });
  printTable('Listing files by glob', GLOBS, { Dowser: lists, ripgrep: rgLists });

  if (options.chart) {
    const main = (timings: Timing[]): number[] => of(timings, QUERY_SETS.main);
    const panels = [
      {
        title: 'Counting all matching lines',
        series: { ripgrep: main(rgCounts), ...(tgrep && { tgrep: main(tgrep) }), Dowser: main(counts) },
      },
      {
        title: 'The first 20 lines',
        series: { ripgrep: main(rgPages), ...(fff && { fff: main(fff) }), Dowser: main(pages) },
      },
    ];
    writeFileSync(options.chart, drawChart(keywords(QUERY_SETS.main), panels));
  }
  if (unequal.length > 0) process.exitCode = 1;
} finally {
  await dowser.stop();
}
