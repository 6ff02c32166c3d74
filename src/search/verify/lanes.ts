// The threads that searches share. Short jobs take turns in one pool; whatever may run long goes to another.
import { FairQueue, type Customer } from '../../pool/fair-queue.js';
import { CORES, WorkerPool } from '../../pool/worker-pool.js';
import type { listFolders } from '../../catalog/listing.js';
import type { readLines } from './context-job.js';
import type { scanPieces, ScanResult, ScanTask } from './scan-job.js';

interface QuickJobs {
  listFolders: typeof listFolders;
  readLines: typeof readLines;
  scanPieces: typeof scanPieces;
}

const JOBS_PER_THREAD = 2;
export const SLOTS = CORES * JOBS_PER_THREAD;
const SLOW_THREADS = 8;

export class Lanes {
  readonly #queue = new FairQueue(SLOTS);
  readonly #quick = new WorkerPool<QuickJobs>('search', {
    minThreads: CORES,
    jobsPerThread: JOBS_PER_THREAD,
    // Their garbage dies young; V8's default nursery would add 30 MB to each thread for nothing.
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
  });
  readonly #slow = new WorkerPool<{ scanPieces: typeof scanPieces }>('slow-search', {
    maxThreads: SLOW_THREADS,
  });

  /** `input` is asked for when the job's turn comes. A job whose thread dies is tried once more. */
  quick<Name extends keyof QuickJobs>(
    customer: Customer,
    job: Name,
    input: () => Parameters<QuickJobs[Name]>[0],
  ): Promise<Awaited<ReturnType<QuickJobs[Name]>>> {
    return this.#queue.run(customer, () =>
      this.#quick.run(job, input()).catch(() => this.#quick.run(job, input())),
    );
  }

  slow(task: ScanTask, signal: AbortSignal): Promise<ScanResult> {
    return this.#slow.run('scanPieces', task, { signal });
  }

  async close(): Promise<void> {
    await Promise.all([this.#quick.close(), this.#slow.close()]);
  }
}
