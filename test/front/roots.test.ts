// MCP roots on stdio: which folder a server with no named workspace serves.
import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Dowser, Server, type RunOptions } from '../support/server.js';
import { WITH_FIXTURE } from './support.js';

const dowser = new Dowser({ 'a/sub/x.txt': 'from a\n', '乙 b/x.txt': 'from b\n', 'c/x.txt': 'from c\n' });
const box = dowser.sandbox;
afterAll(() => dowser.close());

async function connect(folders: string[], options: RunOptions, clientOptions = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: { roots: { listChanged: true } }, ...clientOptions },
  );
  client.setRequestHandler('roots/list', () => ({
    roots: folders.map((folder) => ({ uri: pathToFileURL(box.path(folder)).href })),
  }));
  const transport = new StdioClientTransport({ ...dowser.launch([], options), stderr: 'ignore' });
  await client.connect(transport);
  const server = new Server(client, transport.pid!, () => '');
  onTestFinished(() => server.close());
  const offer = (...next: string[]) => ((folders = next), client.sendRootsListChanged());
  const found = async () =>
    (await server.data('search_text', { keyword: 'from' })).result.map(
      (line: any) => `${line.path} ${line.preview}`,
    );
  return { server, offer, found };
}

test('started in the home folder, it serves its one usable root and follows changes', async () => {
  const { server, offer, found } = await connect(['gone', '../home', '乙 b'], {
    cwd: box.home,
    flags: WITH_FIXTURE,
  });
  expect(await found()).toEqual(['x.txt from b']);
  const begun = server.text('hold', { until: box.path('release') });
  await offer('c');
  expect(await found()).toEqual(['x.txt from c']);
  expect(await server.text('read_file', { file_path: 'x.txt' })).toBe('1\tfrom c');
  expect(await server.error('read_file', { file_path: box.path('乙 b/x.txt') })).toContain('outside');
  expect(await server.text('workspace')).toBe(box.path('c'));
  box.write({ release: '' });
  expect(await begun).toBe('released');
  await offer();
  expect(await server.error('search_text', { keyword: 'from' })).toContain('--workspace');
});

test('the current folder is served while it lies in a root', async () => {
  const { offer, found } = await connect(['a'], { cwd: box.path('a/sub') });
  expect(await found()).toEqual(['x.txt from a']);
  await offer('c');
  expect(await found()).toEqual(['x.txt from c']);
});

test('several roots are all served, under names that are made to differ', async () => {
  box.write({ 'c/A/x.txt': 'from c/A\n' });
  onTestFinished(() => rmSync(box.path('c/A'), { recursive: true }));
  const { server, offer, found } = await connect(['乙 b', 'a/sub', 'a', 'c/A', 'a'], { cwd: box.path('a') });
  expect(await found()).toEqual(['A-2/x.txt from c/A', 'a/sub/x.txt from a', '乙 b/x.txt from b']);
  const { task_id } = await server.data('agent', { action: 'start', goal: 'Outlast a root' });
  await offer('a');
  expect(await found()).toEqual(['sub/x.txt from a']);
  expect(await server.text('agent', { action: 'list' })).toContain(task_id);
});

test('a named workspace is never replaced', async () => {
  const { offer, found } = await connect(['a'], { cwd: box.home, env: { MCP_WORKSPACE: box.path('c') } });
  await offer('乙 b');
  expect(await found()).toEqual(['x.txt from c']);
});

test('a client of 2026-07-28 is asked in the answer to its first call', async () => {
  const { found } = await connect(
    ['c'],
    { cwd: box.home },
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  expect(await found()).toEqual(['x.txt from c']);
});

test('above the home folder, with no roots, nothing is served', async () => {
  const server = await dowser.serve({ cwd: box.base });
  expect(await server.error('list_directory')).toMatch(/will not index.*--workspace/);
  expect(await dowser.cli(['search', 'from'], { cwd: box.base })).toMatchObject({ code: 2, stdout: '' });
  expect((await dowser.cli(['search', 'from c', '--workspace', '.'], { cwd: box.base })).code).toBe(0);
});
