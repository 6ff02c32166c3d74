// Returns memory to the system after a burst of calls. V8 grows its heap under load, and never collects garbage again
// in a process that then stays idle: after 10,000 searches, 40 MB stayed resident unused.
import { getHeapStatistics } from 'node:v8';

/**
 * How long the process must be idle before a collection. After this long, the collection's pause rarely delays a call.
 */
const QUIET_MS = 10_000;
/** A collection is skipped unless the heap has grown by this much since the last one. */
const WORTHWHILE_BYTES = 8 * 1024 * 1024;

/** Starts the idle timer. Call the returned function on each request, to start the timer again. */
export function trimMemoryWhenQuiet(quietMs = QUIET_MS): () => void {
  let trimmedTo = 0;
  const heapBytes = (): number => getHeapStatistics().total_physical_size;
  const trim = async (): Promise<void> => {
    if (!process.features.inspector || heapBytes() - trimmedTo < WORTHWHILE_BYTES) return;
    // The inspector is Node's only public way to run a collection that also shrinks the heap. An in-process session
    // opens no port.
    const { Session } = await import('node:inspector/promises');
    const session = new Session();
    session.connect();
    await session.post('HeapProfiler.collectGarbage');
    // Disconnect later, because this code still runs inside the inspector's own callback.
    setImmediate(() => session.disconnect());
    trimmedTo = heapBytes();
  };
  const timer = setTimeout(() => void trim(), quietMs).unref();
  return () => void timer.refresh();
}
