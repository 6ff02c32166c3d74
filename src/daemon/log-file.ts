// The daemon's log: JSON lines in one file and its predecessor, so its size has a cap.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { systemCode } from '../base/errors.js';
import { loggerFrom, type Logger } from '../base/log.js';

const MAX_LOG_BYTES = 1024 * 1024;
const MAX_LINE_CHARS = 16_384;
/** The numbers that log viewers know from pino and bunyan. */
const LEVELS = { info: 30, warn: 40, error: 50 };

function plain(_: string, value: unknown): unknown {
  return value instanceof Error ? { ...value, message: value.message, stack: value.stack } : value;
}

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
  return loggerFrom((level, msg, details) => {
    if (level === 'debug') return;
    const line = { level: LEVELS[level], time: new Date(), pid: process.pid, ...details, msg };
    write(`${JSON.stringify(line, plain)}
`);
  });
}
