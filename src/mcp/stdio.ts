// Serves MCP over stdin and stdout. This replaces the SDK's stdio transport, which drops running calls when stdin ends,
// and closes the whole session when one message is too large.
import type { Readable } from 'node:stream';
import {
  INVALID_REQUEST,
  PARSE_ERROR,
  parseJSONRPCMessage,
  type JSONRPCMessage,
  type Server,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { splitLines } from '../base/lines.js';
import { trimMemoryWhenQuiet } from '../base/trim-memory.js';
import type { Front } from '../tools/front.js';
import { listenFollower, sendUpdate } from './resources.js';
import type { RootsListener } from './roots.js';
import { createMcpServer } from './server.js';
import { maxMessageBytes, protocolError, tooLarge, type Serving } from './serving.js';

/** Writes to the real stdout, and calls `done` once the text has been written or the write has failed. */
type WriteOut = (text: string, done: () => void) => void;

/** Collects the answers to one line of input: a single request's answer, or those of all requests in a batch. */
interface Reply {
  batched: boolean;
  answers: object[];
  /**
   * How many of the line's requests are unanswered, plus one until the whole line has been processed. At 0 the reply is
   * sent.
   */
  open: number;
}

/** The only version of MCP that allows JSON-RPC batches. */
const BATCH_REVISION = '2025-03-26';
/**
 * Loading leaves the heap so nearly full that V8 would collect it during one of the first calls. A front's heap is
 * small, so a short pause between calls is time enough to do that beforehand.
 */
const TRIM_MS = 1000;
const ONE_MESSAGE = 'Each line must be one JSON-RPC 2.0 message.';

class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Sees each message before the SDK does. */
  observe?: (message: JSONRPCMessage) => void;
  /** The reply that each running request belongs to, by the request's id. */
  readonly #unanswered = new Map<unknown, Reply>();
  #written = Promise.resolve();
  #takesBatches = false;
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
    if ('method' in message || !this.#unanswered.has(message.id)) return this.#write(message);
    this.#settle(message.id, message);
    return this.#written;
  }

  /** Stops reading stdin, and resolves once every running request has been answered and its answer written. */
  async drain(): Promise<void> {
    this.input.pause();
    if (this.#unanswered.size > 0) await new Promise<void>((resolve) => (this.#onAnswered = resolve));
    await this.#written;
  }

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }

  #receive(line: string): void {
    if (line.trim() === '') return;
    let value: unknown;
    try {
      value = JSON.parse(line.trim());
    } catch {
      return this.#refuse(PARSE_ERROR, ONE_MESSAGE);
    }
    const batched = this.#takesBatches && Array.isArray(value) && value.length > 0;
    const reply: Reply = { batched, answers: [], open: 1 };
    for (const item of batched ? (value as unknown[]) : [value]) this.#accept(item, reply);
    this.#advance(reply);
  }

  #accept(item: unknown, reply: Reply): void {
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(item);
    } catch {
      return void reply.answers.push(protocolError(INVALID_REQUEST, ONE_MESSAGE, item));
    }
    if ('method' in message) {
      const { method, params } = message;
      if (method === 'initialize') this.#takesBatches = params?.protocolVersion === BATCH_REVISION;
      if (method === 'notifications/cancelled') this.#settle(params?.requestId);
      // A subscription's request is not answered until the connection ends, so `drain` must not wait for it.
      else if ('id' in message && method !== 'subscriptions/listen' && !this.#unanswered.has(message.id)) {
        this.#unanswered.set(message.id, reply);
        reply.open++;
      }
    }
    this.observe?.(message);
    this.onmessage?.(message);
  }

  /** Marks a request as finished. A cancelled request is finished without an answer. */
  #settle(id: unknown, answer?: object): void {
    const reply = this.#unanswered.get(id);
    if (!reply) return;
    this.#unanswered.delete(id);
    if (answer) reply.answers.push(answer);
    this.#advance(reply);
  }

  #advance(reply: Reply): void {
    if (--reply.open > 0) return;
    if (reply.answers.length > 0) void this.#write(reply.batched ? reply.answers : reply.answers[0]);
    if (this.#unanswered.size === 0) this.#onAnswered?.();
  }

  #refuse(code: number, message: string): void {
    void this.#write(protocolError(code, message));
  }

  #write(value: object): Promise<void> {
    return (this.#written = new Promise((resolve) => this.write(`${JSON.stringify(value)}\n`, resolve)));
  }
}

/** Starts serving. With `onRoots`, the client is asked which folders it has open, and `onRoots` receives them. */
export function serveOverStdio(
  front: Front,
  input: Readable,
  write: WriteOut,
  onRoots?: RootsListener,
): Serving {
  const transport = new LineTransport(input, write, maxMessageBytes(front.settings));
  input.on('data', trimMemoryWhenQuiet(TRIM_MS));
  let server: Server | undefined;
  transport.observe = listenFollower(front, (uri) => sendUpdate(server, uri));
  const handle = serveStdio(() => (server = createMcpServer(front, 'stdio', onRoots)), {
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
