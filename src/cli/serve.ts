// `dowser serve`: runs the MCP server until it is told to stop, then answers the calls in flight.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Serving } from '../mcp/serving.js';
import type { Front } from '../tools/front.js';
import { startFront } from './open.js';
import type { Invocation } from './program.js';
import { write } from './terminal.js';

/** How long calls in flight may take after a signal. Service managers commonly kill at 30 s. */
const GRACE_MS = 15_000;
const PARENT_CHECK_MS = 1000;

export async function serve({ settings }: Invocation): Promise<number> {
  const overStdio = settings.transport === 'stdio';
  const told = new Promise<void>((resolve) => {
    // A second signal of the same kind finds no listener, and ends the process at once.
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => resolve());
    if (overStdio) whenOrphaned(resolve);
  });
  const [front, start] = await Promise.all([startFront(settings, true), loadStdio()]);
  try {
    const serving = await start(front);
    await Promise.race([serving.ended, told]);
    await Promise.race([serving.close(), told.then(() => sleep(GRACE_MS))]);
    return 0;
  } finally {
    await front.close();
  }
}

type Start = (front: Front) => Serving | Promise<Serving>;

async function loadStdio(): Promise<Start> {
  const { serveOverStdio } = await import('../mcp/stdio.js');
  return (front) => serveOverStdio(front, process.stdin, write);
}

/** Stdin stays open after the client's death when another of its children has inherited the pipe. */
function whenOrphaned(act: () => void): void {
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && act(), PARENT_CHECK_MS).unref();
}
