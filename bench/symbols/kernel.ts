// How long `find_symbol` takes on the Linux kernel, in scans: ripgrep's time to count one name there.
// Usage: npm run bench:symbols:kernel [-- FOLDER]
import type { CodeSymbol } from '../../src/code/api.js';
import { BenchDowser } from '../support/dowser.js';
import { describeMachine, markdownTable, median, percentile } from '../support/figures.js';
import { kernelSources } from '../support/kernel.js';
import { medianOf, timed, timeProcess } from '../support/timing.js';
import { ctags } from './ctags.js';
import { sample } from './packages.js';

const NAMES = 60;

const cwd = process.argv[2] ?? (await kernelSources());
const listed = await timeProcess('rg', ['--files', '-g', '*.c'], { cwd });
const tags = await ctags(cwd, 'C', sample(listed.stdout.trim().split('\n').sort(), NAMES));
// The middle function of each file, so that no two names share one.
const functions = [...new Set(tags.map(({ path }) => path))].flatMap((path) => {
  const own = tags.filter((tag) => tag.path === path && tag.kind === 'function');
  return own[own.length >> 1] ?? [];
});

const dowser = new BenchDowser(cwd);
try {
  await dowser.forget();
  const client = await dowser.connect();
  await client.call('reindex');
  const scan = await medianOf(3, () => timeProcess('rg', ['-cF', functions[0].name, '.'], { cwd }));
  const round = async (): Promise<{ times: number[]; found: number }> => {
    const outcome = { times: [] as number[], found: 0 };
    for (const { name, path, line } of functions) {
      const { ms, value } = await timed(() => client.call<{ result: CodeSymbol[] }>('find_symbol', { name }));
      outcome.times.push(ms);
      outcome.found += Number(value.result.some((each) => each.path === path && each.line === line));
    }
    return outcome;
  };
  const [first, again] = [await round(), await round()];
  const rows = Object.entries({ 'Never asked before': first, 'Asked again': again }).map(
    ([label, { times, found }]) => [
      label,
      `${found} of ${times.length}`,
      median(times),
      median(times) / scan.ms,
      percentile(times, 0.9) / scan.ms,
    ],
  );
  console.log(markdownTable(['Name', 'Found', 'Median ms', 'Median scans', '90th percentile'], rows));
  console.log(
    `\nA scan is ${Math.round(scan.ms)} ms. The first call, which starts a parser, took ${Math.round(first.times[0])} ms.`,
  );
  console.log(describeMachine());
} finally {
  await dowser.stop();
}
