// The watcher for macOS and Windows: one recursive watch, whose events trail the writes and can be dropped.
import nativePath, { basename, isAbsolute, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { FSWatcher } from 'chokidar';
import { pathInside } from '../workspace/path-rules.js';
import { isScratchName } from '../workspace/scratch-name.js';
import { EventBarrier } from './event-barrier.js';
import { adviceFor, type Watcher, type WatchEvents } from './watcher.js';

/** macOS drops events when they come fast, and libuv drops its word of that. So many in a window count as a loss. */
const BURST_EVENTS = 500;
const BURST_WINDOW_MS = 1000;
/** A writer that never pauses must not hold a search up. Windows keeps one more batch for a watch, not many. */
const MAX_DRAIN_TURNS = 8;

export class TreeWatcher implements Watcher {
  events: Watcher['events'] = 'none';
  advice?: string;
  readonly #barrier: EventBarrier;
  #chokidar: FSWatcher;
  #seen = 0;
  #window = { end: 0, seenBefore: 0 };
  #burstEnd = 0;

  constructor(
    private readonly root: string,
    markerFolder: string,
    private readonly listener: WatchEvents,
  ) {
    // First, since macOS loses events while it adds a watch to its stream.
    this.#barrier = new EventBarrier(markerFolder);
    this.#chokidar = this.#begin();
  }

  watch(): boolean {
    return true;
  }

  unwatch(): void {}

  restart(): void {
    this.#end();
    this.advice = undefined;
    this.#chokidar = this.#begin();
  }

  async drain(): Promise<void> {
    if (!(await this.#barrier.pass())) return this.listener.lost('');
    // Windows hands over what has gathered behind a batch only when that batch has been read.
    for (let turns = 0, seen = -1; seen !== this.#seen && turns < MAX_DRAIN_TURNS; turns++) {
      seen = this.#seen;
      await nextTurn();
      await nextTurn();
    }
  }

  close(): Promise<void> {
    this.#barrier.close();
    return this.#chokidar.close();
  }

  #begin(): FSWatcher {
    const chokidar = new FSWatcher({
      ignored: (path) => pathInside(nativePath, this.root, path) !== '',
      ignoreInitial: true,
      followSymlinks: false,
      backend: 'native-recursive',
    });
    return chokidar
      .on('ready', () => {
        if (!this.advice && !chokidar.options.usePolling) this.events = 'lossy';
        this.listener.lost('');
      })
      .on('error', (error) => {
        this.events = 'none';
        this.advice = adviceFor(error);
      })
      .on('raw', (kind, name) => this.#take(kind, name))
      .add(this.root);
  }

  #end(): void {
    this.events = 'none';
    void this.#chokidar.close();
  }

  #take(kind: string, name: string | null): void {
    // Windows reports a deleted root by its whole path, over and over, and gives no name when its buffer overflows.
    if (name && isAbsolute(name)) this.#end();
    else if (this.#countIsBurst() || !name) this.listener.lost('');
    else if (!isScratchName(basename(name)))
      this.listener[kind === 'change' ? 'modified' : 'changed'](name.split(sep).join('/'));
  }

  /** A burst lasts for one window more, since the events that are dropped are the late ones. */
  #countIsBurst(): boolean {
    const now = performance.now();
    if (now > this.#window.end) this.#window = { end: now + BURST_WINDOW_MS, seenBefore: this.#seen };
    if (++this.#seen - this.#window.seenBefore >= BURST_EVENTS) this.#burstEnd = now + BURST_WINDOW_MS;
    return now < this.#burstEnd;
  }
}
