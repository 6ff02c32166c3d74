// Clears what a killed write left behind. A note in the cache names the folders of the write under way; whoever
// next holds the workspace's lock and finds a note knows that its writer died.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { workspaceFolder } from '../../config/workspace-key.js';
import { guardPath } from '../../workspace/guard.js';
import { rootEntered, rootsOf, type RootSettings } from '../../workspace/roots.js';
import { isScratchName } from '../../workspace/scratch-name.js';
import { withLock } from './lock.js';

export interface ScratchFolders extends RootSettings {
  cacheDir: string;
}

const notePath = ({ cacheDir, workspace }: ScratchFolders): string =>
  join(workspaceFolder(cacheDir, workspace), 'unfinished-write');

/** Tidying must never fail a change: the cache may be full, read-only or gone. */
const carryOn = (): undefined => undefined;

/** Runs `write`, which makes scratch files in `parents`. The caller holds the locks on the root and on those. */
export async function withScratchNote<T>(
  folders: ScratchFolders,
  parents: string[],
  write: () => Promise<T>,
): Promise<T> {
  const roots = new Set(parents.map((folder) => rootEntered(rootsOf(folders), folder)?.folder));
  const notes = [...roots].map((workspace = folders.workspace) => notePath({ ...folders, workspace }));
  // This also clears after a writer that had another cache folder.
  for (const folder of parents) await sweep(folder).catch(carryOn);
  for (const note of notes) {
    await mkdir(dirname(note), { recursive: true, mode: 0o700 })
      .then(() => writeFile(note, parents.join('\0')))
      .catch(carryOn);
  }
  try {
    return await write();
  } finally {
    for (const note of notes) await rm(note, { force: true }).catch(carryOn);
  }
}

/** The caller holds the lock on the root. */
export async function sweepNoted(folders: ScratchFolders): Promise<void> {
  const { workspace } = folders;
  const noted = await readFile(notePath(folders), 'utf8').catch(carryOn);
  if (noted === undefined) return;
  const clear = async (path: string): Promise<void> => {
    const folder = guardPath({ workspace, allowSecrets: true }, path).absolute;
    await (folder === workspace ? sweep(folder) : withLock(folder, undefined, () => sweep(folder)));
  };
  for (const path of noted.split('\0')) await clear(path).catch(carryOn);
  await rm(notePath(folders), { force: true }).catch(carryOn);
}

/** For an engine's start. */
export async function clearLitter(folders: ScratchFolders, signal: AbortSignal): Promise<void> {
  if (!existsSync(notePath(folders))) return;
  await withLock(folders.workspace, signal, () => sweepNoted(folders)).catch(carryOn);
}

async function sweep(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter(isScratchName)) {
    await rm(join(folder, name), { recursive: true, force: true });
  }
}
