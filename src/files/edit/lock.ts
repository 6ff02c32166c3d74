// A lock on a folder, shared by every Dowser process of the machine. The kernel holds it, so it ends with its
// holder, leaves no file, and depends on neither the cache folder nor TMPDIR.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { DowserError, systemCode } from '../../base/errors.js';
import { unlessMissing } from '../../workspace/failures.js';

type Release = () => Promise<void>;

const WAIT_SECONDS = 30;
/** From the BSDs' and macOS's <fcntl.h>: take `flock` while opening. */
const O_EXLOCK = 0x20;
/** Some Node versions pad an abstract socket's name with NULs and some do not; a full one is the same to all. */
const SOCKET_NAME_BYTES = 108;

/** The last in line for each folder, so that one process's changes keep their order. */
const queues = new Map<string, Promise<unknown>>();

/** Runs `work` while holding `folder`, a real path. To nest locks, take a parent before its child. */
export function withLock<T>(
  folder: string,
  signal: AbortSignal | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const turn = (queues.get(folder) ?? Promise.resolve()).then(async () => {
    const release = await acquire(folder, signal);
    try {
      return await work();
    } finally {
      await release();
    }
  });
  const forget = (): void => void (queues.get(folder) === last && queues.delete(folder));
  const last: Promise<void> = turn.then(forget, forget);
  queues.set(folder, last);
  return turn;
}

async function acquire(folder: string, signal: AbortSignal | undefined): Promise<Release> {
  const take = ['linux', 'android', 'win32'].includes(process.platform) ? listenFor : flock;
  for (const deadline = Date.now() + WAIT_SECONDS * 1000; Date.now() < deadline;) {
    signal?.throwIfAborted();
    try {
      return await take(folder);
    } catch (error) {
      if (!['EADDRINUSE', 'EAGAIN'].includes(systemCode(error) ?? '')) throw error;
    }
    await sleep(1 + Math.random() * 8);
  }
  throw new DowserError(
    'timeout',
    `Another Dowser process has been changing files here for ${WAIT_SECONDS} seconds. Nothing was changed; try again.`,
  );
}

/** Only one process can listen on an abstract socket or a named pipe. Nothing is ever said over it. */
async function listenFor(folder: string): Promise<Release> {
  const name = `dowser-edit-${createHash('sha256').update(folder).digest('hex')}`;
  const path =
    process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : `\0${name}`.padEnd(SOCKET_NAME_BYTES, '-');
  const server = createServer((socket) => socket.destroy());
  await once(server.listen({ path, exclusive: true }), 'listening');
  return async () => void (await once(server.close(), 'close'));
}

async function flock(folder: string): Promise<Release> {
  // A folder that does not exist yet holds nothing to protect.
  const handle = await unlessMissing(
    open(folder, constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NONBLOCK | O_EXLOCK),
  );
  return async () => handle?.close();
}
