// Reading a request's body, and refusing a request.
import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  INVALID_REQUEST,
  PARSE_ERROR,
  isJsonContentType,
  parseJSONRPCMessage,
} from '@modelcontextprotocol/server';
import { protocolError, tooLarge } from '../serving.js';

/** A request that is turned away. The server's one handler sends it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
    readonly code = -32000,
    /** The malformed message, for its id. */
    readonly request?: unknown,
  ) {
    super(message);
  }
}

export function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function sendRefusal(
  response: ServerResponse,
  { status, message, headers, code, request }: Refusal,
): void {
  sendJson(response, status, protocolError(code, message, request), headers);
}

/** A JSON body of any shape. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  if (!isJsonContentType(request.headers['content-type'])) {
    throw new Refusal(415, 'Send the body as Content-Type: application/json.');
  }
  if (Number(request.headers['content-length']) > maxBytes) throw new Refusal(413, tooLarge(maxBytes));
  const chunks: Buffer[] = [];
  let size = 0;
  await new Promise((resolve, reject) => {
    // The rest of a long body is read and dropped, or its sender would see a reset in place of the refusal.
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else reject(new Refusal(413, tooLarge(maxBytes)));
    });
    request.on('end', resolve).on('error', () => reject(new Refusal(400, 'The body was cut short.')));
  });
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Refusal(400, 'The body is not valid JSON.', {}, PARSE_ERROR);
  }
}

/** A JSON-RPC message, or a batch of them. */
export async function readJson(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const body = await readBody(request, maxBytes);
  try {
    if (!Array.isArray(body)) parseJSONRPCMessage(body);
    return body;
  } catch {
    throw new Refusal(400, 'The body is not a JSON-RPC 2.0 message.', {}, INVALID_REQUEST, body);
  }
}

/** Where the client is, for the audit log. */
export function peerOf(request: IncomingMessage): string {
  return request.socket.remoteAddress ?? 'http';
}
