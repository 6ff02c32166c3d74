// Asks a client on stdio for its roots: the folders that it has open.
import { fileURLToPath } from 'node:url';
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  inputResponse,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';

/** Gets the client's local roots, each time that they may have changed; undefined when it did not say. */
export type RootsListener = (folders: Promise<string[] | undefined>) => void;

/** Gives the answer to a tool call that has to ask the client first. */
export type BeforeCall = (context: ServerContext) => InputRequiredResult | undefined;

/** Calls wait for the answer, so a client that never gives one must not hold them for long. */
const ANSWER_MS = 5000;

export function followRoots(server: Server, listener: RootsListener): BeforeCall {
  let asked = false;
  const ask = (): void => {
    asked = true;
    if (!server.getClientCapabilities()?.roots) return listener(Promise.resolve(undefined));
    listener(
      server.listRoots(undefined, { timeout: ANSWER_MS }).then(
        ({ roots }) => foldersOf(roots),
        () => undefined,
      ),
    );
  };
  server.oninitialized = ask;
  server.setNotificationHandler('notifications/roots/list_changed', ask);

  // Since 2026-07-28 a server can ask only in its answer to a call, which the client then repeats.
  return ({ mcpReq: { envelope, inputResponses } }) => {
    if (asked) return undefined;
    const capabilities = (envelope as Record<string, { roots?: object }> | undefined)?.[
      CLIENT_CAPABILITIES_META_KEY
    ];
    if (capabilities?.roots && !inputResponses)
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const response = inputResponse(inputResponses, 'roots');
    if (response.kind === 'roots') {
      asked = true;
      listener(Promise.resolve(foldersOf(response.roots)));
    } else ask();
    return undefined;
  };
}

function foldersOf(roots: { uri: string }[]): string[] {
  return roots.flatMap(({ uri }) => {
    try {
      return [fileURLToPath(uri)];
    } catch {
      // A root on another machine.
      return [];
    }
  });
}
