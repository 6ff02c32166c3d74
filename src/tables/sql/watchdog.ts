// Ends the SQL process when it outgrows its memory or outlives its engine. Its main thread is inside SQLite then.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';
import { MAX_SQL_MEMORY, OUT_OF_MEMORY } from './protocol.js';

/** SQLite can take about 50 MB in this time. Its own heap limit is compiled out of better-sqlite3. */
const EVERY_MS = 25;

export function watchProcess(): void {
  const parent = workerData as number;
  setInterval(() => {
    const tooLarge = process.memoryUsage.rss() > MAX_SQL_MEMORY;
    if (tooLarge) writeSync(2, OUT_OF_MEMORY);
    if (tooLarge || isOrphan(parent)) process.kill(process.pid, 'SIGKILL');
  }, EVERY_MS);
}

function isOrphan(parent: number): boolean {
  try {
    // Windows keeps a dead parent's id as `ppid`; the other systems keep a dead parent until it is waited for.
    return process.ppid !== parent || !process.kill(parent, 0);
  } catch {
    return true;
  }
}
