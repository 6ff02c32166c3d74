// The watcher for Linux: one inotify watch for each folder, and one ordered queue for them all.
import { readFileSync, watch, type WatchListener } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { FSWatcher } from 'chokidar';
import { systemCode } from '../base/errors.js';
import { childOf } from '../base/sorted-paths.js';
import { attempt } from '../workspace/real-path.js';
import { adviceFor, type Watch, type Watcher, type WatchEvents } from './watcher.js';

/** chokidar keeps 2 KB more for a folder than the plain watch beneath it, so further folders get that alone. */
const MAX_CHOKIDAR_FOLDERS = 500;

export class FolderWatcher implements Watcher {
  /** The watchers of all this process's roots share that queue, so one's flood may cost another its events. */
  static readonly #all = new Set<FolderWatcher>();
  static #eventsThisTurn = 0;

  readonly events: Watcher['events'];
  advice?: string;
  readonly #chokidar = new FSWatcher({ followSymlinks: false, backend: 'native' });
  readonly #watches = new Map<string, Watch>();
  /** By absolute path, the folders that chokidar watches. */
  readonly #folders = new Map<string, string>();
  readonly #burst: number;

  constructor(
    private readonly root: string,
    private readonly listener: WatchEvents,
  ) {
    this.events = this.#chokidar.options.usePolling ? 'none' : 'ordered';
    const queue =
      attempt(() => Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'))) ?? 16384;
    this.#burst = queue / 4;
    FolderWatcher.#all.add(this);
    this.#chokidar.on('error', (error) => this.#failed(error));
    this.#chokidar.on('raw', (_, name, details) => {
      this.#changedIn(this.#folders.get((details as { watchedPath: string }).watchedPath), name);
    });
  }

  watch(folder: string): boolean {
    this.unwatch(folder);
    if (this.events === 'none') return true;
    const begun =
      this.#folders.size < MAX_CHOKIDAR_FOLDERS
        ? this.#subscribe(folder)
        : this.#watchPlainly(folder, (_, name) => this.#changedIn(folder, name));
    if (begun) this.#watches.set(folder, begun);
    return begun !== undefined;
  }

  unwatch(folder: string): void {
    const begun = this.#watches.get(folder);
    if (!begun) return;
    this.#end(begun);
    this.#watches.delete(folder);
    this.#folders.delete(join(this.root, folder));
  }

  watchFile(path: string): Watch | undefined {
    if (this.events === 'none') return undefined;
    const begun = this.#watchPlainly(path, () => this.#changedIn('', path));
    return begun && { close: () => this.#end(begun) };
  }

  /**
   * The kernel queues an event before the write returns, and each turn of the loop empties that queue. The
   * second turn from now certainly began after the request arrived.
   */
  async drain(): Promise<void> {
    await nextTurn();
    await nextTurn();
  }

  async close(): Promise<void> {
    FolderWatcher.#all.delete(this);
    for (const begun of this.#watches.values()) this.#end(begun);
    this.#watches.clear();
    await this.#chokidar.close();
  }

  // `add()` would stat and remember every file (190 MB on the Linux kernel), and could not say when a watch
  // has begun. `subscribePath` is the step beneath it; the pinned version and the freshness tests hold it.
  #subscribe(folder: string): Watch | undefined {
    const absolute = join(this.root, folder);
    const close = this.#chokidar.handler.subscribePath(
      absolute,
      (_, __, trigger) => {
        // An event without a name is chokidar's word that it had to start the watch again.
        if (trigger.kind === 'native' && trigger.relativePath === null) this.listener.lost(folder);
      },
      undefined,
      true,
    );
    if (close) this.#folders.set(absolute, folder);
    return close && { close: () => void close() };
  }

  #watchPlainly(path: string, listener: WatchListener<string>): Watch | undefined {
    try {
      return watch(join(this.root, path), listener).on('error', this.#lostAll);
    } catch (error) {
      this.#failed(error);
      return undefined;
    }
  }

  readonly #lostAll = (): void => this.listener.lost('');

  #failed(error: unknown): void {
    if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(systemCode(error) ?? '')) this.advice = adviceFor(error);
  }

  #changedIn(folder: string | undefined, name: string | null): void {
    this.#count();
    if (folder !== undefined && name) this.listener.changed(childOf(folder, name));
  }

  #end(begun: Watch): void {
    begun.close();
    // Ending a watch queues an event that Node never shows.
    this.#count();
  }

  /** Node drops the kernel's overflow event. But a queue that overflowed was full, and is read in one turn. */
  #count(): void {
    if (FolderWatcher.#eventsThisTurn++ === 0) setImmediate(() => (FolderWatcher.#eventsThisTurn = 0));
    if (FolderWatcher.#eventsThisTurn >= this.#burst) for (const each of FolderWatcher.#all) each.#lostAll();
  }
}
