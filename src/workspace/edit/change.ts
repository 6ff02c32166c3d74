// What all changes to files share: their options, their report, the locks and the checks before them.
import type { Stats } from 'node:fs';
import { access, constants, lstat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { DowserError } from '../../base/errors.js';
import { byteSize } from '../../text/amounts.js';
import { unlessMissing } from '../failures.js';
import type { GuardedPath, GuardRules } from '../guard.js';
import { MAX_HASHED_BYTES, sha256Of, withFile } from '../read/open-file.js';
import { sweepNoted, type Folders } from './litter.js';
import { withLock } from './lock.js';

export interface EditRules extends GuardRules, Folders {
  maxFileBytes: number;
}

export interface ChangeOptions {
  overwrite?: boolean;
  recursive?: boolean;
  dry_run?: boolean;
  expected_sha256?: string;
  encoding?: string;
  signal?: AbortSignal;
}

/** What was done, or would be in a dry run. */
export interface Change {
  path: string;
  destination?: string;
  /** The size of the file afterwards, or of all the files that were copied, moved or deleted. */
  bytes: number;
  files?: number;
  created?: boolean;
  replacements?: number;
  sha256?: string;
  diff?: string;
  note?: string;
}

/**
 * Runs `change` alone in the workspace. Paths are resolved under the lock, since the change before may have moved
 * a link. Their folders are locked too, for a process whose workspace lies inside or around this one.
 */
export function exclusively<Paths extends GuardedPath[]>(
  rules: EditRules,
  signal: AbortSignal | undefined,
  resolve: () => [...Paths],
  change: (...paths: Paths) => Promise<Change>,
): Promise<Change> {
  return withLock(rules.workspace, signal, async () => {
    await sweepNoted(rules);
    const paths = resolve();
    if (paths.some((path) => path.relative === '')) {
      throw new DowserError(
        'refused',
        'The workspace root is never changed, moved or deleted. Name a path inside it.',
      );
    }
    const folders = new Set(paths.map((path) => dirname(path.absolute)).sort());
    folders.delete(rules.workspace);
    const lockRest = ([folder, ...rest]: string[]): Promise<Change> =>
      folder === undefined ? change(...paths) : withLock(folder, signal, () => lockRest(rest));
    return lockRest([...folders]);
  });
}

export function entryAt(path: GuardedPath): Promise<Stats | undefined> {
  return unlessMissing(lstat(path.absolute));
}

/** Refuses to go on unless the file has the hash that the caller saw. */
export async function checkExpected(
  path: GuardedPath,
  { expected_sha256, signal }: ChangeOptions,
): Promise<void> {
  if (!expected_sha256) return;
  const stats = await entryAt(path);
  if (stats && (!stats.isFile() || stats.size > MAX_HASHED_BYTES)) {
    const reason = `expected_sha256 is for files of up to ${byteSize(MAX_HASHED_BYTES)}, and ${path.relative} is not one.`;
    throw new DowserError('invalid_input', `${reason} Leave it out.`);
  }
  const actual = stats && (await withFile(path, (file) => sha256Of(file, signal)));
  if (actual !== expected_sha256.toLowerCase())
    throw changedMeanwhile(path, 'its sha256 is not expected_sha256');
}

export function changedMeanwhile(path: GuardedPath, sign: string): DowserError {
  return new DowserError(
    'conflict',
    `${path.relative} has changed since it was read: ${sign}. Read it again first.`,
  );
}

export function needsOverwrite(path: GuardedPath): DowserError {
  return new DowserError('conflict', `${path.relative} already exists. Pass overwrite: true to replace it.`);
}

/** A rename would replace even a read-only file, which its owner did not intend. */
export function checkWritable(path: GuardedPath): Promise<void> {
  return access(path.absolute, constants.W_OK);
}
