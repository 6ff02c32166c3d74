// Looking at a sandbox's daemon from outside.
import { existsSync, readFileSync } from 'node:fs';
import { daemonFiles, readAddress } from '../../src/daemon/address.js';
import { isAlive, type Dowser, type Server } from '../support/server.js';

export const SHARED = { daemon: true };

export const filesOf = ({ sandbox }: Dowser, cacheDir = sandbox.cache) =>
  daemonFiles({ cacheDir, workspace: sandbox.root } as never);

export const addressOf = (dowser: Dowser, cacheDir?: string) =>
  readAddress(filesOf(dowser, cacheDir).address)!;

export const pidOf = async (server: Server): Promise<number> =>
  (await server.data('workspace_info')).daemon.pid;

export const hits = async (server: Server, keyword = 'needle'): Promise<number> =>
  (await server.data('search_text', { keyword })).total;

/** An orphan that has ended keeps its id until init collects it, which a container's may never do. */
export function hasEnded(pid: number) {
  try {
    return !isAlive(pid) || / Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return existsSync('/proc/self');
  }
}
