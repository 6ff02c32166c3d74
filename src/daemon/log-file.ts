// The daemon's log: JSON lines in one file and its predecessor, so its size has a cap.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { pino } from 'pino';
import { systemCode } from '../base/errors.js';
import type { Logger } from '../base/log.js';

const MAX_LOG_BYTES = 1024 * 1024;
const MAX_LINE_CHARS = 16_384;

export function openLogFile(path: string): Logger {
  const write = (line: string): void => {
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      if (size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}\n` : line);
    } catch (error) {
      // A full, read-only or deleted cache folder costs the log and nothing else.
      if (!systemCode(error)) throw error;
    }
  };
  return pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime }, { write });
}
