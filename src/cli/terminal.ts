// A command's results, on stdout.
import { harmless, stderr } from '../base/stderr.js';

/** `text` as it is for a pipe, and made harmless for a terminal. */
export function shown(text: string): string {
  return process.stdout.isTTY ? harmless(text.replaceAll('\r\n', '\n')) : text;
}

let writeOut: typeof process.stdout.write | undefined;

/** Writes to the real stdout, even after `reserveStdout`. */
export function write(text: string, done: (error?: Error | null) => void): void {
  // Each write's own callback gets the error.
  writeOut ??= process.stdout.on('error', () => undefined).write.bind(process.stdout);
  writeOut(text, done);
}

/** Resolves to false when the reader has gone, as `head` does, which is no error. */
export function print(text: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    write(text, (error?: NodeJS.ErrnoException | null) => {
      if (!error) resolve(true);
      else if (/^(?:EPIPE|EOF|ECONNRESET|ERR_STREAM_DESTROYED)$/.test(error.code ?? '')) resolve(false);
      else reject(error);
    });
  });
}

/** Sends whatever a plugin or a worker prints to stderr, so that only `write` and `print` reach stdout. */
export function reserveStdout(): void {
  write('', () => undefined);
  process.stdout.write = stderr().write.bind(process.stderr);
}
