// What the handlers of resources and prompts share: the gate, and failures in the protocol's terms.
import { INTERNAL_ERROR, INVALID_PARAMS, ProtocolError } from '@modelcontextprotocol/server';
import type { ServerContext } from '@modelcontextprotocol/server';
import { DowserError, messageOf, type ErrorCode } from '../base/errors.js';
import type { Caller } from '../tools/registry.js';

export type CallerOf = (context: ServerContext) => Caller;

const CALLERS_FAULTS: ErrorCode[] = ['invalid_input', 'not_found', 'refused', 'limit'];

/** Only tools have `isError`; other requests fail with a JSON-RPC error. `uri` marks a missing resource as one. */
export async function answer<Result>(work: () => Result | Promise<Result>, uri?: string): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    const code = error instanceof DowserError ? error.code : undefined;
    const data = code === 'not_found' && uri !== undefined ? { uri } : undefined;
    throw new ProtocolError(
      code && CALLERS_FAULTS.includes(code) ? INVALID_PARAMS : INTERNAL_ERROR,
      messageOf(error),
      data,
    );
  }
}
