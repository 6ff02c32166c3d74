// `dowser grep` beside ripgrep, as whole processes that take turns, with their output read through a pipe.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { BenchDowser, MAIN, WORK } from './support/dowser.js';
import { describeMachine, markdownTable, median } from './support/figures.js';
import { kernelSources } from './support/kernel.js';
import { timeProcess } from './support/timing.js';

const ROUNDS = 7;
/** Three rare words, three common ones, and the list of files. */
const COMMANDS = [
  ['-n', 'tcp_v4_connect'],
  ['-n', 'ext4_fill_super'],
  ['-n', '-i', 'kmem_cache_alloc_node'],
  ['-n', 'mutex_lock'],
  ['-n', 'EXPORT_SYMBOL_GPL'],
  ['-n', 'kmalloc'],
  ['--files'],
];
const TOOLS = [
  ['rg', '--no-config'],
  [process.execPath, createRequire(import.meta.url).resolve('#grep')],
  [process.execPath, MAIN, 'grep'],
];

// The cache is kept between runs, as the time to build it is not measured here.
const dowser = new BenchDowser(process.argv[2] ?? (await kernelSources()), {
  DOWSER_CACHE_DIR: join(WORK, 'cache', 'grep'),
});
const place = { cwd: dowser.folder, env: dowser.env };
const linesOf = (output: string): string[] => output.split('\n').slice(0, -1).sort();

async function row(args: string[]): Promise<(string | number)[]> {
  const times: number[][] = TOOLS.map(() => []);
  const outputs: string[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [tool, [command, ...own]] of TOOLS.entries()) {
      const { ms, stdout } = await timeProcess(command, [...own, ...args], place);
      times[tool].push(ms);
      outputs[tool] = stdout;
    }
  }
  const [expected, ...others] = outputs.map(linesOf);
  if (others.some((lines) => lines.join('\n') !== expected.join('\n')))
    throw new Error(`The outputs of ${args.join(' ')} differ.`);
  const [ripgrep, direct, subcommand] = times.map(median);
  return [
    `\`${args.join(' ')}\``,
    expected.length,
    ripgrep,
    direct,
    ripgrep / direct,
    subcommand,
    ripgrep / subcommand,
  ];
}

try {
  await (await dowser.connect()).ready({ ranked: false });
  const rows = [];
  for (const args of COMMANDS) rows.push(await row(args));
  const idle = [];
  while (idle.length < ROUNDS) idle.push((await timeProcess(process.execPath, ['-e', ''], place)).ms);
  const header = ['Arguments', 'Lines', 'rg ms', 'dowser-rg ms', 'Speed-up', 'dowser grep ms', 'Speed-up'];
  console.log(
    `${describeMachine()}\n\n${markdownTable(header, rows)}\n\nNode alone: ${Math.round(median(idle))} ms`,
  );
} finally {
  await dowser.stop();
}
