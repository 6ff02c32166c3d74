// The changes to whole files and folders: `copy`, `move` and `delete`.
import { chmod, constants, copyFile, mkdir, open, readlink, rm, stat, symlink } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, posix } from 'node:path';
import { DowserError, systemCode } from '../../base/errors.js';
import { renamePatiently } from '../../base/rename.js';
import { byteSize } from '../../text/amounts.js';
import { guardEntry, guardPath, type GuardedPath } from '../../workspace/guard.js';
import { asTyped } from '../../workspace/path-rules.js';
import { assertRegular } from '../../workspace/open-file.js';
import { putInPlace, withParents } from './atomic.js';
import {
  exclusively,
  hardLinkNote,
  noting,
  type EditOutcome,
  type ChangeOptions,
  type EditRules,
} from './change.js';
import { checkExpected, checkWritable, entryAt, needsOverwrite } from './checks.js';
import { survey, type SurveyedEntry } from './survey.js';

/** About what a slow disk copies while other edits are willing to wait. */
const MAX_COPIED_BYTES = 2 ** 31;
/** On Windows a deleted file stays in its folder until its last reader has closed it. */
const WHOLE = { recursive: true, maxRetries: process.platform === 'win32' ? 5 : 0 };

export function copyEntry(
  rules: EditRules,
  from: string,
  to: string,
  options: ChangeOptions,
): Promise<EditOutcome> {
  const resolve = (): [GuardedPath, GuardedPath] => [guardPath(rules, from), destinationOf(rules, from, to)];
  return exclusively(rules, options.signal, resolve, async (source, destination) => {
    const entries = await checkTransfer(rules, source, destination, options);
    checkCopyable(source, entries);
    const note = hardLinkNote(destination, await entryAt(destination));
    if (!options.dry_run) await copyInPlace(rules, source, destination, entries, options.signal);
    return noting(report(entries, source, destination), note);
  });
}

export function moveEntry(
  rules: EditRules,
  from: string,
  to: string,
  options: ChangeOptions,
): Promise<EditOutcome> {
  const resolve = (): [GuardedPath, GuardedPath] => [guardEntry(rules, from), destinationOf(rules, from, to)];
  return exclusively(rules, options.signal, resolve, async (source, resolved) => {
    const renamed = respelled(source, resolved, to);
    const destination = renamed ?? resolved;
    const entries = await checkTransfer(rules, source, destination, options, renamed !== undefined);
    if (options.dry_run) return report(entries, source, destination);
    const [{ stats }] = entries;
    const replaced = renamed ? undefined : await entryAt(destination);
    try {
      await withParents(destination.absolute, () => renamePatiently(source.absolute, destination.absolute));
      // Between two hard links to one file, a rename succeeds and does nothing.
      if (stats.nlink > 1 && replaced?.ino === stats.ino) await rm(source.absolute, { force: true });
    } catch (error) {
      if (systemCode(error) !== 'EXDEV') throw error;
      checkCopyable(source, entries);
      await copyInPlace(rules, source, destination, entries, options.signal);
      await rm(source.absolute, WHOLE);
    }
    return report(entries, source, destination);
  });
}

export function deleteEntry(rules: EditRules, path: string, options: ChangeOptions): Promise<EditOutcome> {
  return exclusively(
    rules,
    options.signal,
    () => [guardEntry(rules, path)],
    async (target) => {
      await checkExpected(target, options);
      const entries = await survey(rules, target, undefined, options);
      options.signal?.throwIfAborted();
      if (!options.dry_run) await rm(target.absolute, WHOLE);
      return report(entries, target);
    },
  );
}

const nameIn = (path: string): string => posix.basename(path.replaceAll('\\', '/'));

/** As in a shell, `docs/` means "into docs". */
function destinationOf(rules: EditRules, from: string, to: string): GuardedPath {
  return guardPath(rules, /[\\/]$/.test(to) ? to + nameIn(from) : to);
}

