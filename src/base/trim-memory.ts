// Gives memory back after a burst of calls. V8 grows its young generation under load and, in a process that
// then stays silent, never collects again: after 10,000 searches 40 MB stayed resident for nothing.
import { getHeapStatistics } from 'node:v8';

/** Long enough that the collection's pause rarely meets a call. */
const QUIET_MS = 10_000;
const WORTHWHILE_BYTES = 8 * 1024 * 1024;

/** Gives a function to call on every sign of life. */
export function trimMemoryWhenQuiet(): () => void {
  let trimmedTo = 0;
  const heapBytes = (): number => getHeapStatistics().total_physical_size;
  const trim = async (): Promise<void> => {
    if (!process.features.inspector || heapBytes() - trimmedTo < WORTHWHILE_BYTES) return;
    // Node's one public way to a collection that also shrinks the heap. The session opens no port.
    const { Session } = await import('node:inspector/promises');
    const session = new Session();
    session.connect();
    await session.post('HeapProfiler.collectGarbage');
    // Not from inside the inspector's own callback.
    setImmediate(() => session.disconnect());
    trimmedTo = heapBytes();
  };
  const timer = setTimeout(() => void trim(), QUIET_MS).unref();
  return () => void timer.refresh();
}
