// A loopback HTTP server that stands in for an outside service, and records what it is asked.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

interface MockRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  json: any;
  at: number;
}

export interface MockReply {
  status?: number;
  headers?: Record<string, string>;
  /** A string is sent as HTML, bytes as they are, and anything else as JSON. */
  body?: unknown;
}

export type Responder = MockReply | ((request: MockRequest) => MockReply | Promise<MockReply>);

export const NEVER: Responder = () => new Promise(() => {});

export class MockService {
  requests: MockRequest[] = [];
  connections = 0;
  #script: Responder[] = [{ status: 404 }];
  readonly #server = createServer(async (incoming, outgoing) => {
    const sent = await text(incoming);
    const request = {
      method: incoming.method!,
      url: new URL(incoming.url!, this.url),
      headers: incoming.headers,
      json: sent && JSON.parse(sent),
      at: performance.now(),
    };
    const responder = this.#script[this.requests.push(request) - 1] ?? this.#script.at(-1);
    const {
      status = 200,
      headers,
      body = '',
    } = typeof responder === 'function' ? await responder(request) : responder;
    const raw = typeof body === 'string' || body instanceof Uint8Array;
    outgoing.writeHead(status, { 'content-type': raw ? 'text/html' : 'application/json', ...headers });
    outgoing.end(raw ? body : JSON.stringify(body));
  }).on('connection', () => this.connections++);

  static async start() {
    const mock = new MockService();
    await once(mock.#server.listen(0, '127.0.0.1'), 'listening');
    mock.port = (mock.#server.address() as AddressInfo).port;
    return mock;
  }

  port = 0;

  get host() {
    return `127.0.0.1:${this.port}`;
  }

  get url() {
    return `http://${this.host}`;
  }

  /** Forgets earlier requests and answers the next ones in turn. The last answer repeats. */
  answer(...script: Responder[]) {
    this.#script = script;
    this.requests = [];
    this.connections = 0;
  }

  async close() {
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }
}
