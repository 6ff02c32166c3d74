// Sees writes through a file's other names. A folder's watch reports only the name that was written to.
//
// Two things cover that. An event for any name of an inode makes the catalog look at its other names. And on
// Linux a file can be watched itself, which reports writes through every name, even one in an ignored folder.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../workspace/real-path.js';
import type { Change, FileSet } from './file-set.js';
import type { Watch, Watcher } from './watcher.js';

/** A new name raises no event in the old name's folder. So up to this size every file is watched, linked or not. */
const SMALL_WORKSPACE_FILES = 1000;
/** Watches are shared by all of a user's programs, and older systems have only 8,192. */
const MAX_FILE_WATCHES = 4000;

export class HardLinks {
  /** The inodes with several names that changed in this round. */
  readonly #changed = new Set<number>();
  readonly #watches = new Map<string, Watch>();

  constructor(
    private readonly root: string,
    private readonly files: FileSet,
    private readonly watcher: Watcher,
  ) {}

  sawChange(ino: number): void {
    this.#changed.add(ino);
  }

  /** Takes an event for a path that the catalog does not hold. */
  sawEvent(path: string): void {
    const stats = attempt(() => lstatSync(join(this.root, path), { throwIfNoEntry: false }));
    if (stats?.isFile() && stats.nlink > 1) this.sawChange(stats.ino);
  }

  /** Every name in the catalog of the linked files that changed in this round. */
  changedNames(): Set<string> {
    const files = this.#changed.size > 0 ? this.files.sorted() : [];
    return new Set(files.filter(({ ino }) => this.#changed.has(ino)).map(({ path }) => path));
  }

  /** Ends a round by moving the watches to the new files. Gives those that changed before their watch began. */
  endRound(changes: Change[]): string[] {
    const missed: string[] = [];
    const small = this.files.size <= SMALL_WORKSPACE_FILES;
    for (const { before, after } of changes) {
      if (before) {
        this.#watches.get(before.path)?.close();
        this.#watches.delete(before.path);
      }
      if (!after || !(small || this.#changed.has(after.ino)) || this.#watches.size >= MAX_FILE_WATCHES)
        continue;
      const watch = this.watcher.watchFile?.(after.path);
      if (!watch) continue;
      this.#watches.set(after.path, watch);
      const now = attempt(() => lstatSync(join(this.root, after.path)));
      if (now?.ctimeMs !== after.ctimeMs || now.size !== after.size) missed.push(after.path);
    }
    this.#changed.clear();
    return missed;
  }

  close(): void {
    for (const watch of this.#watches.values()) watch.close();
    this.#watches.clear();
  }
}
