// What the tests of the transports share.
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const WITH_FIXTURE = ['--plugin', fileURLToPath(new URL('fixture-plugin.js', import.meta.url))];

export const initialize = (protocolVersion = '2025-06-18') => ({
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion, capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
});

export const toolCall = (id: number, name: string, args = {}) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: args },
});

export const asLines = (...messages: object[]) =>
  messages.map((message) => `${JSON.stringify(message)}\n`).join('');

export const parseLines = (output: string) =>
  output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Resolves at the response's head. Unlike `fetch`, it lets a test set `Host` and leave a stream unread. */
export function open(
  url: string,
  headers: Record<string, string> = {},
  body?: object | string,
  method?: string,
) {
  const all = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...headers,
  };
  return new Promise<import('node:http').IncomingMessage>((resolve, reject) => {
    request(url, { method: method ?? (body === undefined ? 'GET' : 'POST'), headers: all }, resolve)
      .on('error', reject)
      .end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}

export async function send(...args: Parameters<typeof open>) {
  const response = await open(...args);
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** Opens /sse. `received()` gives what the stream has carried so far. */
export async function openSse(origin: string) {
  const stream = await open(`${origin}/sse`);
  let received = '';
  stream.setEncoding('utf8').on('error', () => undefined);
  await new Promise((resolve) => stream.on('data', (chunk) => resolve((received += chunk))));
  return { stream, endpoint: origin + /data: (\S+)/.exec(received)![1], received: () => received };
}
