// Reads the files that ignore rules depend on, and remembers enough to tell when one has changed unwatched.
import { readFileSync, statSync, type Stats } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { systemCode } from '../base/errors.js';
import { faultOf } from '../workspace/failures.js';
import { attempt } from '../workspace/real-path.js';
import { isRacy } from './listing.js';

const MAX_BYTES = 1024 * 1024;

const statOf = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }));

function stampFrom(stats?: Stats): string {
  // All that matters about a folder, such as `.git`, or about a device, is that it is there.
  return !stats ? '' : stats.isFile() ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'there';
}

/** Gives a function that looks at each path once, since many repositories share the user's files. */
export function stampReader(): (path: string) => string {
  const known = new Map<string, string>();
  return (path) => known.get(path) ?? known.set(path, stampFrom(statOf(path))).get(path)!;
}

export class RuleSources {
  /** By absolute path, for files that no watch covers. */
  readonly stamps = new Map<string, string>();
  /** A sentence for each file whose rules are not all in use. */
  readonly problems: string[] = [];
  readonly #began = Date.now();

  /** Depends on a path from now on. Gives whether it exists. */
  track(path: string): boolean {
    const stats = statOf(path);
    // A racy stamp equals no later one, so the file is read once more.
    this.stamps.set(path, stats?.isFile() && isRacy(stats.ctimeMs, this.#began) ? 'racy' : stampFrom(stats));
    return stats !== undefined;
  }

  include({ stamps }: RuleSources): void {
    for (const [path, stamp] of stamps) if (this.stamps.get(path) !== 'racy') this.stamps.set(path, stamp);
  }

  changed(stampOf = stampReader()): boolean {
    for (const [path, stamp] of this.stamps) if (stampOf(path) !== stamp) return true;
    return false;
  }

  /** Empty if there is no such regular file. Throws only on a fault that may pass. */
  read(path: string): string {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) return '';
      if (stats.size <= MAX_BYTES) return legacyHookDecode(readFileSync(path));
      this.problems.push(`${path} is over 1 MB, so its ignore rules are not used. Shorten it.`);
    } catch (error) {
      if (/^E[MN]FILE$/.test(systemCode(error) ?? 'EMFILE')) throw error;
      if (faultOf(error) !== 'gone') {
        this.problems.push(
          `${path} cannot be read (${systemCode(error)}), so its ignore rules are not used. Check its permissions.`,
        );
      }
    }
    return '';
  }
}
