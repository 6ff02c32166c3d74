// The HTTP server's guards, limits and end.
import { hostname } from 'node:os';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createGuard } from '../../src/mcp/http/guards.js';
import { Dowser, until, useDowser } from '../support/server.js';
import { WITH_FIXTURE, initialize, open, openSse, send, toolCall } from './support.js';

describe('with a token', () => {
  const dowser = new Dowser();
  const token = { 'x-mcp-auth-token': 's3cret' };
  let url: string;
  beforeAll(async () => {
    ({ url } = await dowser.listen({
      flags: ['--auth-token', 's3cret', '--allowed-host', 'https://Code.Example.test'],
    }));
  });
  afterAll(() => dowser.close());

  test.each(['/mcp', '/sse', '/messages', '/healthz', '/other'])('%s needs it', async (path) => {
    for (const headers of [{}, { 'x-mcp-auth-token': 's3cre' }, { authorization: 'Bearer s3cret2' }]) {
      expect((await send(url + path, headers as never)).status).toBe(401);
    }
  });

  test('the error for a malformed request bears its id', async () => {
    const { body } = await send(`${url}/mcp`, token, { jsonrpc: '2.0', id: 7, method: 5 });
    expect(JSON.parse(body)).toMatchObject({ id: 7, error: { code: -32600 } });
  });

  test('it may come in its own header or as a bearer token', async () => {
    expect(JSON.parse((await send(`${url}/healthz`, token)).body).status).toBe('ok');
    expect((await send(`${url}/mcp`, { authorization: 'bearer s3cret' }, initialize())).status).toBe(200);
  });

  test.each([
    [{ host: 'localhost:1' }, 200],
    [{ host: '[::1]' }, 200],
    [{ host: 'code.example.test' }, 200],
    [{ origin: 'http://localhost:6274' }, 200],
    [{ origin: 'https://code.example.test' }, 200],
    [{ host: 'foreign.test' }, 403],
    [{ host: '127.0.0.1.foreign.test' }, 403],
    [{ host: 'foreign.test@localhost' }, 403],
    [{ host: '192.0.2.1' }, 403],
    [{ origin: 'http://foreign.test' }, 403],
    [{ origin: 'null' }, 403],
  ])('%j gets %i', async (headers, status) => {
    expect((await send(`${url}/healthz`, { ...token, ...headers })).status).toBe(status);
  });

  test.each([
    ['/mcp', {}, '{oops', 400],
    ['/mcp', {}, 'null', 400],
    ['/mcp', { 'content-type': 'text/plain' }, '{}', 415],
    ['/mcp', {}, 'huge', 413],
    ['/mcp', { 'transfer-encoding': 'chunked' }, 'huge', 413],
    ['/messages?sessionId=gone', {}, '{}', 404],
    ['/sse', {}, '{}', 405],
    ['/other', {}, '{}', 404],
  ])('a POST to %s with %j and %s gets %i', async (path, headers, body, status) => {
    const reply = await send(url + path, { ...token, ...headers }, body === 'huge' ? ' '.repeat(9e6) : body);
    expect(reply.status).toBe(status);
    expect(JSON.parse(reply.body).error.message).toMatch(/\w+ \w+/);
  });

  test.each(['/mcp', '/sse'])('`dowser call --url` reaches %s, even from the home folder', async (path) => {
    const args = ['call', 'get_host_info', '--json', '--url', url + path];
    const [good, bad] = await Promise.all([
      dowser.cli([...args, '--auth-token', 's3cret'], { cwd: dowser.sandbox.home }),
      dowser.cli(args),
    ]);
    expect(JSON.parse(good.stdout).cpu_count).toBeGreaterThan(0);
    expect(bad).toMatchObject({ code: 2, stderr: expect.stringContaining('Set MCP_AUTH_TOKEN') });
  });

  test.each([
    ['/mcp', 'wrong', 'The token was refused'],
    ['', 's3cret', 'usually ends in /mcp'],
  ])('`dowser tools --url` at "%s" with the token %s says what to mend', async (path, given, remedy) => {
    const { stderr } = await dowser.cli(['tools', '--url', url + path], { env: { MCP_AUTH_TOKEN: given } });
    expect(stderr).toContain(remedy);
  });

  test('a refusal names both ways to send it', async () => {
    const { body } = await send(`${url}/healthz`, {});
    expect(body).toContain('Authorization: Bearer TOKEN, or in the X-MCP-Auth-Token header');
  });

  test('a port in use is a one-line error', async () => {
    const { code, stderr } = await dowser.cli(['--transport', 'sse', '--port', new URL(url).port]);
    expect(stderr).toMatch(/^dowser: Port \d+ on 127.0.0.1 is already in use\.[^\n]*\n$/);
    expect(code).toBe(2);
  });
});

test('beyond loopback, an address or this machine is a Host but not an Origin', () => {
  const guard = createGuard({ host: '0.0.0.0', allowedHosts: [], authHeader: 'x' }, true);
  for (const host of ['192.0.2.1:8000', '[2001:db8::1]', hostname()])
    expect(() => guard({ host })).not.toThrow();
  expect(() => guard({ host: 'foreign.test' })).toThrow('Host');
  expect(() => guard({ host: '192.0.2.1', origin: 'http://192.0.2.9' })).toThrow('Origin');
});

