// The caps on memory and time under which limits are tried. Only Linux tells what another process has used.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export const MB = 2 ** 20;

/** Options for a server that may write, and dies if a thread's heap outgrows this. */
export const capped = (env: Record<string, string> = {}, heapMb = 128) => ({
  flags: ['--allow-write'],
  env: { NODE_OPTIONS: `--max-old-space-size=${heapMb}`, ...env },
});

function usedBy(pid: number) {
  if (process.platform !== 'linux') return { seconds: 0, peakMb: 0 };
  const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  const [user, system] = read('stat').split(') ')[1].split(' ').slice(11).map(Number);
  return { seconds: (user + system) / 100, peakMb: Number(/VmHWM:\s+(\d+)/.exec(read('status'))![1]) / 1024 };
}

/** Gives what `action` gives. The time is the processor's, which a busy machine does not stretch. */
export async function underCaps<T>(
  pid: number,
  action: () => Promise<T>,
  { seconds = 5, peakMb = 640 } = {},
) {
  const before = usedBy(pid);
  const result = await action();
  const after = usedBy(pid);
  expect(after.seconds - before.seconds, 'seconds of processor time').toBeLessThan(seconds);
  expect(after.peakMb, 'MB of memory at the peak').toBeLessThan(peakMb);
  return result;
}