/** The new name in a move that changes only letter case or Unicode form, where both names lead to one file. */
function respelled(source: GuardedPath, destination: GuardedPath, to: string): GuardedPath | undefined {
  const [stored, typed] = [basename(source.absolute), nameIn(to)];
  const alike = asTyped(stored).toLowerCase() === asTyped(typed).toLowerCase();
  if (source.absolute !== destination.absolute || stored === typed || !alike) return undefined;
  return {
    absolute: join(dirname(source.absolute), typed),
    relative: posix.join(source.relative, '..', typed),
  };
}

async function checkTransfer(
  rules: EditRules,
  source: GuardedPath,
  destination: GuardedPath,
  options: ChangeOptions,
  sameEntry = false,
): Promise<SurveyedEntry[]> {
  if (`${destination.relative}/`.startsWith(`${source.relative}/`)) {
    throw new DowserError(
      'invalid_input',
      `The destination is ${source.relative} itself, or inside it. Choose another.`,
    );
  }
  await checkExpected(source, options);
  const entries = await survey(rules, source, destination, options);
  const existing = sameEntry ? undefined : await entryAt(destination);
  if (existing?.isDirectory()) {
    throw new DowserError(
      'conflict',
      `${destination.relative} is an existing folder, which is never overwritten. ` +
        `To put ${source.relative} inside it, give "${destination.relative}/" as the destination.`,
    );
  }
  if (existing && entries[0].stats.isDirectory()) {
    throw new DowserError(
      'conflict',
      `${destination.relative} is a file, which a folder cannot replace. Delete it first.`,
    );
  }
  if (existing && !options.overwrite) throw needsOverwrite(destination);
  if (existing) await checkWritable(destination);
  options.signal?.throwIfAborted();
  return entries;
}

function checkCopyable(source: GuardedPath, entries: SurveyedEntry[]): void {
  for (const { below, stats } of entries) {
    if (!stats.isDirectory() && !stats.isSymbolicLink())
      assertRegular(posix.join(source.relative, below), stats);
  }
  const { bytes } = report(entries, source);
  if (bytes <= MAX_COPIED_BYTES) return;
  throw new DowserError(
    'limit',
    `${source.relative} has ${byteSize(bytes)}, and a copy may have ${byteSize(MAX_COPIED_BYTES)}. Use a shell for it.`,
  );
}

/** Copies exactly the entries that were checked. */
function copyInPlace(
  rules: EditRules,
  source: GuardedPath,
  destination: GuardedPath,
  entries: SurveyedEntry[],
  signal: AbortSignal | undefined,
): Promise<void> {
  return putInPlace(rules, destination.absolute, async (scratch) => {
    for (const { below, stats } of entries) {
      const [from, to] = [join(source.absolute, below), join(scratch, below)];
      // A folder stays writable for its owner, or it could be neither filled nor taken back.
      if (stats.isDirectory()) await mkdir(to).then(() => chmod(to, stats.mode | 0o700));
      else if (stats.isSymbolicLink()) await copyLink(from, to);
      else await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      signal?.throwIfAborted();
    }
    // Only a single file can replace another, whose bytes must not go before the new ones are on the disk.
    if (entries[0].stats.isFile() && entries[0].stats.mode & 0o200) {
      const handle = await open(scratch, 'r+');
      await handle.sync().finally(() => handle.close());
    }
  });
}

/** Windows lets anyone make a junction, an absolute link to a folder, but other links take a privilege. */
async function copyLink(from: string, to: string): Promise<void> {
  const target = await readlink(from);
  const toFolder = (await stat(from).catch(() => undefined))?.isDirectory();
  await symlink(target, to, toFolder ? (isAbsolute(target) ? 'junction' : 'dir') : 'file');
}

function report(entries: SurveyedEntry[], source: GuardedPath, destination?: GuardedPath): EditOutcome {
  const files = entries.filter(({ stats }) => !stats.isDirectory());
  return {
    path: source.relative,
    ...(destination && { destination: destination.relative }),
    files: files.length,
    bytes: files.reduce((sum, { stats }) => sum + stats.size, 0),
  };
}
