// `createServer`, in this process and in the example program, and the plugins that it must refuse.
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { afterAll, expect, test } from 'vitest';
import * as exported from '../../dist/src/embed.js';
import { Dowser } from '../support/server.js';

const dowser = new Dowser({ 'a.txt': 'one\nthe needle\n' });
const { sandbox } = dowser;
afterAll(() => dowser.close());

const create = (settings: object = {}) =>
  exported.createServer({
    workspace: sandbox.root,
    cacheDir: sandbox.cache,
    dataDir: sandbox.data,
    daemon: false,
    toolsets: ['host'],
    ...settings,
  });

test('the package exports createServer and nothing else', () => {
  expect(Object.keys(exported)).toEqual(['createServer']);
});

test('the example lists tools, searches, and ends by itself', async () => {
  const script = fileURLToPath(new URL('../../docs/examples/embed.mjs', import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, [script, sandbox.root, 'needle'], {
    env: dowser.launch([]).env,
    timeout: 40_000,
  });
  const [tools, result] = stdout.split('\n');
  expect(tools).toMatch(/search_text.*get_host_info/);
  expect(JSON.parse(result)).toMatchObject([{ path: 'a.txt', line: 2 }]);
});

test('it serves direct calls and several MCP clients until it is closed', async () => {
  const server = await create({ serverName: 'inside' });
  const clients = await Promise.all(
    ['one', 'two'].map(async (name) => {
      const [near, far] = InMemoryTransport.createLinkedPair();
      const client = new Client({ name, version: '1' });
      await server.connect(far);
      await client.connect(near);
      return client;
    }),
  );
  expect(clients[0].getServerVersion()?.name).toBe('inside');
  expect((await clients[1].listTools()).tools).toEqual(await server.listTools());
  expect((await server.callTool('nothing')).isError).toBe(true);
  await Promise.all([server.close(), server.close()]);
  await expect(clients[0].ping()).rejects.toThrow(/connect/i);
  await expect(server.callTool('get_host_info')).rejects.toThrow('closed');
});

test('a wrong setting is named', async () => {
  await expect(create({ allow_write: true })).rejects.toThrow(/no setting allow_write.*allowWrite/);
  await expect(create({ maxFileBytes: -1 })).rejects.toThrow('MCP_MAX_FILE_BYTES');
});

const registers = (...calls: string[]) => `export const register = (r) => { ${calls.join(';')} };`;
const resource = (name: string, uri: string) =>
  `r.resource({ name: '${name}', uri: '${uri}', description: 'd', read() {} })`;
const prompt = "r.prompt({ name: 'p', description: 'd', render() {} })";

test.each([
  ['is missing', undefined, /There is no file/],
  ['throws on import', 'throw new Error("No database");', /No database/],
  ['rejects in register', 'export const register = () => Promise.reject(new Error("Late"));', /Late/],
  ['has no register', 'export default {};', /must export a function named register/],
  [
    'reuses a tool name',
    registers("r.tool({ name: 'get_host_info', description: 'd', run() {} })"),
    /already a tool/,
  ],
  ['reuses a prompt name', registers(prompt, prompt), /already a prompt with the name p/],
  [
    'reuses a URI',
    registers(resource('a', 'x://1'), resource('b', 'x://1')),
    /already a resource with the uri/,
  ],
  ['lacks a comma', 'export const a = { b: 1 c: 2 };', /Unexpected identifier.*with node to see the line/],
  ['has a broken template', registers(resource('a', 'x://{id')), /uri: must be like/],
  ['misspells a field', registers("r.tool({ name: 't', description: 'd', handler() {} })"), /run: .*handler/],
  [
    'gives a bare shape',
    registers("r.tool({ name: 't', description: 'd', input: {}, run() {} })"),
    /z\.object/,
  ],
])('a plugin that %s stops start-up, by name', async (fault, source, message) => {
  const name = `${fault.replaceAll(' ', '-')}.mjs`;
  if (source) sandbox.write({ [name]: source });
  const error = await create({ plugins: [sandbox.path(name)] }).catch((thrown) => thrown);
  expect(error.message).toContain(`${name} could not be loaded`);
  expect(error.message).toMatch(message);
});
