// `dowser config`: entries that follow the project, and --write.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from '@decimalturn/toml-patch';
import { parse as parseJson } from 'jsonc-parser';
import { afterAll, describe, expect, test } from 'vitest';
import { stablePath } from '../../src/cli/config/stable-path.js';
import { Dowser } from '../support/server.js';

const dowser = new Dowser({ 'clone/a.txt': '' });
const box = dowser.sandbox;
afterAll(() => dowser.close());

const run = (...args: string[]) => dowser.cli(args);
function entryIn(text: string) {
  const file = /mcp_servers/.test(text) ? parseToml(text) : parseJson(text.replace('\ufeff', ''));
  return (file.mcp_servers ?? file.servers ?? file.mcpServers).dowser;
}

/** The settings of the server that a client starts with `entry`, having opened `folder`. */
function settingsOf({ command, args }: any, folder: string) {
  const expanded = args.map((word: string) => word.replace('${workspaceFolder}', folder));
  const cwd = args.includes('--workspace') ? box.home : folder;
  return execFileSync(command, [...expanded, '--show-config'], { cwd, encoding: 'utf8' });
}

describe('the printed entry', () => {
  test.each([
    ['claude', 'text'],
    ['cursor', 'both'],
    ['vscode', 'text'],
    ['codex', 'text'],
    ['gemini', 'both'],
  ])('for %s follows the project, and carries the flags', async (client, replies) => {
    const entry = entryIn((await run('config', client, '--allow-write', '--toolsets', 'host')).stdout);
    const settings = settingsOf(entry, box.path('clone'));
    for (const line of [
      `MCP_WORKSPACE=${box.path('clone')} `,
      `DOWSER_REPLIES=${replies} `,
      'MCP_ALLOW_WRITE=true ',
      'DOWSER_TOOLSETS=host ',
    ]) {
      expect(settings).toContain(line);
    }
    expect(entry.required).toBe(client === 'codex' || undefined);
  });

  test.each([[['claude-desktop']], [['claude', '--workspace', '.']]])(
    'for %j names the workspace',
    async (args) => {
      const entry = entryIn((await run('config', ...args)).stdout);
      expect(settingsOf(entry, box.path('clone'))).toContain(`MCP_WORKSPACE=${box.root} `);
    },
  );

  test.each(['codex', 'gemini'])('for %s passes on exported settings by name', async (client) => {
    const env = { DOWSER_CLUSTER_URL: 'http://127.0.0.1:9', TAVILY_API_KEY: 'hush', OPENAI_API_KEY: 'hush' };
    const { stdout } = await dowser.cli(['config', client], { env });
    const { env_vars, env: table } = entryIn(stdout);
    expect(env_vars ?? Object.keys(table)).toEqual(
      expect.arrayContaining(['DOWSER_CLUSTER_URL', 'DOWSER_CLUSTER_PASSWORD', 'TAVILY_API_KEY']),
    );
    expect(stdout).not.toMatch(/hush|OPENAI/);
  });

  test('over HTTP is not offered to Claude Desktop', async () => {
    const http = ['--transport', 'streamable-http'];
    expect((await run('config', 'claude', ...http)).stderr).not.toMatch(/desktop/i);
    expect(await run('config', 'claude-desktop', ...http)).toMatchObject({ code: 2, stdout: '' });
  });

  test.skipIf(process.platform === 'win32').each([
    [
      'brew/Cellar/node@22/22.1.0_1/bin/node',
      'brew/opt/node@22',
      '../Cellar/node@22/22.1.0_1',
      'brew/opt/node@22/bin/node',
    ],
    ['snap/node/10245/bin/node', 'snap/node/current', '10245', 'snap/node/current/bin/node'],
    ['sdk/node-v22.1.0-linux/node', 'on-path/node', '../sdk/node-v22.1.0-linux/node', 'on-path/node'],
    ['fnm/v22.1.0/node', 'fnm_multishells/7_1', '../fnm/v22.1.0', 'fnm/v22.1.0/node'],
  ])('names %s by a link that outlives an upgrade', (real, link, target, expected) => {
    box.write({ [real]: '' });
    mkdirSync(join(box.path(link), '..'), { recursive: true });
    symlinkSync(target, box.path(link));
    const onPath = ['fnm_multishells/7_1/node', 'on-path/node'].map((path) => box.path(path));
    expect(stablePath(box.path(real), onPath)).toBe(box.path(expected));
  });

  const url = 'http://127.0.0.1:8000/mcp';
  const headers = { 'X-MCP-Auth-Token': 'YOUR_TOKEN' };
  test.each([
    ['cursor', { mcpServers: { dowser: { url, headers } } }],
    ['vscode', { servers: { dowser: { type: 'http', url, headers } } }],
    ['gemini', { mcpServers: { dowser: { httpUrl: url, headers } } }],
    ['codex', `[mcp_servers.dowser]\nurl = "${url}"\nhttp_headers = { "X-MCP-Auth-Token" = "YOUR_TOKEN" }\n`],
  ])('for %s over HTTP', async (client, entry) => {
    const { stdout } = await run('config', client, '--transport', 'streamable-http', '--auth-token', 'hush');
    expect(typeof entry === 'string' ? stdout : JSON.parse(stdout)).toEqual(entry);
  });

  test('names the clients that it knows', async () => {
    expect(await run('config', 'emacs')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/claude, cursor.*Most other clients take/),
    });
  });

  test.each([
    [[], 'The entry sends no token'],
    [['--auth-token', 'hush'], 'in place of YOUR_TOKEN'],
    [['--allow-write'], 'Give those flags to the server'],
  ])('over HTTP with %j says what is left to do', async (flags, advice) => {
    expect((await run('config', 'cursor', '--transport', 'streamable-http', ...flags)).stderr).toContain(
      advice,
    );
  });

  test('has the full path of a plugin file, and the name of a package', async () => {
    const { stdout } = await run('config', 'cursor', '--plugin', './a.mjs', '--plugin', '@team/tools');
    expect(entryIn(stdout).args.at(-1)).toBe(`${box.path('a.mjs')},@team/tools`);
  });

  test('names a plugin so that it loads from a folder with a comma', async () => {
    box.write({ 'a, b/empty.mjs': 'export const register = () => {};' });
    const { stdout } = await dowser.cli(['config', 'cursor', '--plugin', 'empty.mjs'], {
      cwd: box.path('a, b'),
    });
    const plugin = entryIn(stdout).args.at(-1);
    expect(await run('tools', '--toolsets', 'host', '--plugin', plugin)).toMatchObject({ code: 0 });
  });
});

