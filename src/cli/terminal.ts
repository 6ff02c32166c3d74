// Writing for people: stdout for results, stderr for everything else.
import { messageOf } from '../base/errors.js';
import { loggerFrom, type Logger } from '../base/log.js';

/** C0 and C1 controls but for tab and newline, and the marks that reorder text. */
const CONTROLS = /[^\t\n -~\u{a0}-\u{2029}\u{202f}-\u{2065}\u{206a}-\u{10ffff}]/gu;

/** Spells out the characters with which a file could move the cursor or retitle the window. */
export function harmless(text: string): string {
  return text.replace(CONTROLS, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
  });
}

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

let errors: NodeJS.WriteStream | undefined;

function stderr(): NodeJS.WriteStream {
  // With stderr closed there is nowhere left to complain.
  return (errors ??= process.stderr.on('error', () => undefined));
}

export function say(message: string): void {
  stderr().write(`dowser: ${harmless(message)}\n`);
}

/** Waits for what is still queued for stderr, which is asynchronous on some platforms. */
export function flush(): Promise<void> {
  return new Promise((resolve) => (errors?.writableLength ? errors.write('', () => resolve()) : resolve()));
}

/** Warnings and errors, one line each. */
export const terminalLog: Logger = loggerFrom((level, message, details) => {
  if (level === 'debug' || level === 'info') return;
  const {
    err,
    error = err,
    ...rest
  } = (details instanceof Error ? { err: details } : { ...details }) as Details;
  const extra = Object.keys(rest).length > 0 && JSON.stringify(rest);
  say([message, error !== undefined && messageOf(error), extra].filter(Boolean).join(': '));
});

type Details = Record<string, unknown>;
