// Gives several files new contents, all or none. Every new file is on the disk before the first takes its place.
import type { Stats } from 'node:fs';
import { lstat, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { takeWithin } from '../../base/budget.js';
import { DowserError, messageOf } from '../../base/errors.js';
import { renamePatiently } from '../../base/rename.js';
import { counted } from '../../text/amounts.js';
import { explained } from '../../workspace/failures.js';
import type { GuardedPath } from '../../workspace/guard.js';
import { newScratchName } from '../../workspace/scratch-name.js';
import { writeNew } from './atomic.js';
import { checkUntouched } from './checks.js';
import { withScratchNote, type ScratchFolders } from './litter.js';

export interface Rewrite {
  target: GuardedPath;
  /** Of the file as it was read. */
  stats: Stats;
  bytes: Buffer;
  after: Buffer;
}

interface Staged {
  file: Rewrite;
  scratch: string;
  written: Stats;
}

/** A failure after which some files have their new contents. */
export class HalfDone extends DowserError {}

const NAMED_BYTES = 20_000;

export function replaceTogether(
  folders: ScratchFolders,
  files: Rewrite[],
  signal?: AbortSignal,
): Promise<void> {
  const scratches = new Set<string>();
  const stage = async (file: Rewrite, bytes: Buffer): Promise<Staged> => {
    const scratch = join(dirname(file.target.absolute), newScratchName());
    scratches.add(scratch);
    await writeNew(scratch, bytes, file.stats);
    return { file, scratch, written: await lstat(scratch) };
  };
  const swap = async ({ file, scratch }: Staged, expected: Stats): Promise<void> => {
    await checkUntouched(file.target, expected);
    await renamePatiently(scratch, file.target.absolute);
    scratches.delete(scratch);
  };
  const clear = (): Promise<unknown> => Promise.allSettled([...scratches].map((scratch) => rm(scratch)));

  const parents = new Set(files.map(({ target }) => dirname(target.absolute)));
  return withScratchNote(folders, [...parents], async () => {
    const staged: Staged[] = [];
    const swapped: Staged[] = [];
    try {
      for (const file of files) {
        staged.push(await explained(`edit ${file.target.relative}`, () => stage(file, file.after)));
        signal?.throwIfAborted();
      }
      for (const each of staged) {
        await explained(`edit ${each.file.target.relative}`, () => swap(each, each.file.stats));
        swapped.push(each);
      }
    } catch (error) {
      // First, since putting files back needs room on the disk.
      await clear();
      const stuck: string[] = [];
      for (const { file, written } of swapped) {
        await stage(file, file.bytes)
          .then((old) => swap(old, written))
          .catch(() => stuck.push(file.target.relative));
      }
      await clear();
      throw swapped.length === 0 ? error : afterRollback(error, swapped.length, stuck);
    }
  });
}

function afterRollback(cause: unknown, swapped: number, stuck: string[]): DowserError {
  const code = cause instanceof DowserError ? cause.code : 'unavailable';
  if (stuck.length === 0) {
    const undone = `The ${counted(swapped, 'file')} changed before it got the old contents back.`;
    return new DowserError(code, `${messageOf(cause)} ${undone}`, { cause });
  }
  const named = takeWithin(stuck, NAMED_BYTES);
  const rest = named.length < stuck.length ? `, and more up to ${stuck.at(-1)}` : '';
  return new HalfDone(
    code,
    `${messageOf(cause)} ${counted(stuck.length, 'file')} got the new text and could not be put back: ` +
      `${named.join(', ')}${rest}. Every other file is as it was.`,
    { cause },
  );
}