test.each([
  ['a server', ['--transport', 'sse'], {}],
  [
    'a server beside a found .env that waives the token',
    ['--transport', 'sse'],
    { '.env': 'DOWSER_NO_AUTH=1' },
  ],
])('%s does not listen beyond loopback without a token', async (_, flags, files) => {
  const { code, stderr } = await useDowser(files).cli([...flags, '--host', '0.0.0.0', '--port', '0']);
  expect(code).toBe(2);
  expect(stderr).toMatch(/MCP_AUTH_TOKEN.*--no-auth/);
});

test('--no-auth listens beyond loopback without a token, with a loud warning', async () => {
  const { url, output } = await useDowser().listen({ flags: ['--host', '0.0.0.0', '--no-auth'] });
  expect(output.stderr).toMatch(/WARNING.*NO TOKEN/);
  expect((await send(`${url}/healthz`)).status).toBe(200);
});

test('sessions have a limit, and end by DELETE, by disconnection and by expiry', async () => {
  const env = { DOWSER_MAX_SESSIONS: '2', DOWSER_SESSION_SECONDS: '1' };
  const { url } = await useDowser().listen({ flags: ['--stateful-http'], env });
  const mcp = `${url}/mcp`;
  const begin = async () => {
    const id = (await send(mcp, {}, initialize())).headers['mcp-session-id'] as string | undefined;
    return id ? { 'mcp-session-id': id } : undefined;
  };
  const ping = async (session?: Record<string, string>) =>
    (await send(mcp, session, { jsonrpc: '2.0', id: 1, method: 'ping' })).status;

  expect(await ping()).toBe(400);
  expect((await send(mcp, { accept: 'text/html' }, initialize())).status).toBe(406);
  const listening = await begin();
  const stream = await open(mcp, listening);
  const sse = await openSse(url);
  expect(await send(`${url}/sse`)).toMatchObject({
    status: 503,
    body: expect.stringContaining('DOWSER_MAX_SESSIONS'),
  });
  expect(await begin()).toBeUndefined();

  sse.stream.destroy();
  const idle = await until(begin);
  const last = await until(begin);
  expect([await ping(idle), await ping(listening)]).toEqual([404, 200]);
  await send(mcp, last, undefined, 'DELETE');
  expect(await ping(last)).toBe(404);
  stream.destroy();
});

test('`dowser tools --url` says when nothing listens there', async () => {
  const dowser = useDowser();
  const { url, child, done } = await dowser.listen();
  child.kill();
  await done;
  expect((await dowser.cli(['tools', '--url', `${url}/mcp`])).stderr).toMatch(/ECONNREFUSED.*is running/);
});

test('idle streams on both routes get keep-alives', async () => {
  const hurry = 'const every=setInterval;globalThis.setInterval=(act,ms)=>every(act,Math.min(ms,50))';
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hurry)}` };
  const { url } = await useDowser().listen({ flags: ['--stateful-http'], env });
  const sse = await openSse(url);
  await until(() => /^: keepalive$/m.test(sse.received()), 10_000);

  const id = (await send(`${url}/mcp`, {}, initialize())).headers['mcp-session-id'] as string;
  const stream = await open(`${url}/mcp`, { 'mcp-session-id': id });
  let received = '';
  stream.on('data', (chunk) => (received += chunk));
  await until(() => /^: keep-?alive$/m.test(received), 10_000);
  for (const each of [sse.stream, stream]) each.destroy();
});

test('an SSE client that stops reading is dropped, and others are served', async () => {
  const { url } = await useDowser().listen({ flags: WITH_FIXTURE });
  const { stream, endpoint } = await openSse(url);
  stream.pause();
  await send(endpoint, {}, toolCall(1, 'flood', { megabytes: 200 }));
  const state = async () => (await send(`${url}/mcp`, {}, toolCall(1, 'state', { id: 'flood' }))).body;
  expect(await until(async () => /cancelled|sent/.exec(await state())?.[0])).toBe('cancelled');
  expect((await send(endpoint, {}, initialize())).status).toBe(404);
});

test('on SIGTERM it answers the calls in flight on both routes', async () => {
  const { url, child, done } = await useDowser().listen({ flags: WITH_FIXTURE });
  const sse = await openSse(url);
  await send(sse.endpoint, {}, toolCall(1, 'wait', { id: 'sse', ms: 700 }));
  const posted = send(`${url}/mcp`, {}, toolCall(1, 'wait', { id: 'mcp', ms: 700 }));
  await until(async () =>
    (await send(`${url}/mcp`, {}, toolCall(2, 'state', { id: 'mcp' }))).body.includes('running'),
  );
  child.kill('SIGTERM');
  expect((await posted).body).toContain('waited mcp');
  expect((await done).code).toBe(0);
  expect(sse.received()).toContain('waited sse');
});
