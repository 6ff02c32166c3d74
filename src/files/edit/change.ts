// What all changes to files share: their options, their report and the locks.
import type { Stats } from 'node:fs';
import { dirname } from 'node:path';
import { DowserError } from '../../base/errors.js';
import type { GuardedPath, GuardRules } from '../../workspace/guard.js';
import { foldersOf } from '../../workspace/roots.js';
import { sweepNoted } from './litter.js';
import { withLock } from './lock.js';

export interface EditRules extends GuardRules {
  cacheDir: string;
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
export interface EditOutcome {
  path: string;
  destination?: string;
  /** The size of the file afterwards, or of all the files that were changed, copied, moved or deleted. */
  bytes: number;
  files?: number;
  created?: boolean;
  replacements?: number;
  /** The replacements in each of a folder's first files. */
  by_file?: Record<string, number>;
  /** All the files that changed in a folder. For the index, not for the reply. */
  written?: string[];
  /** Some of a folder's files could not be searched. */
  partial?: true;
  sha256?: string;
  diff?: string;
  note?: string;
}

/** Adds to the report's note. */
export function noting(change: EditOutcome, ...notes: (string | false | undefined)[]): EditOutcome {
  const note = [change.note, ...notes].filter(Boolean).join(' ');
  return note ? { ...change, note } : change;
}

/** A file is replaced by a rename, so that it is never half written, and that parts it from its other names. */
export function hardLinkNote(path: GuardedPath, old: Stats | undefined): string | undefined {
  if (!old || old.nlink < 2) return undefined;
  return (
    `${path.relative} is one of ${old.nlink} hard links to a file. This change breaks the link: ` +
    'the other names keep the old contents. Change them too, or link them again.'
  );
}

/**
 * Runs `change` alone in the workspace. Paths are resolved under the lock, since the change before may have moved
 * a link. Their folders are locked too, for a process whose workspace lies inside or around this one.
 */
export function exclusively<Paths extends GuardedPath[]>(
  rules: EditRules,
  signal: AbortSignal | undefined,
  resolve: () => [...Paths] | Promise<Paths>,
  change: (...paths: Paths) => Promise<EditOutcome>,
): Promise<EditOutcome> {
  const holding = ([folder, ...rest]: string[], work: () => Promise<EditOutcome>): Promise<EditOutcome> =>
    folder === undefined ? work() : withLock(folder, signal, () => holding(rest, work));
  const roots = foldersOf(rules).sort();
  return holding(roots, async () => {
    for (const workspace of roots) await sweepNoted({ ...rules, workspace });
    const paths = await resolve();
    if (paths.some((path) => roots.includes(path.absolute))) {
      throw new DowserError(
        'refused',
        'The workspace root is never changed, moved or deleted. Name a path inside it.',
      );
    }
    const folders = new Set(paths.map((path) => dirname(path.absolute)).sort());
    return holding(
      [...folders].filter((folder) => !roots.includes(folder)),
      () => change(...paths),
    );
  });
}
