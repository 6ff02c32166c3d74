// The worker's side of a pool: runs a named job and sends its result or expected failure back as data.
import { Console } from 'node:console';
import type { MessagePort } from 'node:worker_threads';
import type { Progress } from '../base/call.js';
import { DowserError, errorToData, type ErrorData } from '../base/errors.js';

export type Job = (input: never, report: (progress: Progress) => void) => unknown;

export interface JobMessage {
  job: string;
  input: unknown;
  progressPort?: MessagePort;
}

/** Does nothing, but needs a thread. */
export const NO_JOB: JobMessage = { job: '', input: undefined };

export type JobOutcome = { value: unknown } | { error: ErrorData };

/**
 * Makes the default export of a file in `workers/`.
 *
 * @example export default serveJobs({ summariseLog });
 */
export function serveJobs(jobs: Record<string, Job>): (message: JobMessage) => Promise<JobOutcome> {
  globalThis.console = new Console(process.stderr);
  return async ({ job, input, progressPort }) => {
    if (job === NO_JOB.job) return { value: undefined };
    try {
      return { value: await jobs[job](input as never, (progress) => progressPort?.postMessage(progress)) };
    } catch (error) {
      // A thrown error would lose its class and code on the way.
      if (error instanceof DowserError) return { error: errorToData(error) };
      throw error;
    } finally {
      progressPort?.close();
    }
  };
}
