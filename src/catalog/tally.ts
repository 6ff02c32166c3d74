// The account of a scope: how many files it has, and why others were not read.
import type { FileEntry } from './file-entry.js';
import type { FileSet } from './file-set.js';
import type { LiveFiles } from './live-walk.js';

export type SkipReason =
  | 'ignored_files'
  | 'ignored_dirs'
  | 'secret'
  | 'binary'
  | 'too_large'
  | 'unreadable'
  | 'not_utf8'
  | 'symlink'
  | 'special';

export interface Tally {
  files_in_scope: number;
  skipped: Partial<Record<SkipReason, number>>;
}

const MAX_TALLIES = 32;

const tallies = new WeakMap<FileSet, { version: number; byKey: Map<string, Tally> }>();

/** Counting a filtered scope takes a pass over the catalog, so the counts are kept until paths come or go. */
export function keptTally(files: FileSet, key: string, count: () => Tally): Tally {
  let kept = tallies.get(files);
  if (kept?.version !== files.version || kept.byKey.size >= MAX_TALLIES) {
    tallies.set(files, (kept = { version: files.version, byKey: new Map() }));
  }
  if (!kept.byKey.has(key)) kept.byKey.set(key, count());
  return kept.byKey.get(key)!;
}

/** Counts by reason the entries that were left out, and those of `files` that are not plain text within the size limit. */
export function countSkipped(
  leftOut: LiveFiles['leftOut'],
  files: readonly FileEntry[],
  fits: (file: FileEntry) => boolean,
): Tally['skipped'] {
  const skipped: Tally['skipped'] = {};
  const skip = (reason: SkipReason): void => void (skipped[reason] = (skipped[reason] ?? 0) + 1);
  for (const [, reason] of leftOut) {
    if (reason !== 'overflow') skip(reason === 'ignored_secret' ? 'secret' : reason);
  }
  for (const file of files) {
    if (!fits(file)) skip('too_large');
    else if (file.content === 'binary') skip('binary');
    else if (file.content === 'legacy') skip('not_utf8');
  }
  return skipped;
}
