// The nodes that run.js started. Each test file has indexes of its own on them.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Dowser, RunOptions, Server } from '../support/server.js';

export const NODES: { url: string; pid: number }[] = JSON.parse(process.env.CLUSTER_NODES ?? '[]');

export async function admin(method: string, path: string, body?: object): Promise<any> {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(NODES[0].url + path, { method, headers, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return response.json();
}

export class TestCluster {
  readonly prefix = `test-${randomUUID().slice(0, 8)}`;

  constructor(private readonly dowser: Dowser) {}

  options(env: Record<string, string> = {}, flags: string[] = []): RunOptions {
    const own = {
      DOWSER_CLUSTER_URL: NODES.map(({ url }) => url).join(),
      DOWSER_CLUSTER_PREFIX: this.prefix,
    };
    return { env: { ...own, DOWSER_CLUSTER_SHARDS: '2', ...env }, flags };
  }

  /** Starts publishing a folder of the sandbox. */
  start(folder: string, args: string[] = [], env?: Record<string, string>) {
    return this.dowser.spawn(['publish', ...args], {
      ...this.options(env),
      cwd: this.dowser.sandbox.path(folder),
    });
  }

  async publish(folder: string, args?: string[], env?: Record<string, string>) {
    const done = await this.start(folder, args, env).done;
    if (done.code !== 0) throw new Error(`publish ${folder} failed: ${done.stderr}`);
    return done;
  }

  async documents(repository: string): Promise<number> {
    await admin('POST', `/${this.prefix}-files-*/_refresh`);
    return (await admin('POST', `/${this.prefix}-files-*/_count`, { query: { term: { repository } } })).count;
  }

  async editHead(repository: string, edit: (head: any) => void) {
    const path = `/${this.prefix}-repositories/_doc/${repository}`;
    const { _source: head } = await admin('GET', path);
    edit(head);
    await admin('PUT', `${path}?refresh=true`, head);
  }
}

export async function allPages(server: Server, tool: string, args: object) {
  const pages: any[] = [];
  do pages.push(await server.data(tool, { ...args, cursor: pages.at(-1)?.next_cursor }));
  while (pages.at(-1).next_cursor);
  return { last: pages.at(-1), result: pages.flatMap(({ result }) => result) };
}

type Interception = { status: number; body: object } | undefined | void;

/** Stands before the first node for one test. `intercept` may delay a request, or answer in the node's place. */
export async function useProxy(
  intercept: (request: IncomingMessage, body: string) => Interception | Promise<Interception>,
) {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const own = await intercept(request, body);
    const headers = { 'content-type': request.headers['content-type'] ?? 'application/json' };
    const real = own
      ? undefined
      : await fetch(NODES[0].url + request.url, { method: request.method, headers, body: body || undefined });
    response.writeHead((own ?? real!).status, { 'content-type': 'application/json' });
    response.end(own ? JSON.stringify(own.body) : await real!.text());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => (server.close(), server.closeAllConnections()));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
