// Tells one state of a file from another, so that no answer outlives the bytes it came from.
import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { DowserError } from '../base/errors.js';
import { explained } from '../workspace/failures.js';

export interface FileState {
  path: string;
  absolute: string;
  size: number;
  stamp: string;
  /** For this long, another write could still leave the same stamp. */
  unsettledMs: number;
}

/** Clocks that stamp files tick every 16 ms at worst, but FAT and some shares count in seconds or in twos. */
const TICK_MS = { fine: 25, coarse: 2100 };

export async function fileState(workspace: string, path: string): Promise<FileState> {
  const absolute = resolve(workspace, path);
  // The clock is read first, so that a pause here cannot make a young stamp look settled.
  const now = Date.now();
  const stats = await explained(`read ${path}`, async () => {
    await access(absolute, constants.R_OK);
    return stat(absolute, { bigint: true });
  });
  if (!stats.isFile()) {
    throw new DowserError('invalid_input', `${path || '.'} is not a regular file. Give the path of one.`);
  }
  const tick = stats.ctimeNs % 10_000_000n === 0n ? TICK_MS.coarse : TICK_MS.fine;
  const age = Math.min(...[stats.ctimeMs, stats.mtimeMs].map((time) => Math.abs(now - Number(time))));
  const stamp = [stats.size, stats.mtimeNs, stats.ctimeNs, stats.ino].join(' ');
  return { path, absolute, size: Number(stats.size), stamp, unsettledMs: Math.max(0, tick - age) };
}

/** Reads again when a file changed meanwhile. `steady` is false if one changed during the last try too. */
export async function readSteadily<Value>(
  workspace: string,
  paths: string[],
  read: (files: FileState[]) => Promise<Value>,
): Promise<{ value: Value; files: FileState[]; steady: boolean }> {
  const states = (): Promise<FileState[]> => Promise.all(paths.map((path) => fileState(workspace, path)));
  for (let last = false; ; last = true) {
    const files = await states();
    const isSteady = async (): Promise<boolean> =>
      (await states()).every(({ stamp }, index) => stamp === files[index].stamp);
    try {
      const value = await read(files);
      const steady = await isSteady();
      if (steady || last) return { value, files, steady };
    } catch (error) {
      // Half a write can look like any fault. A crashed thread, which is no DowserError, also gets another try.
      const final =
        error instanceof DowserError && (['timeout', 'cancelled'].includes(error.code) || (await isSteady()));
      if (last || final) throw error;
    }
  }
}

export const CHANGING =
  'A file kept changing while it was read, so this may mix two states of it. Ask again later.';
