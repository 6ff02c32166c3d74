// How often the wanted line or file comes first, beside ripgrep in path order.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { byPath } from '../../src/base/sorted-paths.js';
import type { LineResult, ListReply, SearchReply } from '../../src/search/api.js';
import { Dice, mangledNames, wordsOf } from './queries.js';
import { COMPILER, CTAGS, type Truth } from './truth.js';
import { BenchDowser, WORK, type BenchClient } from '../support/dowser.js';
import { describeMachine, figure, markdownTable, median, percentile } from '../support/figures.js';
import { kernelSources } from '../support/kernel.js';
import { medianOf, timed, timeProcess } from '../support/timing.js';

/** Names are drawn from the functions of this many files, themselves drawn at random. */
const SAMPLED_FILES = 2000;
const RG = ['--no-ignore', '--hidden', '--ignore-case', '--path-separator=/'];

interface Options {
  kernel?: string;
  package: string;
  only?: string;
  seed: string;
  samples: string;
  misses?: boolean;
  ripgrep: boolean;
}

interface Hit {
  path: string;
  line: number;
  text: string;
}

/** One question, and how to tell a right answer. */
interface Trial {
  label: string;
  ask: (client: BenchClient) => Promise<Hit[]>;
  ripgrep: () => Promise<Hit[]> | Hit[];
  right: (hit: Hit) => boolean;
}

interface Task {
  title: string;
  top: number;
  trials: Trial[];
}

async function packageSources(spec: string): Promise<string> {
  const folder = join(WORK, spec.replace(/\W/g, '-'));
  const sources = join(folder, 'package', 'src');
  if (existsSync(sources)) return sources;
  mkdirSync(folder, { recursive: true });
  const { stdout } = await timeProcess('npm', ['pack', '--silent', spec], { cwd: folder, okCodes: [0] });
  await timeProcess('tar', ['xzf', stdout.trim()], { cwd: folder, okCodes: [0] });
  return sources;
}

/** ripgrep's first lines in path order. Sorting its output is far quicker than its own `--sort`. */
async function ripgrepFirst(root: string, pattern: string): Promise<Hit[]> {
  const args = [...RG, '--line-number', '--null', '--max-count=5', '-e', pattern];
  const { stdout } = await timeProcess('rg', args, { cwd: root });
  return [...stdout.matchAll(/^(.*?)\0(\d+):(.*)/gm)]
    .map(([, path, line, text]) => ({ path, line: Number(line), text }))
    .sort(byPath);
}

function searching(args: object): Trial['ask'] {
  return async (client) => {
    const { result } = await client.call<SearchReply>('search_text', args);
    return (result as LineResult[]).map(({ path, line, preview }) => ({ path, line, text: preview }));
  };
}

async function tasksFor(root: string, truth: Truth, { seed, samples }: Options): Promise<Task[]> {
  const dice = new Dice(seed);
  const listed = await timeProcess('rg', [...RG, '--files'], { cwd: root });
  const paths = listed.stdout.trimEnd().split('\n').sort();
  const sources = dice.sample(
    paths.filter((path) => truth.reads.test(path)),
    SAMPLED_FILES,
  );
  const all = [...new Set(truth.functionsIn(root, sources).map(({ name }) => name))].filter((name) =>
    /^\w+$/.test(name),
  );

  const names = dice.sample(all, Number(samples));
  const defines = ({ path, line }: Hit, name: string): boolean =>
    truth.reads.test(path) &&
    truth.functionsIn(root, [path]).some((tag) => tag.name === name && tag.line === line);

  const phrases = dice
    .sample(
      all.filter((name) => wordsOf(name).length > 1),
      Number(samples),
    )
    .map((name) => ({ name, words: dice.shuffle(wordsOf(name)) }));

  const asHit = (path: string): Hit => ({ path, line: 0, text: '' });
  return [
    {
      title: "A function's name: its definition",
      top: 1,
      trials: names.map((name) => ({
        label: name,
        ask: searching({ keyword: name }),
        ripgrep: () => ripgrepFirst(root, name),
        right: (hit) => defines(hit, name),
      })),
    },
    {
      title: 'Its words, shuffled: a line with the name',
      top: 5,
      trials: phrases.map(({ name, words }) => ({
        label: `${words.join(' ')} (${name})`,
        ask: searching({ keyword: words.join(' '), mode: 'ranked' }),
        ripgrep: () => ripgrepFirst(root, words.join('.*')),
        right: ({ text }) => new RegExp(`\\b${name}\\b`).test(text),
      })),
    },
    {
      title: 'A mangled file name: the file',
      top: 3,
      trials: mangledNames(paths, Number(samples), dice).map(({ path, kind, query }) => ({
        label: `${query} (${kind}, ${path})`,
        ask: async (client) =>
          (await client.call<ListReply>('list_files', { query })).result.map(({ path }) => asHit(path)),
        ripgrep: () =>
          paths
            .filter((other) =>
              query
                .toLowerCase()
                .split(' ')
                .every((word) => other.toLowerCase().includes(word)),
            )
            .map(asHit),
        right: (hit) => hit.path === path,
      })),
    },
  ];
}