describe('--write', () => {
  const FILES: Record<string, string> = {
    claude: '.mcp.json',
    vscode: '.vscode/mcp.json',
    codex: '.codex/config.toml',
    gemini: '.gemini/settings.json',
  };
  let projects = 0;
  async function write(client: string, before?: string | Buffer, ...flags: string[]) {
    const project = `p${projects++}`;
    const file = `${project}/${FILES[client]}`;
    box.write(before === undefined ? { [`${project}/a`]: '' } : { [file]: before });
    const result = await run('config', client, '--write', '--workspace', project, ...flags);
    return { ...result, bytes: readFileSync(box.path(file)), text: readFileSync(box.path(file), 'utf8') };
  }

  test('makes the file, with no pinned path, and changes nothing the second time', async () => {
    const { text } = await write('codex');
    expect(text).toBe((await run('config', 'codex')).stdout);
    expect((await write('codex', text)).text).toBe(text);
  });

  test.each([
    [
      'vscode',
      '\ufeff// 我的\r\n{\r\n\t"inputs": [1.0], // why\r\n\t"servers": {\r\n\t\t/* a */\r\n\t},\r\n}\r\n',
    ],
    [
      'gemini',
      '{\n    // top\n    "ui": { "theme": "x" },\n    "mcpServers": {\n        "dowser": {\n            // mine\n            "trust": true,\n            "httpUrl": "OLD"\n        }\n    }\n}\n',
    ],
    ['codex', '# top\nmodel = "x" # why\nratio = 1.0\n\n[mcp_servers.other]\ncommand = \'a\''],
    [
      'codex',
      '[mcp_servers.dowser] # mine\r\ncommand = "OLD"\r\nargs = ["OLD"]\r\ntool_timeout_sec = 5.0\r\n[mcp_servers.dowser.env]\r\nA = "1"\r\n',
    ],
    [
      'codex',
      '[mcp_servers.dowser]\ncommand = "OLD"\n\n# asked\n[mcp_servers.dowser.tools.agent]\napproval_mode = "approve"\n',
    ],
    ['codex', '# inline\nmcp_servers = { dowser = { command = "OLD" } }\n'],
  ])('keeps all else in the file of %s: %j', async (client, before) => {
    const { code, text } = await write(client, before);
    expect(code).toBe(0);
    expect(entryIn(text).args[0]).toMatch(/main\.js$/);
    expect(text).not.toContain('OLD');
    for (const line of before.split(/\r?\n/))
      if (!line.includes('OLD')) expect(text).toContain(line.replace(/,$/, ''));
    if (before.includes('\r')) expect(text).not.toMatch(/[^\r]\n/);
  });

  test('keeps the variables that the user passes on', async () => {
    const { text } = await write('codex', '[mcp_servers.dowser]\ncommand = "OLD"\nenv_vars = ["MINE"]\n');
    expect(entryIn(text).env_vars).toEqual(expect.arrayContaining(['MINE', 'DOWSER_CACHE_DIR']));
  });

  test('keeps a token that the user filled in', async () => {
    const before = JSON.stringify({
      mcpServers: { dowser: { url: 'OLD', headers: { 'X-MCP-Auth-Token': 'mine' } } },
    });
    const { text } = await write('claude', before, '--transport', 'sse', '--auth-token', 'hush');
    expect(entryIn(text)).toEqual({
      type: 'http',
      url: 'http://127.0.0.1:8000/mcp',
      headers: { 'X-MCP-Auth-Token': 'mine' },
    });
  });

  test.each([
    ['claude', '{"mcpServers": {'],
    ['claude', '{"mcpServers": []}'],
    ['claude', '{"mcpServers": {}, "mcpServers": {}}'],
    ['claude', Buffer.from('{"a": "\xd6\xd0"}', 'latin1')],
    ['codex', 'model = \n[oops'],
  ])('leaves a file of %s that it cannot read: %s', async (client, before) => {
    const { code, stderr, bytes } = await write(client, before);
    expect([code, bytes]).toEqual([2, Buffer.from(before)]);
    expect(stderr).toContain('was not changed');
  });
});
