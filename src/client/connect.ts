// One interface for listing and calling tools, used by `dowser tools`, `call` and `chat`. Behind it is either this
// process's own tools, or any MCP server that is reached by a URL or started by a command.
import type { Client, Transport } from '@modelcontextprotocol/client';
import type { CallOptions } from '../base/call.js';
import { DowserError, messageOf } from '../base/errors.js';
import { VERSION } from '../base/version.js';
import type { Front } from '../tools/front.js';
import type { Annotations, ToolReply } from '../tools/tool.js';
import { splitCommand } from './command-line.js';

export interface ListedTool {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
  annotations?: Partial<Annotations>;
}

export interface Connection {
  /** The instructions that the server gives for models. */
  instructions?: string;
  listTools(): Promise<ListedTool[]>;
  callTool(name: string, args: Record<string, unknown>, options?: CallOptions): Promise<ToolReply>;
  close(): Promise<void>;
}

export type Target = { url: string; headers: Record<string, string> } | { command: string };

/** An hour, so in effect no limit: the server has its own deadlines, and a person can press Ctrl-C. */
const CALL_TIMEOUT_MS = 3_600_000;

/** Calls this process's own tools directly, without MCP in between. */
export function connectToFront(front: Front, instructions?: string): Connection {
  return {
    instructions,
    listTools: () => Promise.resolve(front.registry.list()),
    callTool: (name, args, options) => front.registry.call(name, args, { ...options, client: 'cli' }),
    close: () => front.close(),
  };
}

/**
 * @example
 * const connection = await connect({ url: 'http://127.0.0.1:8000/mcp', headers: {} });
 */
export async function connect(target: Target): Promise<Connection> {
  const client = await firstThatConnects(target);
  return {
    instructions: client.getInstructions(),
    listTools: async () => (await client.listTools()).tools,
    callTool: async (name, args, { signal, onProgress } = {}) =>
      (await client.callTool(
        { name, arguments: args },
        {
          signal,
          timeout: CALL_TIMEOUT_MS,
          onprogress: onProgress && (({ progress, ...rest }) => onProgress({ done: progress, ...rest })),
        },
      )) as ToolReply,
    close: () => client.close(),
  };
}

async function firstThatConnects(target: Target): Promise<Client> {
  const { Client } = await import('@modelcontextprotocol/client');
  const failures: unknown[] = [];
  for (const transport of await transportsFor(target)) {
    // The newest protocol is only negotiated over Streamable HTTP. On stdio, probing for it would start the command
    // twice.
    const mode = 'url' in target && 'terminateSession' in transport ? 'auto' : 'legacy';
    const client = new Client({ name: 'dowser', version: VERSION }, { versionNegotiation: { mode } });
    try {
      await client.connect(transport);
      return client;
    } catch (error) {
      failures.push(error);
      await transport.close();
    }
  }
  const [cause] = failures;
  const name = 'url' in target ? target.url : target.command;
  const reason = reasonOf(cause);
  throw new DowserError('unavailable', `Cannot connect to ${name}: ${reason}. ${remedyFor(target, reason)}`, {
    cause,
  });
}

function remedyFor(target: Target, reason: string): string {
  if ('command' in target) return 'Check that it starts an MCP server on stdio.';
  // The first form is Streamable HTTP's, and the second is SSE's.
  if (!/HTTP 401|\(401\)/.test(reason))
    return 'Check that the server is running, and the URL, which usually ends in /mcp.';
  return Object.keys(target.headers).length > 0
    ? "The token was refused. Check that MCP_AUTH_TOKEN is the same as the server's."
    : "Set MCP_AUTH_TOKEN to the server's token.";
}

/**
 * The message of the innermost cause. The SDK and `fetch` each wrap an error such as a refused connection in a vaguer
 * one.
 */
function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error instanceof Error && error.cause ? reasonOf(error.cause) : messageOf(error);
}

/** The transports that may reach `target`, in the order in which to try them. */
async function transportsFor(target: Target): Promise<Transport[]> {
  if ('command' in target) {
    const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
    const [command, ...args] = splitCommand(target.command);
    // The whole environment is passed on, since the user typed this command and expects it to run as in their shell.
    return [new StdioClientTransport({ command, args, env: process.env as Record<string, string> })];
  }
  const url = URL.parse(target.url);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new DowserError(
      'invalid_input',
      `--url must be like http://127.0.0.1:8000/mcp, not ${target.url}.`,
    );
  }
  const { SSEClientTransport, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const options = { requestInit: { headers: target.headers } };
  const both = [new StreamableHTTPClientTransport(url, options), new SSEClientTransport(url, options)];
  return /\/sse\/?$/.test(url.pathname) ? both.reverse() : both;
}
