// Builds a file or folder under a scratch name and renames it into place, so that it is wholly old or wholly new.
// (write-file-atomic takes a short write for a whole one, so a full disk would leave half a file.)
import type { Stats } from 'node:fs';
import { mkdir, open, rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCode } from '../../base/errors.js';
import { newScratchName } from '../../workspace/scratch-name.js';
import { withScratchNote, type Folders } from './litter.js';

/** `build` makes the new thing at the path it is given. If it fails, nothing is left of the attempt. */
export function putInPlace(
  folders: Folders,
  target: string,
  build: (scratch: string) => Promise<void>,
): Promise<void> {
  const folder = dirname(target);
  const scratch = join(folder, newScratchName());
  return withParents(target, () =>
    withScratchNote(folders, [folder], async () => {
      try {
        await build(scratch);
        await renamePatiently(scratch, target);
      } catch (error) {
        // The first failure is the one to report.
        await rm(scratch, { recursive: true, force: true }).catch(() => undefined);
        throw error;
      }
    }),
  );
}

/** Makes the folders above `target`, and takes them back if `work` fails. */
export async function withParents(target: string, work: () => Promise<void>): Promise<void> {
  const firstMade = await mkdir(dirname(target), { recursive: true });
  try {
    await work();
  } catch (error) {
    for (let made = dirname(target); firstMade && made.length >= firstMade.length; made = dirname(made)) {
      await rmdir(made).catch(() => undefined);
    }
    throw error;
  }
}

/** Writes a new file through to the disk, with the mode and, where allowed, the owner of the file it will replace. */
export async function writeNew(path: string, bytes: Buffer, like: Stats | undefined): Promise<void> {
  const handle = await open(path, 'wx', like ? 0o600 : 0o666);
  try {
    await handle.writeFile(bytes);
    if (like) {
      // Only root may give a file away, but any member may keep its group. Some disks have no modes at all.
      await handle
        .chown(like.uid, like.gid)
        .catch(() => handle.chown(-1, like.gid))
        .catch(unlessUnsupported);
      await handle.chmod(like.mode & 0o7777).catch(unlessUnsupported);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
}

function unlessUnsupported(error: unknown): void {
  if (!['EPERM', 'EINVAL', 'ENOSYS', 'ENOTSUP'].includes(systemCode(error) ?? '')) throw error;
}

/** On Windows a virus scanner or an indexer often holds a file for a moment after it is written. */
export async function renamePatiently(from: string, to: string): Promise<void> {
  for (let pause = 10; ; pause *= 2) {
    try {
      return await rename(from, to);
    } catch (error) {
      const held =
        process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(systemCode(error) ?? '');
      if (!held || pause > 1000) throw error;
      await sleep(pause);
    }
  }
}
