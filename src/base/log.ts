// The logger's shape. Entry points choose where the lines go; nothing logs to stdout.

type Write = (details: object | string, message?: string) => void;

/** Each level takes a message, or details and then a message. */
export interface Logger {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}

export type LogLevel = keyof Logger;

/** A logger that hands each line to `write`. */
export function loggerFrom(write: (level: LogLevel, message: string, details?: object) => void): Logger {
  const at =
    (level: LogLevel): Write =>
    (details, message) =>
      typeof details === 'string' ? write(level, details) : write(level, message ?? '', details);
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}
