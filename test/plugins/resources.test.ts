// Dowser's own resources and prompts, through real clients.
import { readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { MAX_SUBSCRIBED_URIS } from '../../src/tools/resources/subscriptions.js';
import { Dowser, until } from '../support/server.js';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const dowser = new Dowser({
  'src/pool.ts': 'export function growPool() {}\n',
  'src/main.ts': 'growPool();\n',
  '文档/100% a#b.md': '# 标题\n',
  'wide.txt': Buffer.from('\ufeff宽', 'utf16le'),
  'legacy.txt': Buffer.from('cfdfb3cc', 'hex'),
  'logo.png': PNG,
  'large.txt': 'x'.repeat(1001),
  'data/sales.csv': 'city,amount\nOslo,0.1\nRome,0.2\n',
  'app.log': '2026-01-01 10:00:00 ERROR disk full\n',
  '.env': 'KEY=hidden',
  '.git/config': '',
});
const { sandbox } = dowser;
const audit = join(sandbox.base, 'audit.log');
let client: Client;
beforeAll(async () => {
  writeFileSync(join(sandbox.home, 'outside.txt'), 'outside');
  symlinkSync(sandbox.home, sandbox.path('link'), 'junction');
  ({ client } = await dowser.serve({ env: { MCP_MAX_FILE_BYTES: '1000', DOWSER_AUDIT_LOG: audit } }));
});
afterAll(() => dowser.close());

const file = (path: string) => `dowser://file/${path}`;
const read = async (uri: string): Promise<any> => (await client.readResource({ uri })).contents[0];

describe('resources', () => {
  test('are listed, each only with its toolset', async () => {
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual(['dowser://status']);
    const { resourceTemplates } = await client.listResourceTemplates();
    expect(resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toEqual([
      file('{+path}'),
      'dowser://csv-profile/{+path}',
    ]);

    const bare = (await dowser.serve({ flags: ['--toolsets', 'host'] })).client;
    await expect(bare.readResource({ uri: file('src/pool.ts') })).rejects.toThrow('There is no resource');
    expect((await bare.listPrompts()).prompts).toEqual([]);
  });

  test('a file is text or bytes, however its path is escaped, and its reading is audited', async () => {
    for (const path of [
      '文档/100% a#b.md',
      encodeURI('文档/100% a#b.md'),
      encodeURIComponent('文档/100% a#b.md'),
    ]) {
      expect((await read(file(path))).text).toBe('# 标题\n');
    }
    expect((await read(file('wide.txt'))).text).toBe('宽');
    expect(await read(file('logo.png'))).toMatchObject({
      mimeType: 'image/png',
      blob: PNG.toString('base64'),
    });
    expect(readFileSync(audit, 'utf8')).toContain('"tool":"resource file","outcome":"ok"');
  });

  test.each([
    ['../home/outside.txt', /outside the workspace/],
    ['%2e%2e%2fhome%2foutside.txt', /outside the workspace/],
    ['link/outside.txt', /outside the workspace/],
    ['.env', /secrets/],
    ['.git/config', /belongs to \.git/],
  ])('%s is refused, to readers and subscribers', async (path, message) => {
    for (const uri of [file(path), `dowser://csv-profile/${path}`]) {
      await expect(read(uri)).rejects.toThrow(message);
      await expect(client.subscribeResource({ uri })).rejects.toThrow(message);
    }
  });

  test.each([
    ['absent.txt', /not found/],
    ['src', /a folder/],
    ['large.txt', /MCP_MAX_FILE_BYTES/],
    ['legacy.txt', /not UTF-8.*encoding/],
  ])('%s cannot be read, and the error says why', async (path, message) => {
    await expect(read(file(path))).rejects.toThrow(message);
  });

  test('the status and a CSV profile are JSON', async () => {
    expect(JSON.parse((await read('dowser://status')).text).workspace).toBe(sandbox.root);
    expect(
      JSON.parse((await read('dowser://csv-profile/data/sales.csv')).text).numeric_stats.amount.sum,
    ).toBe(0.3);
  });

  test('paths are completed, but never to secrets or to what lies outside', async () => {
    const complete = async (value: string, uri = file('{+path}')) =>
      (await client.complete({ ref: { type: 'ref/resource', uri }, argument: { name: 'path', value } }))
        .completion.values;
    expect((await complete('src\\po'))[0]).toBe('src/pool.ts');
    expect((await complete('pool'))[0]).toBe('src/pool.ts');
    expect((await complete('文'))[0]).toBe('文档/100% a#b.md');
    expect(await complete('src/')).toEqual(['src/main.ts', 'src/pool.ts']);
    expect(await complete('', 'dowser://csv-profile/{+path}')).toEqual(['data/sales.csv']);
    expect(await complete('')).not.toContain('.env');
    expect(await complete('../')).toEqual([]);
  });
});

describe('subscriptions', () => {
  function updatesTo(listener: Client) {
    const heard: string[] = [];
    listener.setNotificationHandler(
      'notifications/resources/updated',
      ({ params }) => void heard.push(params.uri),
    );
    return heard;
  }

  test('follow a file as it is made, replaced and removed, until they end', async () => {
    const heard = updatesTo(client);
    const [uri, dropped] = [file('new/a.txt'), file('new/b.txt')];
    for (const each of [dropped, uri, uri]) await client.subscribeResource({ uri: each });
    await client.unsubscribeResource({ uri: dropped });
    const changes = [
      () => sandbox.write({ 'new/a.txt': 'one', 'new/b.txt': 'two' }),
      () => renameSync(sandbox.path('new/b.txt'), sandbox.path('new/a.txt')),
      () => rmSync(sandbox.path('new'), { recursive: true }),
    ];
    for (const change of changes) {
      const before = heard.length;
      change();
      await until(() => heard.length > before);
    }
    expect(new Set(heard)).toEqual(new Set([uri]));
    await client.unsubscribeResource({ uri });
  });

  const overHttp = async () =>
    new StreamableHTTPClientTransport(new URL(`${(await dowser.listen()).url}/mcp`));

  test.each([
    ['stdio', async () => new StdioClientTransport(dowser.launch([]))],
    ['HTTP', overHttp],
  ])('work as subscriptions/listen over %s', async (name, transport) => {
    const modern = new Client(
      { name, version: '1' },
      { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    );
    await modern.connect(await transport());
    onTestFinished(() => modern.close());
    const heard = updatesTo(modern);
    await modern.listen({ resourceSubscriptions: [file(name), 'unknown://x'] });
    sandbox.write({ [name]: 'new' });
    expect(await until(() => heard[0])).toBe(file(name));
  });

  test('have a limit, and end with their session', async () => {
    const { url } = await dowser.listen({ flags: ['--stateful-http'] });
    const [first, second] = [1, 2].map(() => new StreamableHTTPClientTransport(new URL(`${url}/mcp`)));
    const [greedy, other] = [1, 2].map(() => new Client({ name: 'test', version: '1' }));
    await Promise.all([greedy.connect(first), other.connect(second)]);
    onTestFinished(() => Promise.all([greedy.close(), other.close()]).then(() => {}));
    for (let n = 0; n < MAX_SUBSCRIBED_URIS; n++) await greedy.subscribeResource({ uri: file(`${n}`) });
    await expect(other.subscribeResource({ uri: file('more') })).rejects.toThrow('End some first');
    await first.terminateSession();
    await expect(other.subscribeResource({ uri: file('more') })).resolves.toEqual({});
  });
});

describe('prompts', () => {
  test.each([
    ['explain_symbol', { symbol: 'growPool' }, /Explain `growPool`.*src\/pool\.ts.*src\/main\.ts/s],
    ['analyze_csv', { file_path: 'data/sales.csv', question: 'Which city?' }, /Which city\?.*"sum":0\.3/s],
    ['triage_log', { log_path: 'app.log', keyword: '' }, /Triage app\.log.*disk full/s],
  ])('%s starts from the facts', async (name, args, text) => {
    expect((await client.getPrompt({ name, arguments: args })).messages).toEqual([
      { role: 'user', content: { type: 'text', text: expect.stringMatching(text) } },
    ]);
  });

  test('list their arguments, complete paths and name what is wrong', async () => {
    const { prompts } = await client.listPrompts();
    expect(prompts.find(({ name }) => name === 'analyze_csv')!.arguments).toMatchObject([
      { name: 'file_path', required: true },
      { name: 'question', required: false },
    ]);
    const ref = { type: 'ref/prompt', name: 'triage_log' } as const;
    expect(
      (await client.complete({ ref, argument: { name: 'log_path', value: 'app' } })).completion.values[0],
    ).toBe('app.log');
    await expect(client.getPrompt({ name: 'triage_log' })).rejects.toThrow('log_path is required');
    await expect(client.getPrompt({ name: 'triage_log', arguments: { log_path: '.env' } })).rejects.toThrow(
      'secrets',
    );
    await expect(client.getPrompt({ name: 'other' })).rejects.toThrow('The prompts are: explain_symbol');
  });
});
