// `dowser ui`: serves the search page on loopback, prints its address and opens it.
import open from 'open';
import { messageOf } from '../base/errors.js';
import { say } from '../base/stderr.js';
import type { Settings } from '../config/settings.js';
import type { Invocation } from './invocation.js';
import { serve } from './serve.js';
import { print } from './terminal.js';

export function ui(invocation: Invocation<{ open: boolean }>): Promise<number> {
  const { settings: given, origins, options } = invocation;
  // The environment's address and permissions are meant for an MCP server, which may be running too.
  const settings: Settings = {
    ...given,
    transport: 'streamable-http',
    host: origins.host === 'flag' ? given.host : '127.0.0.1',
    port: origins.port === 'flag' ? given.port : 0,
    allowWrite: false,
  };
  return serve({ ...invocation, settings }, async (origin) => {
    await print(`${origin}/\n`);
    say('The search page is at this address until you press Ctrl+C.');
    if (options.open)
      open(`${origin}/`).catch((error: unknown) => say(`No browser could be opened: ${messageOf(error)}`));
  });
}
