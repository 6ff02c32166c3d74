// `dowser config CLIENT`: prints or writes the entry that makes an AI client start Dowser. Flags that are given to this
// command are copied into the entry.
import { basename, delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DowserError } from '../../base/errors.js';
import { installedFile } from '../../base/install.js';
import { say } from '../../base/stderr.js';
import { DECLARATIONS, spell } from '../../config/declarations.js';
import { pluginFile } from '../../config/plugin-file.js';
import type { Resolved } from '../../config/resolve.js';
import type { Settings } from '../../config/settings.js';
import { authHeaders } from '../open.js';
import type { Invocation } from '../invocation.js';
import { print } from '../terminal.js';
import { CLIENTS, type Client, type ServerEntry } from './clients.js';
import { formatOf } from './formats.js';
import { stablePath } from './stable-path.js';
import { variablesToPass } from './variables.js';
import { writeEntry } from './write.js';

export async function clientConfig({
  args: [name],
  options: { write },
  ...resolved
}: Invocation<{ write?: boolean }>): Promise<number> {
  const { settings, origins, refusal } = resolved;
  const client = Object.entries(CLIENTS).find(([key]) => key === name.toLowerCase())?.[1];
  if (!client) {
    throw invalid(
      `There is no client "${name}". Choose ${Object.keys(CLIENTS).join(', ')}. ` +
        'Most other clients take the entry for claude-desktop.',
    );
  }
  const { file, table, projectless } = client;
  if (write && projectless)
    throw invalid(`${name} has no file for a project. Leave out --write, and paste the entry.`);
  if (refusal && (write || projectless)) throw refusal;

  // With --write, --workspace only selects the project whose file is changed, and is not put into the entry.
  const pinned = projectless || (origins.workspace === 'flag' && !write);
  const workspace = pinned ? settings.workspace : client.folderVariable;
  const local = settings.transport === 'stdio';
  const entry = local
    ? localEntry(
        client,
        resolved,
        [origins.roots, origins.clusterUrls].includes('flag') ? undefined : workspace,
      )
    : remoteEntry(client, settings);
  if (write) {
    const path = join(origins.workspace === 'default' ? process.cwd() : settings.workspace, file);
    await writeEntry(path, table, settings.serverName, entry);
    say(`Wrote the entry "${settings.serverName}" to ${path}.`);
  } else {
    await print(formatOf(file).print(table, settings.serverName, entry));
    say(`Add this to ${file}${projectless ? '' : ' in your project, or let --write do it'}.`);
  }
  if (client === CLIENTS.codex) say("Codex reads a project's file once you have trusted the project.");
  if (client === CLIENTS.claude && local) say('For Claude Desktop, run: dowser config claude-desktop');
  if (!local) adviseOnRemote(client, resolved);
  return 0;
}

/** Says what an entry for HTTP leaves for the user to do. */
function adviseOnRemote(client: Client, { settings, origins }: Resolved): void {
  say(
    settings.authToken === undefined
      ? 'The entry sends no token. If the server has one, set MCP_AUTH_TOKEN and run this again.'
      : "Put the server's token in place of YOUR_TOKEN, and then keep the file out of version control.",
  );
  const forServer = ['allowWrite', 'allowSecrets', 'toolsets', 'plugins'] as const;
  if (forServer.some((key) => origins[key] === 'flag'))
    say('An entry for HTTP cannot set permissions, toolsets or plugins. Give those flags to the server.');
  if (client.prefersJson) say('Start the server with --replies text, or the model is shown JSON.');
}

/** The entry for a server on stdio. It has full paths to Node and Dowser, since clients often lack the shell's PATH. */
function localEntry(client: Client, resolved: Resolved, workspace?: string): ServerEntry {
  const { settings, origins, envFile } = resolved;
  const args = [stablePath(installedFile('dist/src/cli/main.js'), [process.argv[1]])];
  if (workspace) args.push('--workspace', workspace);
  if (client.prefersJson && origins.replies !== 'flag') args.push('--replies', 'text');
  if (envFile?.named) args.push('--env-file', envFile.path);
  for (const [key, { flag, switches, secret }] of DECLARATIONS) {
    if (origins[key] !== 'flag' || key === 'workspace' || secret) continue;
    const words = flag
      ? [flag.split(' ')[0], flagValue(key, settings)]
      : [switches?.[settings[key] ? 'on' : 'off']];
    args.push(...(words as string[]));
  }
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => resolve(folder, basename(process.execPath)));
  const variables = variablesToPass(resolved, process.env);
  const passed = variables.length > 0 ? client.passVariables?.(variables) : undefined;
  return { command: stablePath(process.execPath, onPath), args, ...passed, ...client.local };
}

function flagValue(key: keyof Settings, settings: Settings): string {
  if (key === 'clusterUrls') return bareUrls(settings);
  return spell(key === 'plugins' ? settings.plugins.map(pinnedPlugin) : settings[key]);
}

/** A plugin's file gets its full path, because the client may start Dowser in another folder. */
function pinnedPlugin(name: string): string {
  const path = pluginFile(name);
  if (!path) return name;
  // A comma would split the list of plugins, and a URL can escape it.
  return /[,，]/.test(path) ? pathToFileURL(path).href.replaceAll(',', '%2C') : path;
}

/** The cluster's URLs without user and password, because the entry may be committed to a repository. */
function bareUrls({ clusterUrls }: Settings): string {
  const bare = clusterUrls.map((url) => url.replace(/(?<=:\/\/).*@/, '')).join();
  if (bare !== clusterUrls.join())
    say(
      "The cluster's credentials are left out. Give the client DOWSER_CLUSTER_USER and DOWSER_CLUSTER_PASSWORD.",
    );
  return bare;
}

function remoteEntry({ file, remote }: Client, settings: Settings): ServerEntry {
  if (!remote) throw invalid(`${file} takes only servers on stdio. Leave out --transport.`);
  const { host, port, authToken, allowedHosts } = settings;
  const name = /^(?:0\.0\.0\.0|::)$/.test(host)
    ? (allowedHosts[0] ?? '127.0.0.1')
    : host.replace(/^.*:.*$/, '[$&]');
  // The entry gets a placeholder for the token, because it may be committed to a repository.
  const headers = authToken === undefined ? undefined : authHeaders({ ...settings, authToken: 'YOUR_TOKEN' });
  return remote(`http://${name}:${port}/mcp`, headers);
}

function invalid(message: string): DowserError {
  return new DowserError('invalid_input', message);
}
