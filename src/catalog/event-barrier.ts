// Waits for the events that are on their way, where the system delivers them some time after the write.
//
// It makes a marker and waits for the marker's own event, which comes after those of all earlier writes: macOS sends
// all of a thread's watches down one stream, and Windows through one completion port. So the marker can lie in
// Dowser's own folder, and a search writes nothing in the workspace.
import { mkdirSync, realpathSync, rmdirSync, watch, type FSWatcher } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { attempt } from '../workspace/real-path.js';
import { newScratchName } from '../workspace/scratch-name.js';

/** macOS holds events back for up to 50 ms. */
const PATIENCE_MS = 500;

export class EventBarrier {
  readonly #waiting = new Map<string, () => void>();
  #watch?: FSWatcher;
  /** Once a marker is lost, nobody waits for the next, until one arrives. */
  #stalled = false;

  constructor(private readonly folder: string) {
    attempt(() => this.#open());
  }

  /** Resolves to false if it cannot be told that the earlier events have come. */
  pass(): Promise<boolean> {
    const marker = newScratchName();
    const placed = attempt(() => {
      this.#open();
      mkdirSync(join(this.folder, marker));
      rmdirSync(join(this.folder, marker));
      return true;
    });
    if (!placed) {
      this.close();
      return Promise.resolve(false);
    }
    return new Promise((resolve) => {
      const settle = (arrived: boolean): void => {
        clearTimeout(timer);
        this.#waiting.delete(marker);
        this.#stalled = !arrived;
        // The folder may have been replaced under the watch.
        if (!arrived) this.close();
        resolve(arrived);
      };
      // One more turn lets in an event that came while this thread was busy.
      const timer = setTimeout(
        () => setImmediate(() => this.#waiting.has(marker) && settle(false)),
        PATIENCE_MS,
      );
      this.#waiting.set(marker, () => settle(true));
      if (this.#stalled) resolve(false);
    });
  }

  close(): void {
    this.#watch?.close();
    this.#watch = undefined;
  }

  #open(): void {
    if (this.#watch) return;
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    // On Windows, libuv aborts the process at an event in a folder that was named by a short name.
    this.#watch = watch(realpathSync.native(this.folder), (_, name) => {
      // Windows reports a deleted folder by its whole path, over and over.
      if (name && isAbsolute(name)) this.close();
      else this.#waiting.get(name ?? '')?.();
    }).on('error', () => this.close());
  }
}
