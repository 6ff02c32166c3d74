// Finding a workspace's daemon, starting it if need be, and stopping it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { DaemonSettings } from '../config/settings.js';
import { daemonFiles, isRunning, readAddress } from './address.js';
import { Link } from './link.js';

/** A daemon's main thread is never busy for this long. */
const GREETING_MS = 10_000;
const ATTACH_MS = 30_000;
/** Enough to save the largest index to a slow disk. */
const STOP_MS = 60_000;
const POLL_MS = 10;

/** Throws when no daemon can be had. */
export async function attach(settings: DaemonSettings): Promise<Link> {
  const file = daemonFiles(settings).address;
  let link = await find(file);
  const deadline = Date.now() + ATTACH_MS;
  for (let starts = 0; !link;) {
    if (starts === 3 || Date.now() > deadline) throw new Error('it does not stay up');
    const { launch, withStartLock } = await import('./launch.js');
    const locked = await withStartLock(settings, async () => {
      link = await find(file);
      if (!link) await launch(settings);
    });
    if (locked) starts++;
    else await sleep(POLL_MS);
    link ??= await find(file);
  }
  return link;
}

async function find(file: string): Promise<Link | undefined> {
  const address = readAddress(file);
  const link = address && (await Link.open(address, GREETING_MS));
  if (link === 'silent')
    throw new Error(`process ${address?.pid} does not answer, and \`dowser stop\` ends it`);
  if (link === 'absent' || !link) return undefined;
  if (!link.full) return link;
  link.close();
  throw new Error(`process ${address.pid} has all the clients that it takes`);
}

/** Resolves to the daemon's process id once it is gone, or to undefined when none was running. */
export async function stopDaemon(settings: DaemonSettings): Promise<number | undefined> {
  const address = readAddress(daemonFiles(settings).address);
  const link = address && (await Link.open(address, GREETING_MS));
  if (!address || !link || link === 'absent') return undefined;
  if (link !== 'silent') link.stop();
  const stuck =
    link === 'silent' || (await Promise.race([link.closed, sleep(STOP_MS, true, { ref: false })]));
  // Its socket is still open, so the process id is still the daemon's.
  if (stuck) process.kill(address.pid, 'SIGKILL');
  // Not for ever: in a container without an init, an ended process keeps its id.
  for (let waited = 0; waited < 2000 && isRunning(address.pid); waited += POLL_MS) await sleep(POLL_MS);
  return address.pid;
}
