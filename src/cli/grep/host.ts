// What `dowser grep` is given to work with, and how a real process supplies it.
import { fstatSync, writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { messageOf, systemCode } from '../../base/errors.js';
import { say } from '../../base/stderr.js';

export interface Host {
  cwd: string;
  env: Record<string, string | undefined>;
  /** The descriptor of standard input. */
  stdin: number;
  /** Whether that is a file or a pipe, and so what to search when no path is given. */
  piped: boolean;
  /** Whether the output goes to a terminal. */
  terminal: boolean;
  /** The file that the output goes to, which must not be searched while it grows. Windows' ids overflow a number. */
  outputFile?: { dev: bigint; ino: bigint };
  /** Returns once the bytes are written, since their buffer is used again. Throws `ReaderGone` when nobody takes them. */
  write: (bytes: Buffer) => void;
  warn: (message: string) => void;
}

/** The reader of the output has had enough, as `head` does, which is no error. */
export class ReaderGone extends Error {}

/** "No such file or directory", without the call and the absolute path that Node adds. */
export function describeFailure(error: unknown): string {
  const text = /^E[A-Z]+: ([^,]+)/.exec(messageOf(error))?.[1];
  return text ? text[0].toUpperCase() + text.slice(1) : messageOf(error);
}

/** A parent may hand over a descriptor that does not block. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (systemCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function writeOut(bytes: Buffer): void {
  try {
    for (let at = 0; at < bytes.length;) at += whenReady(() => writeSync(1, bytes, at));
  } catch (error) {
    throw /^(?:EPIPE|EOF|ECONNRESET)$/.test(systemCode(error) ?? '') ? new ReaderGone() : error;
  }
}

export function processHost(): Host {
  const [input, output] = [fstatSync(0), fstatSync(1, { bigint: true })];
  const terminal = isatty(1);
  const windows = process.platform === 'win32';
  return {
    cwd: process.cwd(),
    env: process.env,
    stdin: 0,
    piped: windows ? !input.isCharacterDevice() : input.isFile() || input.isFIFO() || input.isSocket(),
    terminal,
    outputFile: output.isFile() ? output : undefined,
    // A Windows console shows bytes in its own code page, and only Node's stream converts them.
    write: terminal && windows ? (bytes) => process.stdout.write(Buffer.from(bytes)) : writeOut,
    warn: say,
  };
}
