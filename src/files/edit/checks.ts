// The checks on an existing file before it is changed or replaced.
import type { Stats } from 'node:fs';
import { access, constants, lstat } from 'node:fs/promises';
import { DowserError } from '../../base/errors.js';
import { byteSize } from '../../text/amounts.js';
import { unlessMissing } from '../../workspace/failures.js';
import type { GuardedPath } from '../../workspace/guard.js';
import { MAX_HASHED_BYTES, sha256Of, withFile } from '../../workspace/open-file.js';
import type { ChangeOptions, EditRules } from './change.js';

export function entryAt(path: GuardedPath): Promise<Stats | undefined> {
  return unlessMissing(lstat(path.absolute));
}

/** Refuses to go on unless the file has the hash that the caller saw. */
export async function checkExpected(
  path: GuardedPath,
  { expected_sha256, signal }: ChangeOptions,
): Promise<void> {
  if (!expected_sha256) return;
  if (!/^[\da-f]{64}$/i.test(expected_sha256)) {
    throw new DowserError(
      'invalid_input',
      'expected_sha256 must be all 64 hexadecimal digits of the sha256 that get_file_info gives.',
    );
  }
  const stats = await entryAt(path);
  if (stats && (!stats.isFile() || stats.size > MAX_HASHED_BYTES)) {
    const reason = `expected_sha256 is for files of up to ${byteSize(MAX_HASHED_BYTES)}, and ${path.relative} is not one.`;
    throw new DowserError('invalid_input', `${reason} Leave it out.`);
  }
  const actual = stats && (await withFile(path, (file) => sha256Of(file, signal)));
  if (actual !== expected_sha256.toLowerCase())
    throw changedMeanwhile(path, 'its sha256 is not expected_sha256');
}

/** Editors and shells take no lock of ours, so a file is looked at once more at the last moment. */
export async function checkUntouched(path: GuardedPath, old: Stats | undefined): Promise<void> {
  const now = await entryAt(path);
  if (now?.ino !== old?.ino || now?.size !== old?.size || now?.mtimeMs !== old?.mtimeMs)
    throw changedMeanwhile(path, 'another program wrote it during this call');
}

export function checkSize({ maxFileBytes }: EditRules, path: string, bytes: number): void {
  if (bytes <= maxFileBytes) return;
  throw new DowserError(
    'limit',
    `${path} would have ${bytes} bytes, over the limit of ${maxFileBytes} (MCP_MAX_FILE_BYTES). Write less, or raise it.`,
  );
}

function changedMeanwhile(path: GuardedPath, sign: string): DowserError {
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
