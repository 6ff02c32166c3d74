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

/** A JSON-RPC error. It bears the id of the malformed request that it answers, or else its sender would wait for ever. */
export function protocolError(code: number, message: string, request?: unknown): object {
  const { id, result, error } = (request ?? {}) as Record<string, unknown>;
  const isRequest = ['string', 'number'].includes(typeof id) && result === undefined && error === undefined;
  return { jsonrpc: '2.0', id: isRequest ? id : null, error: { code, message } };
}
