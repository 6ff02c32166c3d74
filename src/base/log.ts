// The logger's shape. Entry points choose where the lines go; nothing logs to stdout.

type Write = (details: object | string, message?: string) => void;

/** The part of pino's interface that Dowser uses. */
export interface Logger {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}