async function measure(title: string, root: string, truth: Truth, options: Options): Promise<void> {
  const tasks = await tasksFor(root, truth, options);
  const scan = await medianOf(5, () =>
    timeProcess('rg', [...RG, '--count', '-F', 'an_absent_name'], { cwd: root }),
  );
  const dowser = new BenchDowser(root);
  try {
    const client = await dowser.connect();
    await client.ready();
    const rows = [];
    for (const { title, top, trials } of tasks) {
      const answers = [];
      for (const trial of trials) answers.push({ trial, ...(await timed(() => trial.ask(client))) });
      const missed = answers.filter(({ trial, value }) => !value.slice(0, top).some(trial.right));
      for (const { trial, value } of options.misses ? missed : [])
        console.error(trial.label, '=>', JSON.stringify(value[0]));
      let ripgrep = 0;
      for (const trial of options.ripgrep ? trials : []) {
        if ((await trial.ripgrep()).slice(0, top).some(trial.right)) ripgrep++;
      }
      const percent = (count: number): number => (100 * count) / trials.length;
      const times = answers.map(({ ms }) => ms);
      rows.push([
        `${title} in the top ${top}`,
        trials.length,
        percent(trials.length - missed.length),
        options.ripgrep ? percent(ripgrep) : '',
        median(times),
        percentile(times, 0.95),
        median(times) / scan.ms,
      ]);
    }
    const { index, daemon } = await client.ready();
    console.log(`\n## ${title}\n\nTruth: ${truth.by}. A ripgrep scan takes ${figure(scan.ms)} ms.`);
    console.log(
      `The line index holds ${figure(index.ranked_lines)} lines; the daemon takes ${figure(daemon.rss_bytes / 2 ** 20)} MB.\n`,
    );
    console.log(
      markdownTable(['Task', 'Samples', 'Dowser %', 'ripgrep %', 'Median ms', '95% ms', 'Of a scan'], rows),
    );
  } finally {
    await dowser.stop();
  }
}

const options = new Command('bench:ranking')
  .option('--kernel <folder>', "an unpacked Linux source tree; Debian's unless given")
  .option('--package <spec>', 'an npm package that ships its src folder', 'effect@3.22.6')
  .option('--only <corpus>', 'kernel or package')
  .option('--seed <text>', 'chooses the samples', 'report')
  .option('--samples <count>', 'for each task', '200')
  .option('--no-ripgrep', "leave out ripgrep's answers, which take a scan each")
  .option('--misses', 'list the questions that Dowser got wrong')
  .parse()
  .opts<Options>();

console.log(`${describeMachine()}. Seed "${options.seed}".`);
console.log(
  'ripgrep is given shuffled words joined by `.*`, and its file list is filtered by each word of a name.',
);
if (options.only !== 'package')
  await measure('The Linux kernel', options.kernel ?? (await kernelSources()), CTAGS, options);
if (options.only !== 'kernel')
  await measure(options.package, await packageSources(options.package), COMPILER, options);
