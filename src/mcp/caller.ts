// Turns an MCP request's context into what the tool gate knows of a caller.
import type { LoggingLevel, ServerContext } from '@modelcontextprotocol/server';
import type { Progress } from '../base/call.js';
import { loggerFrom, type Logger, type LogLevel } from '../base/log.js';
import type { Caller } from '../tools/registry.js';

const LEVELS: Record<LogLevel, LoggingLevel> = {
  debug: 'debug',
  info: 'info',
  warn: 'warning',
  error: 'error',
};

/** A notification fails only when the client has gone, and then the call is cancelled anyway. */
const ignore = (): void => undefined;

/** Log lines go to the client, at the level that it asked for, and to `log` too. */
export function callerOf({ mcpReq: request }: ServerContext, client: string, log: Logger): Caller {
  const progressToken = request._meta?.progressToken;
  let reported = -Infinity;
  const onProgress = ({ done, total, message }: Progress): void => {
    // The protocol wants each figure above the last.
    if (progressToken === undefined || !(done > reported)) return;
    reported = done;
    const params = { progressToken, progress: done, total, message };
    request.notify({ method: 'notifications/progress', params }).catch(ignore);
  };
  return {
    client,
    signal: request.signal,
    onProgress,
    log: loggerFrom((level, message, details) => {
      log[level](details ?? message, details && message);
      request.log(LEVELS[level], details ? { ...details, message } : message).catch(ignore);
    }),
  };
}
