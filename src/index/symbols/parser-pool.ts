// Runs jobs over many files in batches, so that a parser that crashes or hangs costs one file.
import { setEnvironmentData } from 'node:worker_threads';
import { DowserError, messageOf } from '../../base/errors.js';
import { FairQueue } from '../../pool/fair-queue.js';
import { CORES, WorkerPool } from '../../pool/worker-pool.js';
import type { symbolJobs } from './jobs.js';

type Jobs = typeof symbolJobs;

/** When to start no more batches. */
export interface Cutoff {
  signal?: AbortSignal;
  /** By `performance.now()`. */
  deadline?: number;
}

/** Each takes about 50 MB while it lives. */
export const THREADS = Math.min(CORES, 4);
/** A batch is a fifth of a second of parsing, or as long of mere reading. */
const BATCH_BYTES: Record<keyof Jobs, number> = {
  parseFiles: 2 ** 18,
  findUses: 2 ** 21,
  screenFiles: 2 ** 24,
};
const FILE_BYTES = 1024;
/** Far above the second that a megabyte takes, since a thread may be starved. */
const HANG = { ms: 15_000, msPerByte: 0.01 };

/** See grammars.ts. */
const grammarLock = new Int32Array(new SharedArrayBuffer(4));

export class ParserPool {
  readonly #pool: WorkerPool<Jobs>;
  /** A job's clock starts only when a thread is free for it. */
  readonly #queue = new FairQueue(THREADS);

  constructor(entry: string, idleMs: number) {
    setEnvironmentData('grammarLock', grammarLock);
    this.#pool = new WorkerPool<Jobs>(entry, {
      maxThreads: THREADS,
      idleMs,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
  }

  /** Gives each file's result. A file that the deadline left out has none. */
  async map<File extends { size: number }, Name extends keyof Jobs>(
    job: Name,
    files: readonly File[],
    task: (batch: File[]) => Parameters<Jobs[Name]>[0],
    { signal, deadline = Infinity }: Cutoff = {},
  ): Promise<Map<File, Awaited<ReturnType<Jobs[Name]>>[number] | 'failed'>> {
    const results = new Map<File, Awaited<ReturnType<Jobs[Name]>>[number] | 'failed'>();
    const usage = { servedMs: 0 };
    const waiting = batches(files, BATCH_BYTES[job]);
    const work = async (): Promise<void> => {
      for (let batch; performance.now() < deadline && (batch = waiting.shift());) {
        signal?.throwIfAborted();
        const [input, ms] = [task(batch), HANG.ms + HANG.msPerByte * Math.min(bytesOf(batch), 2 ** 24)];
        try {
          const run = (): Promise<Awaited<ReturnType<Jobs[Name]>>> =>
            this.#pool.run(job, input, { signal: AbortSignal.timeout(Math.ceil(ms)) });
          const done = await this.#queue.run(usage, run);
          batch.forEach((file, index) => results.set(file, done[index]));
        } catch (error) {
          // A lack of descriptors is no fault of the files.
          if (error instanceof DowserError || /\bE[MN]FILE\b/.test(messageOf(error))) throw error;
          if (batch.length === 1) results.set(batch[0], 'failed');
          else waiting.push(...batch.map((file) => [file]));
        }
      }
    };
    await Promise.all(Array.from({ length: THREADS }, work));
    return results;
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}

export function bytesOf(files: readonly { size: number }[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

function batches<File extends { size: number }>(files: readonly File[], maxBytes: number): File[][] {
  const all: File[][] = [];
  let room = 0;
  for (const file of files) {
    const cost = file.size + FILE_BYTES;
    if (cost > room) {
      all.push([]);
      room = maxBytes;
    }
    all.at(-1)!.push(file);
    room -= cost;
  }
  return all;
}
