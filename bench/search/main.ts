// Search speed through a real MCP client and the shared daemon, beside ripgrep, tgrep and fff in one run.
import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { BenchDowser } from '../support/dowser.js';
import { describeMachine, figure, geometricMean, markdownTable, median } from '../support/figures.js';
import { kernelSources } from '../support/kernel.js';
import { drawChart } from './chart.js';
import { buildMs, editRatio, restartMs } from './lifecycle.js';
import { count, firstPage, inRounds, inTurns, listed, PAGE, stillUnequal, TURNS } from './measure.js';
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

/** How many times faster Dowser is, over the main queries and over the further ones. */
function speedUp(peer: Timing[] | undefined, own: Timing[]): string {
  const ratio = (set: Query[]): string => figure(geometricMean(of(peer!, set)) / geometricMean(of(own, set)));
  return peer ? `${ratio(QUERY_SETS.main)} (further queries: ${ratio(QUERY_SETS.more)})` : 'not run';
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
  // Both tools start with the files in the page cache.
  await new Ripgrep(dowser.folder).count(queries[0]);
  const build = await buildMs(dowser);
  const client = await dowser.connect();
  const info = await client.ready();
  const ripgrep = new Ripgrep(dowser.folder, info.ignored_dirs.length > 0 || undefined);

  const counting = (set: Query[], rounds: number): Promise<Timing[][]> =>
    inTurns(
      set,
      rounds,
      (query) => count(client, query),
      (query) => ripgrep.count(query),
    );
  const [usual, scans] = [await counting(paged, 5), await counting(queries.slice(paged.length), 1)];
  const [counts, rgCounts] = [0, 1].map((side) => [...usual[side], ...scans[side]]);
  const [pages, rgPages] = await inTurns(
    paged,
    11,
    (query) => firstPage(client, query),
    (query) => ripgrep.firstLines(query, PAGE),
  );
  const [lists, rgLists] = await inTurns(
    GLOBS,
    5,
    (glob) => listed(client, glob),
    (glob) => ripgrep.files(glob),
  );
  const edit = await editRatio(client, dowser.folder, QUERY_SETS.main);
  const differing = queries.filter((_, index) => counts[index].count !== rgCounts[index].count);
  const unequal = await stillUnequal(dowser, differing, (query) => rgCounts[queries.indexOf(query)].count);
  const restart = await restartMs(dowser, queries[0], rgCounts[0].count);
  await dowser.stop();
  const tgrep = await withPeer(() => startTgrep(dowser.folder));
  const fff = await withPeer(() => startFff(dowser.folder, PAGE));

  const scan = median(of(rgCounts, QUERY_SETS.main));
  const shares = (set: Query[]): number[] =>
    of(counts, set).map((ms, index) => ms / of(rgCounts, set)[index]);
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
    ["The worst query: share of ripgrep's time", figure(Math.max(...shares([...paged, ...QUERY_SETS.hard])))],
    ["Character classes alone: share of ripgrep's time", figure(Math.max(...shares(QUERY_SETS.classes)))],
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
