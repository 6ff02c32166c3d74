// MCP over stdin and stdout. The SDK's own transport drops calls in flight at the end of stdin, and ends the
// session over one oversized message, so this one stands in for it.
import type { Readable } from 'node:stream';
import {
  INVALID_REQUEST,
  PARSE_ERROR,
  deserializeMessage,
  type JSONRPCMessage,
  type Server,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { splitLines } from '../base/lines.js';
import type { Front } from '../tools/front.js';
import { listenFollower, sendUpdate } from './resources.js';
import { createMcpServer } from './server.js';
import { maxMessageBytes, protocolError, tooLarge, type Serving } from './serving.js';

/** Writes to the real stdout, and calls `done` when the text has left or never can. */
type WriteOut = (text: string, done: () => void) => void;

class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Sees each message before the SDK does. */
  observe?: (message: JSONRPCMessage) => void;
  readonly #unanswered = new Set<unknown>();
  #onAnswered?: () => void;

  constructor(
    private readonly input: Readable,
    private readonly write: WriteOut,
    private readonly maxBytes: number,
  ) {}

  start(): Promise<void> {
    const receive = splitLines(
      this.maxBytes,
      (line) => this.#receive(line),
      () => this.#refuse(INVALID_REQUEST, tooLarge(this.maxBytes)),
    );
    // A last line counts even without its newline.
    this.input.on('data', receive).on('end', () => receive(Buffer.from('\n')));
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve) => {
      this.write(`${JSON.stringify(message)}\n`, () => {
        if (!('method' in message)) this.#settle(message.id);
        resolve();
      });
    });
  }

  /** Stops reading, and resolves once every request has its answer. */
  drain(): Promise<void> {
    this.input.pause();
    return new Promise((resolve) => (this.#unanswered.size > 0 ? (this.#onAnswered = resolve) : resolve()));
  }

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }

  #receive(line: string): void {
    if (line.trim() === '') return;
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line.trim());
    } catch (error) {
      const code = error instanceof SyntaxError ? PARSE_ERROR : INVALID_REQUEST;
      return this.#refuse(code, 'Each line must be one JSON-RPC 2.0 message.');
    }
    if ('method' in message) {
      if (message.method === 'notifications/cancelled') this.#settle(message.params?.requestId);
      // A subscription is a request that stays open until the end.
      else if ('id' in message && message.method !== 'subscriptions/listen') this.#unanswered.add(message.id);
    }
    this.observe?.(message);
    this.onmessage?.(message);
  }

  #refuse(code: number, message: string): void {
    this.write(`${JSON.stringify(protocolError(code, message))}\n`, () => undefined);
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id);
    if (this.#unanswered.size === 0) this.#onAnswered?.();
  }
}

export function serveOverStdio(front: Front, input: Readable, write: WriteOut): Serving {
  const transport = new LineTransport(input, write, maxMessageBytes(front.settings));
  let server: Server | undefined;
  transport.observe = listenFollower(front, (uri) => sendUpdate(server, uri));
  const handle = serveStdio(() => (server = createMcpServer(front, 'stdio')), {
    transport,
    onerror: (error) => front.log.warn(error.message),
  });
  return {
    ended: new Promise((resolve) => input.on('end', resolve).on('error', () => resolve())),
    async close() {
      await transport.drain();
      await handle.close();
    },
  };
}
