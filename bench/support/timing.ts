// Timing calls and peer processes, in milliseconds.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { systemCode } from '../../src/base/errors.js';
import { median } from './figures.js';

export interface Finished {
  ms: number;
  stdout: string;
}

export async function timed<Value>(work: () => Promise<Value>): Promise<{ ms: number; value: Value }> {
  const started = performance.now();
  const value = await work();
  return { ms: performance.now() - started, value };
}

/** The median time of `runs` runs, with the last run's value. */
export async function medianOf<Value>(
  runs: number,
  work: () => Promise<Value>,
): Promise<{ ms: number; value: Value }> {
  const all = [];
  while (all.length < runs) all.push(await timed(work));
  return { ms: median(all.map(({ ms }) => ms)), value: all[runs - 1].value };
}

export interface ProcessOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  /** Ends the process once it has printed this many lines, as `head` would. */
  maxLines?: number;
  /** The exit codes that are no failure: 0, and 1 for "no match", unless given. */
  okCodes?: number[];
}

/** Runs a program from PATH, from its start to its end. */
export async function timeProcess(
  command: string,
  args: string[],
  options: ProcessOptions = {},
): Promise<Finished> {
  const { cwd, env, maxLines, okCodes = [0, 1] } = options;
  const started = performance.now();
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  let stdout = '';
  let lines = 0;
  let stoppedAt: number | undefined;
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    stdout += chunk;
    if (maxLines === undefined || stoppedAt !== undefined) return;
    lines += chunk.split('\n').length - 1;
    if (lines < maxLines) return;
    stoppedAt = performance.now();
    child.kill();
  });
  const closed = once(child, 'close').catch((cause: unknown) => {
    throw systemCode(cause) === 'ENOENT' ? new Error(`${command} is not on PATH.`, { cause }) : cause;
  }) as Promise<[number]>;
  const [[code], stderr] = await Promise.all([closed, text(child.stderr)]);
  const ms = (stoppedAt ?? performance.now()) - started;
  if (stoppedAt !== undefined) return { ms, stdout: `${stdout.split('\n', maxLines).join('\n')}\n` };
  if (!okCodes.includes(code)) throw new Error(`${command} ${args.join(' ')} exited with ${code}: ${stderr}`);
  return { ms, stdout };
}
