// A process's memory and CPU time, as Linux reports them.
import { readdirSync, readFileSync } from 'node:fs';

export function memoryMb(pid: number): { resident: number; peak: number } {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field: string): number =>
    (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)![1]) * 1024) / 1e6;
  return { resident: megabytes('VmRSS'), peak: megabytes('VmHWM') };
}

/** Summed over the threads that are alive. */
export function cpuMs(pid: number): number {
  const ofThread = (task: string): number =>
    parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8')) / 1e6;
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + ofThread(task), 0);
}
