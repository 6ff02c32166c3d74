// Answers a run of tool calls without the SDK's layers, which check each message eight times and take longer than
// a small search. It serves connections of the revisions that begin with `initialize`.
//
// It opens once the SDK has passed a call on, and any other message closes it again. So the SDK has seen all that
// came before a call that is taken here.
import type { JSONRPCMessage, ServerContext } from '@modelcontextprotocol/server';
import type { ToolReply } from '../tools/tool.js';

type Arguments = Record<string, unknown>;
export type CallTool = (
  name: string,
  args: Arguments | undefined,
  context: ServerContext,
) => Promise<ToolReply>;

/** Keys of `_meta` with which a request asks something of the protocol itself. */
const RESERVED = 'io.modelcontextprotocol/';

function isRecord(value: unknown): value is Arguments {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isId(value: unknown): value is string | number {
  return typeof value === 'string' || Number.isSafeInteger(value);
}

function isPlainMeta(meta: unknown): boolean {
  if (!isRecord(meta)) return false;
  return isId(meta.progressToken ?? 0) && !Object.keys(meta).some((key) => key.startsWith(RESERVED));
}

export class CallShortcut {
  #open?: { context: ServerContext; call: CallTool };
  readonly #running = new Map<unknown, AbortController>();

  constructor(private readonly send: (answer: JSONRPCMessage) => void) {}

  /** `context` is that of a call which came through the SDK. Later calls log and notify through it. */
  open(context: ServerContext, call: CallTool): void {
    if (context.mcpReq.envelope === undefined) this.#open = { context, call };
  }

  /** Is shown every message, unchecked. Gives true for those that it answers. */
  take(message: unknown): boolean {
    const open = this.#open;
    this.#open = undefined;
    if (!isRecord(message) || !isRecord(message.params)) return false;
    const { jsonrpc, id, method, params } = message;
    if (method === 'notifications/cancelled') this.#running.get(params.requestId)?.abort();
    if (!open || method !== 'tools/call' || jsonrpc !== '2.0' || !isId(id)) return false;
    const { name, arguments: args = {}, _meta = {}, ...others } = params;
    if (typeof name !== 'string' || !isRecord(args) || !isPlainMeta(_meta) || Object.keys(others).length > 0)
      return false;

    this.#open = open;
    const controller = new AbortController();
    this.#running.set(id, controller);
    const { signal } = controller;
    const mcpReq = { ...open.context.mcpReq, id, _meta, signal } as ServerContext['mcpReq'];
    void open.call(name, args, { ...open.context, mcpReq }).then((result) => {
      this.#running.delete(id);
      if (!signal.aborted) this.send({ jsonrpc, id, result: { ...result } });
    });
    return true;
  }

  /** Cancels the calls in flight. */
  close(): void {
    for (const controller of this.#running.values()) controller.abort();
  }
}
