// The limits that take long to reach, at their true sizes and times: `npm run check:faults -- faults`.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { delimiter } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, type TestContext } from 'vitest';
import { Link } from '../../src/daemon/link.js';
import { SHARED, addressOf } from '../daemon/support.js';
import { WITH_FIXTURE, openSse, send, toolCall } from '../front/support.js';
import { Dowser, type Server } from '../support/server.js';
import type { Files } from '../support/workspace.js';
import { MB, capped, underCaps } from './caps.js';

const LONG = { timeout: 240_000 };
const many = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));

/** `useDowser` cannot tell concurrent tests apart. */
function open({ onTestFinished }: TestContext, files?: Files) {
  const dowser = new Dowser(files);
  onTestFinished(() => dowser.close());
  return dowser;
}

/** The client waits longer than the server does. */
async function refusal({ client, pid }: Server, name: string, args: object, caps?: object) {
  const reply: any = await underCaps(
    pid,
    () => client.callTool({ name, arguments: { ...args } }, LONG),
    caps,
  );
  expect(reply.isError).toBe(true);
  return reply.content[0].text as string;
}

/** Gives what `action` gives, which must come at the limit, or as much later as a busy machine makes it. */
async function after<T>(seconds: number, action: () => Promise<T>) {
  const started = performance.now();
  const result = await action();
  const took = (performance.now() - started) / 1000;
  expect(took).toBeGreaterThan(seconds - 1);
  expect(took).toBeLessThan(seconds + 25);
  return result;
}

describe.concurrent('time', LONG, () => {
  test('a call', async (context) => {
    const server = await open(context).serve({ ...capped(), flags: WITH_FIXTURE });
    const text = await after(60, () => refusal(server, 'hold', { until: 'never' }));
    expect(text).toContain('did not finish in 60 s');
  });

  test('git', async (context) => {
    context.skip(process.platform === 'win32', 'the stand-in for git is a shell script');
    const dowser = open(context, { 'a.txt': 'needle\n' });
    const { sandbox } = dowser;
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'first']])
      execFileSync('git', args, { cwd: sandbox.root, stdio: 'ignore' });
    const script = 'case "$*" in *" status "*) exec sleep 200;; esac\nPATH=${PATH#*:} exec git "$@"';
    sandbox.write({ '../bin/git': `#!/bin/sh\n${script}\n` });
    chmodSync(sandbox.path('../bin/git'), 0o755);
    const server = await dowser.serve(
      capped({ PATH: sandbox.path('../bin') + delimiter + process.env.PATH }),
    );
    const text = await after(50, () =>
      refusal(server, 'search_text', { keyword: 'needle', changed: 'HEAD' }),
    );
    expect(text).toMatch(/git.*over 50 s/);
  });

  test('the regex of a replace', async (context) => {
    const before = `${'a'.repeat(60)}!`;
    const dowser = open(context, { 'a.txt': before });
    const server = await dowser.serve(capped());
    const edit = { action: 'replace', path: 'a.txt', old_text: '(a+)+$', new_text: '', regex: true };
    expect(await after(10, () => refusal(server, 'file_operation', edit, { seconds: 15 }))).toMatch(/10 s/);
    expect(readFileSync(dowser.sandbox.path('a.txt'), 'utf8')).toBe(before);
  });

  test("a plugin's loading", async (context) => {
    const dowser = open(context, { '../stuck.mjs': 'export const register = () => new Promise(() => {});' });
    const flags = ['--plugin', dowser.sandbox.path('../stuck.mjs')];
    const { code, stderr } = await after(30, () => dowser.spawn([], { ...capped(), flags }).done);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/stuck.mjs could not be loaded.*30 s/)]);
  });

  test('an HTTP request that never ends, and a client that stops reading', async (context) => {
    const { url, child } = await open(context).listen({ ...capped(), flags: WITH_FIXTURE });
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    socket.write(
      'POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{',
    );
    const { stream, endpoint } = await openSse(url);
    stream.pause();
    // More than the system buffers, and less than the 16 MB that end a stream at once.
    await send(endpoint, {}, toolCall(1, 'flood', { megabytes: 15 }));
    await underCaps(child.pid!, () => after(60, () => once(socket.resume(), 'close')));
    expect((await send(endpoint, {}, toolCall(2, 'workspace'))).status).toBe(404);
  });
});

