// Where settings come from, and what is refused.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { usualFolder } from '../../src/config/folders.js';
import { resolveSettings } from '../../src/config/resolve.js';
import { useDowser } from '../support/server.js';

const resolve = async (env: Record<string, string>) =>
  (await resolveSettings({ env: { MCP_ENV_FILE: '', ...env } })).settings;

function shown(stdout: string) {
  return Object.fromEntries(
    [...stdout.matchAll(/^(\w+)=(.*?) *(?:#.*)?$/gm)].map(([, name, value]) => [name, value]),
  );
}

test('a flag beats the environment, which beats the env file, which beats the default', async () => {
  const dowser = useDowser({
    'my.env': 'MCP_PORT=1\nMCP_HOST=file\nMCP_SERVER_NAME=file\nMCP_ALLOW_WRITE=1\n',
  });
  const flags =
    '--env-file my.env --port 3 --disable-write --allowed-host a.test --allowed-host b.test,c.test:80';
  const env = { MCP_PORT: '2', MCP_HOST: 'env', MCP_SERVER_NAME: '' };
  const { stdout } = await dowser.cli([...flags.split(' '), '--show-config'], { env });
  expect(shown(stdout)).toMatchObject({
    MCP_PORT: '3',
    MCP_HOST: 'env',
    MCP_SERVER_NAME: 'file',
    MCP_ALLOW_WRITE: 'false',
    MCP_TRANSPORT: 'stdio',
    DOWSER_ALLOWED_HOSTS: 'a.test,b.test,c.test',
  });
});

test('a found .env supplies only harmless settings, and secrets are masked', async () => {
  const risky = 'MCP_ALLOW_WRITE=1\nMCP_TOOLKIT_PLUGINS=./x.js\nMCP_HOST=0.0.0.0\nTAVILY_API_KEY=hush\n';
  const dowser = useDowser({ '.env': `MCP_PORT=9\nMCP_AUTH_TOKEN=hush\nOTHER=1\n${risky}` });
  const [found, named, off] = await Promise.all(
    [{}, { MCP_ENV_FILE: '.env', BING_SEARCH_URL: 'http://me:hush@proxy.test/' }, { MCP_ENV_FILE: '' }].map(
      (env) => dowser.cli(['--show-config'], { env: env as never }),
    ),
  );
  expect(shown(found.stdout)).toMatchObject({
    MCP_PORT: '9',
    MCP_AUTH_TOKEN: '********',
    MCP_ALLOW_WRITE: 'false',
    MCP_TOOLKIT_PLUGINS: '',
    MCP_HOST: '127.0.0.1',
    TAVILY_API_KEY: '',
  });
  expect(found.stderr).toMatch(
    /MCP_HOST, MCP_ALLOW_WRITE, MCP_TOOLKIT_PLUGINS, TAVILY_API_KEY.*--env-file \.env/,
  );
  expect(shown(named.stdout)).toMatchObject({
    MCP_ALLOW_WRITE: 'true',
    DOWSER_TOOLSETS: expect.stringContaining('web'),
  });
  expect(named.stderr).toBe('');
  expect(found.stdout + found.stderr + named.stdout).not.toContain('hush');
  expect(shown(off.stdout).MCP_PORT).toBe('8000');
});

test.each([
  ['with a BOM and CRLF', '\ufeffMCP_PORT=9\r\nMCP_SERVER_NAME=名字\r\n'],
  [
    'in UTF-16, as PowerShell saves it',
    Buffer.from('\ufeffMCP_PORT=9\r\nMCP_SERVER_NAME=名字\r\n', 'utf16le'),
  ],
  ['with export, quotes and comments', '# note\n\nexport MCP_PORT="9"\nMCP_SERVER_NAME=名字 # why'],
  ['with spaces', 'MCP_PORT = 9\n  \n  # note\n  MCP_SERVER_NAME=名字  \n'],
  ['with a title and a stray line', 'My settings\nMCP_PORT=9\noops\nMCP_SERVER_NAME=名字\n'],
])('an env file %s', async (_, content) => {
  const { sandbox } = useDowser({ file: content });
  expect(await resolve({ MCP_ENV_FILE: sandbox.path('file') })).toMatchObject({
    port: 9,
    serverName: '名字',
  });
});

test('values are read as people type them', async () => {
  const env = {
    MCP_TRANSPORT: 'Streamable_HTTP',
    MCP_ALLOW_WRITE: ' Yes ',
    DOWSER_TOOLSETS: 'Files, search,',
    DOWSER_DOC_SITES: 'vue=vuejs.org/guide, py = docs.python.org/3',
  };
  expect(await resolve(env)).toMatchObject({
    transport: 'streamable-http',
    allowWrite: true,
    toolsets: ['search', 'files'],
    docSites: { vue: 'vuejs.org/guide', py: 'docs.python.org/3' },
  });
});

test.each([
  ['MCP_PORT', '70000'],
  ['MCP_PORT', '80x'],
  ['MCP_TRANSPORT', 'websocket'],
  ['MCP_ALLOW_WRITE', 'maybe'],
  ['MCP_REQUEST_TIMEOUT', '0'],
  ['MCP_MAX_FILE_BYTES', '-1'],
  ['MCP_AUTH_HEADER', 'two words'],
  ['MCP_WORKSPACE', 'package.json'],
  ['MCP_ENV_FILE', 'missing.env'],
  ['DOWSER_TOOLSETS', 'search,magic'],
  ['DOWSER_ALLOWED_HOSTS', '*.test'],
  ['DOWSER_DOC_SITES', 'vuejs.org'],
  ['TAVILY_API_URL', 'api.test'],
])('%s=%s is refused by name', async (name, value) => {
  await expect(resolve({ [name]: value })).rejects.toThrow(name);
});

test.each([
  [['--port', 'x'], '--port (MCP_PORT) is "x"'],
  [['--auth-token', ''], '--auth-token'],
  [['--audit-log', '.'], 'DOWSER_AUDIT_LOG'],
  [['--prot', '1'], 'unknown option'],
  [['serach', 'x'], "unknown command 'serach'"],
])('dowser %j exits 2', async (args, message) => {
  expect(await useDowser().cli(args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('the home and root folders are refused unless named', async () => {
  const dowser = useDowser();
  const { home } = dowser.sandbox;
  for (const cwd of [home, '/']) {
    const refusal = expect.stringMatching(/home or root folder.*--workspace/);
    expect(await dowser.cli([], { cwd })).toMatchObject({ code: 2, stderr: refusal });
  }
  const { stdout } = await dowser.cli(['--workspace', '~', '--show-config'], { cwd: home });
  expect(shown(stdout).MCP_WORKSPACE).toBe(home);
});

test('the workspace is its real path, and a folder named .env is no env file', async () => {
  const dowser = useDowser();
  const link = join(dowser.sandbox.base, 'link');
  symlinkSync(dowser.sandbox.root, link, 'junction');
  mkdirSync(dowser.sandbox.path('.env'));
  const { stdout } = await dowser.cli(['--workspace', link, '--show-config']);
  expect(shown(stdout)).toMatchObject({ MCP_WORKSPACE: dowser.sandbox.root, MCP_ENV_FILE: '' });
});

test.each([
  ['linux', '/home/li', '/home/li/.cache/dowser', '/home/li/.local/share/dowser'],
  ['darwin', '/Users/li', '/Users/li/Library/Caches/dowser', '/Users/li/Library/Application Support/dowser'],
  [
    'win32',
    'C:\\Users\\李',
    'C:\\Users\\李\\AppData\\Local\\dowser\\cache',
    'C:\\Users\\李\\AppData\\Local\\dowser\\data',
  ],
] as const)('the usual folders on %s', (platform, home, cache, data) => {
  expect([usualFolder('cache', home, platform), usualFolder('data', home, platform)]).toEqual([cache, data]);
});
