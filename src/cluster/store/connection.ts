// Requests to OpenSearch, through whichever of its nodes answers.
//
// A frozen node neither answers nor fails, and OpenSearch's own `timeout` does not end a request that waits for one.
// So every request has a deadline here, and a slow read is also sent to the next node.
import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import type { Client } from '@opensearch-project/opensearch';
import { DowserError, messageOf } from '../../base/errors.js';
import type { ClusterSettings } from '../../config/settings.js';
import { clip } from '../../text/clip.js';

export interface Request {
  method: 'GET' | 'HEAD' | 'POST' | 'PUT';
  path: string;
  querystring?: Record<string, string | number | boolean>;
  body?: object;
  bulkBody?: string;
}

export interface Patience {
  signal?: AbortSignal;
  /** By `performance.now()`. */
  deadline: number;
}

/** What OpenSearch says of a request, or a part of one, that it did not carry out. */
export interface Cause {
  type?: string;
  reason?: string;
  root_cause?: Cause[];
}

interface Node {
  /** Without credentials. */
  origin: string;
  client: Client;
  shunnedUntil: number;
}

const HEDGE_MS = 1000;
const SHUN_MS = 30_000;
/** Too many requests, or a node or its proxy in trouble. */
const PASSING = [429, 502, 503, 504];

export class ClusterError extends DowserError {
  constructor(
    code: DowserError['code'],
    message: string,
    readonly fault: { status?: number; type?: string; passing?: boolean } = {},
  ) {
    super(code, message);
  }
}

export function refusalOf(status: number, cause: Cause = {}): ClusterError {
  const { type, reason = '' } = cause.root_cause?.[0] ?? cause;
  const said = `HTTP ${status}${type ? `, ${type}` : ''}${reason && `: ${clip(reason, 200)}`}`;
  if (status === 401 || status === 403) {
    const remedy = "Check DOWSER_CLUSTER_USER, DOWSER_CLUSTER_PASSWORD and that user's rights.";
    // The reason would name the user.
    return new ClusterError('refused', `The cluster refused access (HTTP ${status}). ${remedy}`, { status });
  }
  // A full disk is told as 429 too, and no wait mends it.
  const passing = PASSING.includes(status) && type !== 'cluster_block_exception';
  const message = `The cluster ${status === 429 && passing ? 'is busy' : 'failed'} (${said}). Check its health.`;
  return new ClusterError('unavailable', message, { status, type, passing });
}

export function isFault(error: unknown, type: string): boolean {
  return error instanceof ClusterError && error.fault.type === type;
}

function certificatesIn(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (cause) {
    throw new DowserError('invalid_input', `DOWSER_CLUSTER_CA_FILE cannot be read: ${messageOf(cause)}.`, {
      cause,
    });
  }
}

async function nodesOf(settings: ClusterSettings): Promise<Node[]> {
  const { Client } = await import('@opensearch-project/opensearch');
  const ssl = settings.clusterCaFile ? { ca: certificatesIn(settings.clusterCaFile) } : undefined;
  return settings.clusterUrls.map((text) => {
    const url = new URL(text);
    const username = settings.clusterUser ?? unescape(url.username);
    const password = settings.clusterPassword ?? unescape(url.password);
    const auth = username ? { username, password } : undefined;
    const client = new Client({ node: url.origin + url.pathname, auth, ssl, maxRetries: 0 });
    return { origin: url.origin, client, shunnedUntil: 0 };
  });
}

async function sendTo({ origin, client }: Node, request: Request, signal: AbortSignal): Promise<unknown> {
  const sending = client.transport.request(request, { requestTimeout: 2 ** 31 - 1 });
  // What `abort` gives back is the failing promise, which a listener must not return.
  const abort = (): void => void sending.abort();
  signal.addEventListener('abort', abort);
  let body: unknown;
  try {
    body = (await sending).body;
  } catch (error) {
    // The library's errors hold the request's headers, so none is kept as a cause.
    const { statusCode, body } =
      (error as { meta?: { statusCode?: number; body?: { error?: Cause } } }).meta ?? {};
    if (statusCode && statusCode >= 300) throw refusalOf(statusCode, body?.error);
    const message = `The cluster cannot be reached at ${origin} (${messageOf(error) || 'no connection'}). Check --cluster, and that it runs.`;
    throw new ClusterError('unavailable', message, { passing: true });
  } finally {
    signal.removeEventListener('abort', abort);
  }
  if (typeof body !== 'string') return body;
  throw new ClusterError('unavailable', `What answers at ${origin} is not OpenSearch. Check --cluster.`);
}

export class ClusterConnection {
  #nodes?: Promise<Node[]>;
  #turn = 0;

  constructor(private readonly settings: ClusterSettings) {}

  /** Goes to the next node when one fails, and after `hedgeMs` without giving up on the first. */
  async request<Reply>(request: Request, { signal, deadline }: Patience, hedgeMs = HEDGE_MS): Promise<Reply> {
    const nodes = await this.#inTurn();
    signal?.throwIfAborted();
    const tries = Math.max(2, nodes.length);
    const ended = new AbortController();
    const timers: NodeJS.Timeout[] = [];
    const asked: Node[] = [];
    return new Promise<Reply>((resolve, reject) => {
      const failures: ClusterError[] = [];
      const fail = (error: ClusterError): void => {
        if (!error.fault.passing) reject(error);
        else if (failures.push(error) < tries) askNext();
        // What a live node said tells more than that another is dead.
        else reject(failures.find(({ fault }) => fault.status) ?? error);
      };
      const askNext = (): void => {
        if (asked.length === tries || ended.signal.aborted) return;
        const node = nodes[asked.length % nodes.length];
        const at = asked.push(node) - 1;
        timers.push(setTimeout(() => asked.length === at + 1 && askNext(), hedgeMs * 2 ** Math.min(at, 3)));
        sendTo(node, request, ended.signal).then((reply) => {
          for (const slower of asked.slice(0, at)) slower.shunnedUntil = performance.now() + SHUN_MS;
          resolve(reply as Reply);
        }, fail);
      };
      const late = (): void => {
        const origins = [...new Set(asked.map(({ origin }) => origin))].join(', ');
        const message = `The cluster at ${origins} did not answer in time. A node may be frozen or overloaded: check its health.`;
        reject(new ClusterError('timeout', message, { passing: true }));
      };
      timers.push(setTimeout(late, deadline - performance.now()));
      signal?.addEventListener('abort', () => reject(signal.reason as Error), { signal: ended.signal });
      askNext();
    }).finally(() => {
      timers.forEach(clearTimeout);
      ended.abort();
    });
  }

  async close(): Promise<void> {
    const nodes = await this.#nodes?.catch(() => undefined);
    await Promise.all(nodes?.map(({ client }) => client.close()) ?? []);
  }

  /** Each request starts at another node. Those that were lately slow or dead come last. */
  async #inTurn(): Promise<Node[]> {
    const nodes = await (this.#nodes ??= nodesOf(this.settings));
    const first = this.#turn++ % nodes.length;
    const shunned = ({ shunnedUntil }: Node): number => Number(shunnedUntil > performance.now());
    return [...nodes.slice(first), ...nodes.slice(0, first)].sort((a, b) => shunned(a) - shunned(b));
  }
}
