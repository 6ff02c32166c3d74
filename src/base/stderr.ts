// Messages for people, on stderr.
import { messageOf } from './errors.js';
import { loggerFrom, type Logger } from './log.js';

/** C0 and C1 controls but for tab and newline, and the marks that reorder text. */
const CONTROLS = /[^\t\n -~\u{a0}-\u{2029}\u{202f}-\u{2065}\u{206a}-\u{10ffff}]/gu;

/** Spells out the characters with which a file could move the cursor or retitle the window. */
export function harmless(text: string): string {
  return text.replace(CONTROLS, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
  });
}

let errors: NodeJS.WriteStream | undefined;

export function stderr(): NodeJS.WriteStream {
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
