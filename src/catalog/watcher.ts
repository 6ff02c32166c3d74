// What the catalog asks of a watcher: the paths that need a look, and when events cannot be trusted.
//
// chokidar's `add` and `change` events come after its own stat calls, too late for a search that follows a write.
// Only `raw` is used, and the catalog keeps the one record of the tree.
import { messageOf, systemCode } from '../base/errors.js';

export interface WatchEvents {
  /** Something happened to this entry. */
  changed(path: string): void;
  /** The same, but it is still the entry that it was, so what lies deep in a folder needs no look. */
  modified(path: string): void;
  /** Events may be missing for anything in or below this folder. */
  lost(folder: string): void;
}

export interface Watcher {
  /** By the end of `drain`, a finished write has its event: always, unless the system dropped it, or maybe never. */
  readonly events: 'ordered' | 'lossy' | 'none';
  /** Why a watch last failed, and what to do about it. */
  readonly advice?: string;
  /** Watches a folder anew, before it is listed. Gives false when that cannot be done. */
  watch(folder: string): boolean;
  unwatch(folder: string): void;
  /** Watches one file, through all its names, where the system can. */
  watchFile?(path: string): Watch | undefined;
  /** Told that the root is now another folder. */
  restart?(): void;
  drain(): Promise<void>;
  close(): Promise<void>;
}

export interface Watch {
  close(): void;
}

export function adviceFor(error: unknown): string {
  const limit = { ENOSPC: 'max_user_watches=1048576', EMFILE: 'max_user_instances=1024' }[
    systemCode(error) ?? ''
  ];
  return limit
    ? `The system has no more watches to give. Raise the limit with: sudo sysctl fs.inotify.${limit}`
    : `Watching failed: ${messageOf(error)}`;
}

export const NO_WATCHER: Watcher = {
  events: 'none',
  watch: () => true,
  unwatch: () => undefined,
  drain: () => Promise.resolve(),
  close: () => Promise.resolve(),
};
