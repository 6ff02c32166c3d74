// The tools that Dowser is timed beside: ripgrep from PATH, and tgrep and fff from their makers' npm packages.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WORK } from '../support/dowser.js';
import { timeProcess, type Finished } from '../support/timing.js';
import type { Query } from './queries.js';

export interface Timing {
  ms: number;
  count: number;
}

const PEERS = join(WORK, 'peers');
const PACKAGES = ['@github/copilot-sdk-linux-x64@1.0.15', '@ff-labs/fff-node@0.11'];
const TGREP = join(PEERS, 'node_modules/@github/copilot-sdk-linux-x64/tgrep/bin/linux-x64/tgrep');

function patternFlags({ keyword, mode }: Query): string[] {
  return ['-i', ...(mode === 'literal' ? ['-F'] : []), '--', keyword, '.'];
}

function linesOf(stdout: string): string[] {
  return stdout.split('\n').filter((line) => line !== '');
}

function sumOfCounts({ ms, stdout }: Finished): Timing {
  return {
    ms,
    count: linesOf(stdout).reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(':') + 1)), 0),
  };
}

export class Ripgrep {
  readonly #flags: string[];

  /** Where Dowser leaves nothing out, neither does ripgrep. Elsewhere it gets Dowser's rules. */
  constructor(
    private readonly cwd: string,
    ignoresSomething = existsSync(join(cwd, '.git')),
  ) {
    const always = ['.git', 'node_modules', '.venv', '__pycache__'].flatMap((name) => ['-g', `!${name}`]);
    this.#flags = ['--no-config', '--hidden', ...(ignoresSomething ? always : ['--no-ignore'])];
  }

  async version(): Promise<string> {
    return (await timeProcess('rg', ['--version'])).stdout.split(/ \(|\n/)[0];
  }

  async count(query: Query): Promise<Timing> {
    return sumOfCounts(
      await timeProcess('rg', [...this.#flags, '-c', ...patternFlags(query)], { cwd: this.cwd }),
    );
  }

  async firstLines(query: Query, maxLines: number): Promise<Timing> {
    const flags = [...this.#flags, '-n', '--line-buffered', ...patternFlags(query)];
    const { ms, stdout } = await timeProcess('rg', flags, { cwd: this.cwd, maxLines });
    return { ms, count: linesOf(stdout).length };
  }

  async files(glob: string): Promise<Timing> {
    const { ms, stdout } = await timeProcess('rg', ['--files', '-g', glob, ...this.#flags], {
      cwd: this.cwd,
    });
    return { ms, count: linesOf(stdout).length };
  }
}

async function installPeers(): Promise<void> {
  if (existsSync(TGREP)) return;
  mkdirSync(PEERS, { recursive: true });
  await timeProcess('npm', ['install', '--prefix', PEERS, '--ignore-scripts', '--no-save', ...PACKAGES], {
    okCodes: [0],
  });
}

export interface Peer {
  run(query: Query): Promise<Timing>;
  close(): void;
}

/** Counts through tgrep's command line, with its server running on a finished index. */
export async function startTgrep(cwd: string): Promise<Peer> {
  await installPeers();
  const index = join(PEERS, 'tgrep-index');
  // A query with --no-ignore would pass the index by.
  const flags = ['--index-path', index, '--hidden'];
  rmSync(index, { recursive: true, force: true });
  await timeProcess(TGREP, ['index', ...flags, '--no-ignore', '.'], { cwd, okCodes: [0] });
  const server = spawn(TGREP, ['serve', '--no-watch', '--index-path', index, '--no-ignore', '.'], {
    cwd,
    stdio: 'ignore',
  });
  const status = async (): Promise<string> =>
    (await timeProcess(TGREP, ['status', '--index-path', index, '.'], { cwd })).stdout;
  while (!/Indexing: +complete/.test(await status())) {
    if (server.exitCode !== null) throw new Error(`tgrep's server ended with ${server.exitCode}.`);
    await sleep(500);
  }
  return {
    run: async (query) =>
      sumOfCounts(await timeProcess(TGREP, [...flags, '-c', ...patternFlags(query)], { cwd })),
    close() {
      server.kill();
      rmSync(index, { recursive: true, force: true });
    },
  };
}

type FffResult<T> = { ok: true; value: T } | { ok: false; error: string };

interface FffFinder {
  waitForIndexReady(timeoutMs: number): Promise<unknown>;
  grep(query: string, options: object): FffResult<{ items: unknown[] }>;
  destroy(): void;
}

function valueOf<T>(result: FffResult<T>): T {
  if (!result.ok) throw new Error(`fff failed: ${result.error}`);
  return result.value;
}

/** Asks fff, in this process, for a first page. It ignores case only in a lower-case query. */
export async function startFff(basePath: string, pageSize: number): Promise<Peer> {
  await installPeers();
  const { FileFinder } = createRequire(join(PEERS, '/'))('@ff-labs/fff-node') as {
    FileFinder: { create(options: object): FffResult<FffFinder> };
  };
  const finder = valueOf(FileFinder.create({ basePath, disableWatch: true }));
  await finder.waitForIndexReady(600_000);
  return {
    run({ keyword, mode }) {
      const started = performance.now();
      const { items } = valueOf(
        finder.grep(keyword.toLowerCase(), { mode: mode === 'regex' ? mode : 'plain', pageSize }),
      );
      return Promise.resolve({ ms: performance.now() - started, count: Math.min(items.length, pageSize) });
    },
    close: () => finder.destroy(),
  };
}
