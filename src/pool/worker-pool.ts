// A typed piscina pool over one entry in `workers/`. Threads start on first use.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { MessageChannel, type ResourceLimits } from 'node:worker_threads';
import { Piscina } from 'piscina';
import type { CallOptions } from '../base/call.js';
import { DowserError, errorFromData } from '../base/errors.js';
import type { Job, JobMessage, JobOutcome } from './jobs.js';

/** More threads than this only add memory: the jobs are bound by the file system by then. */
export const CORES = Math.min(availableParallelism(), 8);

export interface PoolOptions {
  maxThreads?: number;
  /** Threads that stay when idle. */
  minThreads?: number;
  /** How long the other threads wait for work before they give their memory back. */
  idleMs?: number;
  /** With more than one, a thread has its next job at hand when it ends one. Such jobs take no signal. */
  jobsPerThread?: number;
  resourceLimits?: ResourceLimits;
}

/**
 * @example
 * const pool = new WorkerPool<{ summariseLog: typeof summariseLog }>('logs');
 * const summary = await pool.run('summariseLog', { path }, { signal });
 */
export class WorkerPool<Jobs extends Record<keyof Jobs, Job>> {
  #piscina?: Piscina<JobMessage, JobOutcome>;
  #closed = false;

  constructor(
    private readonly entry: string,
    private readonly options: PoolOptions = {},
  ) {}

  /** Aborting `signal` ends the thread that runs the job, and rejects with the signal's reason. */
  async run<Name extends keyof Jobs & string>(
    job: Name,
    input: Parameters<Jobs[Name]>[0],
    { signal, onProgress }: CallOptions = {},
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    signal?.throwIfAborted();
    const channel = onProgress && new MessageChannel();
    if (onProgress) channel?.port1.on('message', onProgress);
    let outcome: JobOutcome;
    try {
      outcome = await this.#threads().run(
        { job, input, progressPort: channel?.port2 },
        { signal, transferList: channel && [channel.port2] },
      );
    } catch (error) {
      signal?.throwIfAborted();
      throw this.#closed ? closing() : error;
    } finally {
      channel?.port1.close();
    }
    if ('error' in outcome) throw errorFromData(outcome.error);
    return outcome.value as Awaited<ReturnType<Jobs[Name]>>;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#piscina?.destroy();
  }

  #threads(): Piscina<JobMessage, JobOutcome> {
    if (this.#closed) throw closing();
    const {
      maxThreads = CORES,
      minThreads = 0,
      idleMs = 2000,
      jobsPerThread = 1,
      resourceLimits,
    } = this.options;
    this.#piscina ??= new Piscina<JobMessage, JobOutcome>({
      filename: createRequire(import.meta.url).resolve(`#workers/${this.entry}`),
      maxThreads,
      minThreads,
      idleTimeout: idleMs,
      concurrentTasksPerWorker: jobsPerThread,
      resourceLimits,
      // Timing histograms cost a native call on each job, and nothing reads them.
      recordTiming: false,
      // A thread that dies between jobs is replaced; one that dies during a job rejects that job.
    }).on('error', () => undefined);
    return this.#piscina;
  }
}

function closing(): DowserError {
  return new DowserError('unavailable', 'Dowser is shutting down. Try again.');
}
