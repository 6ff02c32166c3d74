// `dowser config CLIENT`: an entry for an AI client's configuration file, which carries the flags given with it.
import { fileURLToPath } from 'node:url';
import { DowserError } from '../base/errors.js';
import { say } from '../base/stderr.js';
import { DECLARATIONS, spell } from '../config/declarations.js';
import type { Resolved } from '../config/resolve.js';
import type { Settings } from '../config/settings.js';
import { authHeaders } from './open.js';
import type { Invocation } from './program.js';
import { print } from './terminal.js';

type Entry = Record<string, string | string[] | Record<string, string> | undefined>;

interface Client {
  file: string;
  /** The entry for a server on HTTP. */
  remote(url: string, headers?: Record<string, string>): Entry;
  wrap(name: string, entry: Entry): string;
}

const json =
  (key: string, stdio?: Entry): Client['wrap'] =>
  (name, entry) =>
    JSON.stringify({ [key]: { [name]: entry.command ? { ...stdio, ...entry } : entry } }, null, 2);
const typed: Client['remote'] = (url, headers) => ({ type: 'http', url, headers });

const CLIENTS: Record<string, Client> = {
  claude: { file: '.mcp.json, or claude_desktop_config.json', remote: typed, wrap: json('mcpServers') },
  cursor: {
    file: '.cursor/mcp.json',
    remote: (url, headers) => ({ url, headers }),
    wrap: json('mcpServers'),
  },
  vscode: { file: '.vscode/mcp.json', remote: typed, wrap: json('servers', { type: 'stdio' }) },
  codex: { file: '~/.codex/config.toml', remote: (url, http_headers) => ({ url, http_headers }), wrap: toml },
  gemini: {
    file: '.gemini/settings.json',
    remote: (httpUrl, headers) => ({ httpUrl, headers }),
    wrap: json('mcpServers'),
  },
};

export async function clientConfig({ args: [name], ...resolved }: Invocation): Promise<number> {
  const { settings } = resolved;
  const client = Object.entries(CLIENTS).find(([key]) => key === name.toLowerCase())?.[1];
  if (!client) {
    throw new DowserError(
      'invalid_input',
      `There is no client "${name}". Choose ${Object.keys(CLIENTS).join(', ')}.`,
    );
  }
  const entry = settings.transport === 'stdio' ? localEntry(resolved) : remoteEntry(client, settings);
  await print(`${client.wrap(settings.serverName, entry)}\n`);
  say(`Add this to ${client.file}.`);
  return 0;
}

/** Full paths throughout: clients start servers in any folder, and often without the shell's PATH. */
function localEntry({ settings, origins, envFile }: Resolved): Entry {
  const args = [fileURLToPath(new URL('main.js', import.meta.url)), '--workspace', settings.workspace];
  if (envFile?.named) args.push('--env-file', envFile.path);
  for (const [key, { flag, switches, secret }] of DECLARATIONS) {
    if (origins[key] !== 'flag' || key === 'workspace' || secret) continue;
    const words = flag
      ? [flag.split(' ')[0], spell(settings[key])]
      : [switches?.[settings[key] ? 'on' : 'off']];
    args.push(...(words as string[]));
  }
  return { command: process.execPath, args };
}

function remoteEntry(client: Client, settings: Settings): Entry {
  const { host, port, authToken, allowedHosts } = settings;
  const name = /^(?:0\.0\.0\.0|::)$/.test(host)
    ? (allowedHosts[0] ?? '127.0.0.1')
    : host.replace(/^.*:.*$/, '[$&]');
  // The entry may be committed, so it never holds the token itself.
  const headers = authToken === undefined ? undefined : authHeaders({ ...settings, authToken: 'YOUR_TOKEN' });
  return client.remote(`http://${name}:${port}/mcp`, headers);
}

/** JSON's strings and arrays are valid TOML. */
function toml(name: string, entry: Entry): string {
  const quote = (value: unknown): string => JSON.stringify(value);
  const rows = Object.entries(entry).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (typeof value === 'string' || Array.isArray(value)) return [`${key} = ${quote(value)}`];
    const pairs = Object.entries(value).map((pair) => pair.map(quote).join(' = '));
    return [`${key} = { ${pairs.join(', ')} }`];
  });
  return [`[mcp_servers.${/^[\w-]+$/.test(name) ? name : quote(name)}]`, ...rows].join('\n');
}
