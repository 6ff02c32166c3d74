// Clears the caches of workspaces that no longer exist. A cache folder is named by a hash, so a label in it
// says whose it is. The data folder may be the same folder, so only files known by name are ever removed.
import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { systemCode } from '../base/errors.js';
import type { Logger } from '../base/log.js';
import type { EngineSettings } from '../config/settings.js';
import { workspaceFolder } from '../config/workspace-key.js';
import { isRunning, machineSuffix, readAddress, removeDeadSocket } from './address.js';

const LABEL = 'workspace.json';
const ADDRESS = /^daemon-.+\.json$/;
const CACHE_FILE =
  /^(?:(?:ngram\.index|[\w-]+\.segment)(?:[\w.-]*\.saving)?|csv\.sqlite(?:-journal)?|unfinished-write|daemon\.log(?:\.1)?|daemon-\d.*\.(?:json(?:\.\d+)?|lock))$/;
const EVERY_MS = 3_600_000;

interface Label {
  workspace: string;
  /** Another machine that shares the cache folder has workspaces that this one cannot see. */
  machine: string;
}

/**
 * For an engine that `stays`, labels its cache and clears the old ones: now, every hour and at its end. Another
 * only labels what it wrote. Gives the function to await once the engine has closed. Nothing here ever throws.
 */
export function tendCaches(settings: EngineSettings, log: Logger, stays: boolean): () => Promise<void> {
  const own = workspaceFolder(settings.cacheDir, settings.workspace);
  const passOver = (error: unknown): void => log.debug({ err: error }, 'A cache folder was left as it is');
  const label = async (): Promise<void> => {
    if (stays && existsSync(settings.workspace)) await mkdir(own, { recursive: true, mode: 0o700 });
    const text = JSON.stringify({ workspace: settings.workspace, machine: machineSuffix() } satisfies Label);
    await writeFile(join(own, LABEL), text);
  };
  const clear = async (): Promise<void> => {
    for (const name of await readdir(dirname(own))) {
      await clearIfOld(settings.cacheDir, join(dirname(own), name)).catch(passOver);
    }
  };
  let last = Promise.resolve();
  const tend = (): Promise<void> => (last = last.then(label).catch(passOver).then(clear).catch(passOver));
  if (!stays) return async () => (existsSync(own) ? label().catch(passOver) : undefined);
  void tend();
  const timer = setInterval(() => void tend(), EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    return tend();
  };
}

async function clearIfOld(cacheDir: string, folder: string): Promise<void> {
  const { workspace, machine } = JSON.parse(await readFile(join(folder, LABEL), 'utf8')) as Label;
  if (workspaceFolder(cacheDir, workspace) !== folder || machine !== machineSuffix()) return;
  if (!(await lstat(folder)).isDirectory() || !(await isGone(workspace))) return;

  const names = (await readdir(folder)).filter((name) => CACHE_FILE.test(name));
  const published = names.filter((name) => ADDRESS.test(name));
  const addresses = published.flatMap((name) => readAddress(join(folder, name)) ?? []);
  if (published.some((name) => !name.endsWith(`${machine}.json`))) return;
  if (addresses.some(({ pid }) => isRunning(pid))) return;

  for (const address of addresses) removeDeadSocket(address);
  // The label goes last, so that a clearing that is cut short is finished by the next.
  for (const name of [...names, LABEL]) await rm(join(folder, name), { force: true });
  await rmdir(folder);
}

/** A folder that cannot be looked at, such as a share that is down, may still exist. */
function isGone(workspace: string): Promise<boolean> {
  return stat(workspace).then(
    () => false,
    (error: unknown) => ['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? ''),
  );
}