describe('size', LONG, () => {
  test('a .gz file, which leaves nothing behind', async (context) => {
    const member = gzipSync('a,1\n'.repeat(MB / 4));
    const dowser = open(context, { 't.csv.gz': Buffer.concat([gzipSync('k'), ...many(2048, () => member)]) });
    const { home } = dowser.sandbox;
    const server = await dowser.serve(capped({ TMPDIR: home }));
    const text = await refusal(server, 'csv_profile', { file_path: 't.csv.gz' }, { seconds: 30 });
    expect(text).toContain('limit of 2 GB');
    expect(readdirSync(home).filter((name) => name.startsWith('dowser-table'))).toEqual([]);
  });

  test('the keys of groups', async (context) => {
    const rows = many(100_001, (n) => `${`k${n}`.padEnd(1000, 'x')},1\n`);
    const server = await open(context, { '.ignore': '*.csv', 't.csv': `k,v\n${rows.join('')}` }).serve(
      capped({}, 512),
    );
    const args = { file_path: 't.csv', group_by: 'k', value_column: 'v' };
    const text = await refusal(server, 'csv_group_sum', args, { seconds: 30, peakMb: 1024 });
    expect(text).toContain('100000000 characters of keys');
  });

  test.for([
    ['contents', 129, 'old'.padEnd(2 * MB, '.\n')],
    ['matches', 26, 'old\n'.repeat(200_000)],
  ] as const)('the %s of a replace in a folder', async ([, count, text], context) => {
    const dowser = open(context, Object.fromEntries(many(count, (n) => [`f${n}`, text])));
    const server = await dowser.serve(capped({ DOWSER_INDEX_BYTES: '1' }, 768));
    const edit = { action: 'replace', path: '.', old_text: 'old', new_text: 'new' };
    const reply = await refusal(server, 'file_operation', edit, { seconds: 40, peakMb: 1024 });
    expect(reply).toMatch(/over 512 MB.*No file is changed/);
    expect(readFileSync(dowser.sandbox.path('f0'), 'utf8') === text).toBe(true);
  });

  test('a line of dowser grep', async (context) => {
    const { child, done } = open(context).spawn(['grep', 'needle', '-'], { env: capped().env });
    Readable.from([...Array(256).fill(Buffer.alloc(MB, 'x')), 'needle\n']).pipe(child.stdin);
    expect(await done).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('over 256 MB') });
  });

  test('the processes that attach to a daemon', async (context) => {
    const dowser = open(context, { 'a.txt': 'needle\n' });
    await dowser.cli(['status'], SHARED);
    const address = addressOf(dowser);
    const links: Link[] = [];
    context.onTestFinished(() => links.forEach((link) => link.close()));
    await underCaps(address.pid, async () => {
      while (links.length < 1000) links.push((await Link.open(address, 40_000)) as Link);
    });
    const { stdout, stderr } = await dowser.cli(['search', 'needle'], SHARED);
    expect([links.some((link) => link.full), stdout, addressOf(dowser)]).toEqual([
      false,
      'a.txt:1:needle\n',
      address,
    ]);
    expect(stderr).toMatch(/all the clients that it takes.*Serving in this process/);
    expect((await dowser.cli(['stop'])).stdout).toContain('Stopped');
  });

  test('statements at once', async (context) => {
    const server = await open(context, { 'empty.db': '' }).serve(capped());
    const sql = 'with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n';
    let stopped = 0;
    const endless = many(4, () =>
      server.error('query_sqlite', { db_path: 'empty.db', sql, timeout_seconds: 3 }).then(() => stopped++),
    );
    // The gate takes calls in order, so the four are running by the time that this is answered.
    await server.data('workspace_info');
    await server.data('query_sqlite', { db_path: 'empty.db', sql: 'select 1' });
    expect(stopped).toBeGreaterThan(0);
    await Promise.all(endless);
  });
});
