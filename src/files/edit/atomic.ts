// Builds a file or folder under a scratch name and renames it into place, so that it is wholly old or wholly new.
// (write-file-atomic takes a short write for a whole one, so a full disk would leave half a file.)
import { existsSync, type Stats } from 'node:fs';
import { mkdir, open, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { systemCode } from '../../base/errors.js';
import { renamePatiently } from '../../base/rename.js';
import { newScratchName } from '../../workspace/scratch-name.js';
import { withScratchNote, type ScratchFolders } from './litter.js';

/** `build` makes the new thing at the path it is given. If it fails, nothing is left of the attempt. */
export function putInPlace(
  folders: ScratchFolders,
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
        await rm(scratch, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
        throw error;
      }
    }),
  );
}

/** Makes the folders above `target`, and takes them back if `work` fails. */
export async function withParents(target: string, work: () => Promise<void>): Promise<void> {
  // `mkdir` would tell, but on Windows it spells its answer otherwise, and refuses the root of a drive.
  const missing: string[] = [];
  for (let at = dirname(target); at !== dirname(at) && !existsSync(at); at = dirname(at)) missing.push(at);
  try {
    if (missing.length > 0) await mkdir(missing[0], { recursive: true });
    await work();
  } catch (error) {
    for (const made of missing) await rmdir(made).catch(() => undefined);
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
