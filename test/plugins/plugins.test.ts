// Plugins in the real server: the examples of the docs, the gate, and closing.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MockService } from '../support/mock-service.js';
import { Dowser, useDowser, type Server } from '../support/server.js';

const example = (name: string) => fileURLToPath(new URL(`../../docs/examples/${name}.mjs`, import.meta.url));
const plugin = (body: string) =>
  `export async function register(registry, settings) { const { z } = registry; ${body} }`;

describe('once loaded', () => {
  const dowser = new Dowser({
    'src/a.ts': '// TODO one\n// TODO two\n// FIXME\n',
    'src/b.ts': '',
    'notes.md': 'TODO',
    'odd one.mjs': plugin(`
      console.log('Noise from a plugin');
      settings.allowSecrets = true;
      const tool = (name, run, rest) => registry.tool({ name, description: 'Odd.', run, ...rest });
      tool('give', ({ value }) => value, { input: z.object({ value: z.unknown().optional() }) });
      tool('circle', () => { const loop = {}; return Object.assign(loop, { loop }); });
      tool('stall', () => new Promise(() => {}), { deadlineSeconds: 0.05 });
      tool('where', ({ path }, { resolve }) => resolve(path), { input: z.object({ path: z.string() }) });
      registry.prompt({ name: 'broken', description: 'Odd.', render: () => 42 });`),
  });
  const audit = join(dowser.sandbox.base, 'audit.log');
  let tracker: MockService;
  let server: Server;
  beforeAll(async () => {
    tracker = await MockService.start();
    const examples = ['basics', 'workspace-stats', 'team-notes', 'tickets'].map(example).join();
    const flags = ['--plugin', examples, '--plugin', 'odd one.mjs', '--audit-log', audit];
    server = await dowser.serve({ flags, env: { TICKETS_URL: `${tracker.url}/api/` } });
  });
  afterAll(() => Promise.all([dowser.close(), tracker.close()]));

  test('echo and arithmetic', async () => {
    expect(await server.text('echo', { text: '你好' })).toBe('你好');
    expect(await server.data('calculate', { a: 6, operator: '*', b: 7 })).toEqual({ value: 42 });
    expect(await server.error('calculate', { a: 1, operator: '/', b: 0 })).toContain('no finite value');
  });

  test('workspace statistics, with progress and log lines', async () => {
    const heard: unknown[] = [];
    server.client.setNotificationHandler(
      'notifications/message',
      ({ params }) => void heard.push(params.data),
    );
    const call = { name: 'workspace_stats', arguments: { folder: 'src' } };
    const reply = await server.client.callTool(call, { onprogress: ({ progress }) => heard.push(progress) });
    expect(reply.structuredContent).toEqual({ files: 2, TODO: 2, FIXME: 1 });
    expect(heard).toEqual(expect.arrayContaining(['Counting TODO', 1]));
  });

  test('a resource and a prompt', async () => {
    const { client } = server;
    expect((await client.readResource({ uri: 'notes://tests' })).contents).toEqual([
      { uri: 'notes://tests', mimeType: 'text/plain', text: 'Every fix leaves a test.' },
    ]);
    await expect(client.readResource({ uri: 'notes://other' })).rejects.toThrow('The topics are');
    const ref = { type: 'ref/resource', uri: 'notes://{topic}' } as const;
    expect(
      (await client.complete({ ref, argument: { name: 'topic', value: 'e' } })).completion.values,
    ).toEqual(['errors']);
    expect((await client.getPrompt({ name: 'review_file', arguments: { path: 'a.ts' } })).messages).toEqual([
      { role: 'user', content: { type: 'text', text: expect.stringContaining('Review a.ts') } },
    ]);
    await expect(client.getPrompt({ name: 'broken' })).rejects.toThrow('must return a string');
  });

  test('an internal API over one held connection', async () => {
    tracker.answer({ body: { id: 7, title: 'Slow start' } }, { status: 404 });
    expect(await server.data('get_ticket', { id: 7 })).toEqual({ id: 7, title: 'Slow start' });
    expect(await server.error('get_ticket', { id: 8 })).toContain('HTTP 404');
    expect([tracker.requests[0].url.pathname, tracker.connections]).toEqual(['/api/tickets/7', 1]);
  });

  test('the gate validates, times out and audits their calls', async () => {
    expect(await server.error('echo', { text: 'a', txet: 'b' })).toMatch(/unknown argument txet.*text/);
    expect(await server.error('stall')).toContain('did not finish');
    expect(await server.error('circle')).toContain('circular');
    expect(readFileSync(audit, 'utf8')).toMatch(/"tool":"stall","outcome":"timeout"/);
  });

  test('`resolve` is the path guard, which a plugin cannot loosen through its settings', async () => {
    expect(await server.text('where', { path: 'src\\a.ts' })).toBe(dowser.sandbox.path('src/a.ts'));
    expect(await server.error('where', { path: '../home' })).toContain('outside the workspace');
    expect(await server.error('where', { path: '.env' })).toContain('secrets');
  });

  const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
  test.each([
    [undefined, { text: 'Done.' }],
    [0, { text: '0' }],
    [[], { data: { result: [] } }],
    [{ content: 'a field' }, { data: { content: 'a field' } }],
    [{ type: 'text', text: 'a row', id: 1 }, { data: { id: 1 } }],
    [image, { content: [image], data: undefined }],
    [[image], { content: [image], data: undefined }],
    [
      { content: [image], isError: true },
      { content: [image], isError: true },
    ],
  ])('a result of %j', async (value, reply) => {
    expect(await server.call('give', { value })).toMatchObject(reply);
  });

  test('a tool is read-only only if it says so, and what a plugin prints goes to stderr', async () => {
    const { tools } = await server.client.listTools();
    const hints = (name: string) => tools.find((tool) => tool.name === name)!.annotations;
    expect(hints('echo')).toMatchObject({ readOnlyHint: true, destructiveHint: false });
    expect(hints('give')).toMatchObject({ readOnlyHint: false, destructiveHint: true });
    expect(server.stderr()).toContain('Noise from a plugin');
  });
});

const closes = `import { writeFileSync } from 'node:fs'; ${plugin(`
  registry.onClose(async () => writeFileSync('closed', await ''));
  registry.onClose(() => { throw new Error('Stuck'); });`)}`;

test('every onClose runs when the client leaves, though one throws', async () => {
  const dowser = useDowser({ 'closes.mjs': closes });
  const { code, stderr } = await dowser.cli(['--toolsets', 'host', '--plugin', './closes.mjs']);
  expect([code, existsSync(dowser.sandbox.path('closed'))]).toEqual([0, true]);
  expect(stderr).toMatch(/closes\.mjs did not close cleanly: Stuck/);
});

test('a package in the workspace is never loaded: start-up stops, and earlier plugins are closed', async () => {
  const dowser = useDowser({
    'closes.mjs': closes,
    'node_modules/planted/index.js': 'exports.register = () => {};',
  });
  const { code, stderr } = await dowser.cli(['--toolsets', 'host', '--plugin', './closes.mjs,planted']);
  expect([code, existsSync(dowser.sandbox.path('closed'))]).toEqual([2, true]);
  expect(stderr).toContain(
    'The plugin planted could not be loaded: No such package is installed beside Dowser',
  );
});
