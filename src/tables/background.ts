// Keeps the workspace's CSV files profiled, one at a time, while the engine has nothing better to do.
import { setTimeout as sleep } from 'node:timers/promises';
import type { TablesOptions } from './options.js';
import type { TableReader } from './reader.js';

const TABLE_FILE = /\.[ct]sv$/i;
/** Lets a save finish before the file is read. */
const QUIET_MS = 200;
/** After a change, the profiler first rests this many times as long as it last worked, up to a minute. */
const REST = { factor: 4, maxMs: 60_000 };

/** Ends with `signal`. While no file changes, it holds no timer and no thread. */
export function profileInBackground(
  host: TablesOptions,
  openReader: () => Promise<TableReader>,
  signal: AbortSignal,
): void {
  const pending = new Set<string>();
  let running = false;

  const profile = async (path: string): Promise<void> => {
    const reader = await openReader();
    if (!host.catalog.files.get(path)) reader.forget(path);
    else if (!(await reader.warm(path, signal))) pending.add(path);
  };

  const drain = async (): Promise<void> => {
    // What each file cost in this busy spell, so that a log that never stops growing cannot hold a core.
    const costs = new Map<string, number>();
    while (pending.size > 0) {
      const cost = [...pending].reduce((sum, path) => sum + (costs.get(path) ?? 0), 0);
      await sleep(QUIET_MS + Math.min(REST.factor * cost, REST.maxMs), undefined, { signal, ref: false });
      const size = (path: string): number => host.catalog.files.get(path)?.size ?? 0;
      for (const path of [...pending].sort((a, b) => size(a) - size(b))) {
        await host.idle();
        signal.throwIfAborted();
        pending.delete(path);
        const started = performance.now();
        // Whoever asks about the file will be told what is wrong with it.
        await profile(path).catch((error: unknown) =>
          host.log.debug({ err: error }, `${path} was not profiled`),
        );
        costs.set(path, performance.now() - started);
      }
    }
    running = false;
  };

  const stopped = (error: unknown): void => {
    if (!signal.aborted) host.log.warn({ err: error }, 'Background profiling of CSV files stopped');
  };

  const enqueue = (paths: readonly string[]): void => {
    for (const path of paths) if (TABLE_FILE.test(path)) pending.add(path);
    if (running || pending.size === 0) return;
    running = true;
    drain().catch(stopped);
  };

  // The host is still being put together when its services are made.
  Promise.resolve()
    .then(async () => {
      host.catalog.onChange((changes) =>
        enqueue(changes.map(({ before, after }) => (after ?? before)!.path)),
      );
      await host.idle();
      await host.catalog.fresh();
      enqueue(host.catalog.files.sorted().map(({ path }) => path));
    })
    .catch(stopped);
}
