// What the stdio and HTTP servers have in common.
import type { Settings } from '../config/settings.js';

export interface Serving {
  /** Resolves if the server runs out of clients for good, as at the end of stdin. */
  ended: Promise<void>;
  /** Takes no new calls, answers those in flight, and stops. */
  close(): Promise<void>;
}

/** Room for the largest write, even when JSON spells each Chinese character with six bytes. */
export function maxMessageBytes({ maxFileBytes }: Settings): number {
  return 2 * maxFileBytes + 4 * 1024 * 1024;
}

export function tooLarge(maxBytes: number): string {
  return `The message is larger than ${maxBytes} bytes. Send less, or raise MCP_MAX_FILE_BYTES on the server.`;
}

/** A JSON-RPC error that belongs to no request. */
export function protocolError(code: number, message: string): object {
  return { jsonrpc: '2.0', id: null, error: { code, message } };
}
