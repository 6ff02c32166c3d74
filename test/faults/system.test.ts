// A machine that lets the server down. Each fault is staged for the one process that the test starts.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { WorkerPool } from '../../dist/src/pool/worker-pool.js';
import { SHARED, hasEnded, pidOf } from '../daemon/support.js';
import { Dowser, until, useDowser, type RunOptions, type Server } from '../support/server.js';
import { Dice, NEEDLE, expectPlainScan, scan, searchAll, sourcePath } from './support.js';

const TABLE = { 't.csv': 'k,v\na,1\nb,2\n' };
const sumOf = async (server: Server) =>
  (await server.data('csv_profile', { file_path: 't.csv' })).numeric_stats.v.sum;

function setUp(files = 60) {
  const dice = new Dice();
  const dowser = useDowser({ ...dice.tree(files), ...TABLE });
  const { sandbox } = dowser;
  /** Changes old and new folders, with a check after each step. */
  const exercise = async (server: Server) => {
    for (let step = 0; step < 6; step++) {
      const path = step % 2 ? `new${dice.below(99)}/deep/f.c` : sourcePath(dice.below(files));
      sandbox.write({ [path]: dice.text() });
      if (step === 4) rmSync(sandbox.path(path));
      await expectPlainScan(server, sandbox.root, [NEEDLE, dice.query()]);
    }
  };
  return { dice, dowser, sandbox, exercise };
}

/** A user namespace has limits and mounts of its own, and any user may make one. */
const UNSHARE = ['--user', '--map-root-user', '--mount', 'sh', '-c'];
const canUnshare = (script: string) => spawnSync('unshare', [...UNSHARE, script]).status === 0;
const NO_NAMESPACES = 'staging this needs user namespaces, on Linux';

function serveAfter(dowser: Dowser, script: string, options?: RunOptions) {
  return dowser.serve({ ...options, through: ['unshare', ...UNSHARE, `${script} && exec "$@"`, 'sh'] });
}

test.for([
  ['watches', 20],
  ['instances', 0],
] as const)(
  'with inotify %s used up, answers stay right and the remedy is named',
  async ([what, limit], { skip }) => {
    const script = `echo ${limit} > /proc/sys/user/max_inotify_${what}`;
    skip(!canUnshare(script), NO_NAMESPACES);
    const { dowser, exercise } = setUp();
    const server = await serveAfter(dowser, script);
    await server.ready();
    await exercise(server);
    const { watcher } = await server.data('workspace_info');
    expect(watcher).toMatchObject({
      state: 'sweeping',
      advice: expect.stringContaining(`sysctl fs.inotify.max_user_${what}`),
    });
  },
);

test.for([
  ['full', 'size=16k'],
  ['read-only', 'ro'],
] as const)('a %s cache folder costs no answer, and is named', async ([, option], { skip }) => {
  const { dowser, sandbox, exercise } = setUp();
  mkdirSync(sandbox.cache);
  const script = `mount -t tmpfs -o ${option} tmpfs '${sandbox.cache}'`;
  skip(!canUnshare(script), NO_NAMESPACES);
  // `dowser stop` cannot see into the mount, so a daemon there ends by idling.
  const server = await serveAfter(dowser, script, { ...SHARED, env: { DOWSER_IDLE_SECONDS: '1' } });
  expect((await server.data('reindex')).notes.join()).toMatch(/could not be saved/);
  await exercise(server);
  expect(await sumOf(server)).toBe(3);
  expect((await server.data('workspace_info')).notes.join()).toMatch(/could not be saved.*DOWSER_CACHE_DIR/);
  const pid = await pidOf(server);
  await server.close();
  await until(() => hasEnded(pid));
});

test.for(['daemon', 'front'])(
  'a %s out of descriptors gives no wrong answer, and recovers',
  async (who, { skip }) => {
    skip(
      spawnSync('prlimit', ['--version']).status !== 0,
      "lowering a running process's limit needs prlimit",
    );
    const { dice, dowser, sandbox, exercise } = setUp();
    sandbox.write({ '.ignore': '.hidden.c\n', '.hidden.c': 'needle\n' });
    const server = await dowser.serve({ daemon: who === 'daemon', flags: ['--allow-write'] });
    await server.ready();
    const pid = await pidOf(server);
    const limit = (count: number) => spawnSync('prlimit', [`--pid=${pid}`, `--nofile=${count}:`]);
    let refusals = 0;
    const open = readdirSync(`/proc/${pid}/fd`).length;
    for (const spare of [-99, 1, 6]) {
      limit(Math.max(3, open + spare));
      sandbox.write({
        [`late${spare}/f.c`]: dice.text(),
        [sourcePath(1)]: dice.text(),
        '.ignore': '.hidden.c\n',
        ...TABLE,
      });
      for (const [tool, args] of [
        ['search_text', { keyword: 'needle', output: 'count' }],
        ['search_text', { keyword: 'needle', mode: 'ranked' }],
        ['reindex', {}],
        ['csv_profile', { file_path: 't.csv' }],
        ['csv_query', { file_paths: ['t.csv'], sql: 'select 1' }],
        ['read_file', { file_path: 't.csv' }],
        ['agent', { action: 'list' }],
      ] as const) {
        const { isError, text, data } = await server.call(tool, args);
        if (isError) expect.soft(text, tool).toMatch(/ulimit -n/);
        else if ('output' in args && !data.partial)
          expect(data.total).toBe(scan(sandbox.root, [NEEDLE])[0].length);
        if (isError || data?.partial) refusals++;
      }
    }
    expect(refusals).toBeGreaterThan(0);
    limit(1024);
    await exercise(server);
    // A daemon makes way for a new one. A front whose code failed to load must be restarted, as its error says.
    if (who === 'daemon') expect(await sumOf(server)).toBe(3);
    await server.data('search_text', { keyword: 'needle', mode: 'ranked' });
    await server.data('reindex');
    expect((await server.data('workspace_info')).index.files_pending).toBe(0);
  },
);

test.for(['start', 'job'])(
  'threads that crash at their %s give no wrong answer, and are replaced',
  async (when) => {
    const { dice, dowser, sandbox, exercise } = setUp(400);
    const [flag, preload] = [join(sandbox.base, 'crash'), join(sandbox.base, 'crash.mjs')];
    writeFileSync(
      preload,
      `import fs from 'node:fs';
     import { syncBuiltinESMExports } from 'node:module';
     import { isMainThread } from 'node:worker_threads';
     const crash = () => fs.existsSync(${JSON.stringify(flag)}) && process.exit(1);
     const { readSync } = fs;
     if (!isMainThread && ${when === 'start'}) crash();
     if (!isMainThread) fs.readSync = (...args) => (crash(), readSync(...args));
     syncBuiltinESMExports();`,
    );
    writeFileSync(flag, '');
    const server = await dowser.serve({ env: { NODE_OPTIONS: `--import=${pathToFileURL(preload)}` } });
    expect.soft(await server.error('reindex', { full: true })).toMatch(/worker thread.*Try again/);
    const { isError, text, data } = await server.call('search_text', { keyword: 'needle', output: 'count' });
    if (isError) expect.soft(text).toMatch(/worker thread.*Try again/);
    else if (!data.partial) expect(data.total).toBe(400);
    rmSync(flag);
    await exercise(server);
    await server.data('reindex');
    await server.ready({ ranked: true });
    await expectPlainScan(server, sandbox.root, [NEEDLE, dice.query()]);
  },
);

test('what an ordinary user cannot read is counted, and searched once it can be', async ({ skip }) => {
  skip(process.platform === 'win32', 'Windows has no file modes');
  const { dowser, sandbox } = setUp();
  const [file, folder] = [sourcePath(0), 'd1'];
  const [all] = scan(sandbox.root, [NEEDLE]);
  const allow = (modes: number[]) =>
    [file, folder].forEach((path, n) => chmodSync(sandbox.path(path), modes[n]));
  chmodSync(sandbox.base, 0o777);
  onTestFinished(() => allow([0o644, 0o755]));
  // Threads share the user of their process, and may not set it.
  const preload = join(sandbox.base, 'user.cjs');
  writeFileSync(preload, 'if (process.getuid() === 0) process.setuid(65534);');
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  allow([0, 0]);
  const server = await dowser.serve({ env });
  await server.data('reindex');
  for (const folderMode of [0, 0o444]) {
    allow([0, folderMode]);
    const { found, notes } = await searchAll(server, NEEDLE.request);
    expect(found).toEqual(all.filter((place) => !place.startsWith(file) && !place.startsWith(`${folder}/`)));
    expect(notes).toMatch(/could not be read.*permissions/);
    allow([0o644, 0o755]);
    await expectPlainScan(server, sandbox.root);
    await server.data('reindex');
  }
});

test('names that are not UTF-8 are counted as they come and go, and harm nothing else', async ({ skip }) => {
  const { dowser, sandbox } = setUp();
  const gbk = (suffix: string) =>
    Buffer.concat([Buffer.from(`${sandbox.root}/d1/`), Buffer.from([0xd6, 0xd0]), Buffer.from(suffix)]);
  skip(process.platform !== 'linux', 'other systems refuse such names');
  const [all] = scan(sandbox.root, [NEEDLE]);
  writeFileSync(gbk('.c'), 'needle\n');
  const server = await dowser.serve();
  const expectUnread = async (count: number) =>
    expect(await searchAll(server, NEEDLE.request)).toMatchObject({
      found: all,
      notes: expect.stringMatching(
        count ? `^${count} of the files or folders in scope could not be read` : '^$',
      ),
    });
  await expectUnread(1);
  mkdirSync(gbk(''));
  await server.data('reindex');
  await expectUnread(2);
  for (const [tool, args] of Object.entries({
    list_files: {},
    project_tree: {},
    list_directory: { path: 'd1' },
  }))
    await server.text(tool, args);
  rmSync(gbk(''), { recursive: true });
  renameSync(gbk('.c'), sandbox.path('d1/中.c'));
  await expectPlainScan(server, sandbox.root);
  expect((await searchAll(server, NEEDLE.request)).notes).toBe('');
});

test('a workspace that is deleted, or swapped, and made again is followed', async ({ skip }) => {
  skip(process.platform === 'win32', 'Windows cannot delete the folder that the server stands in');
  const { dice, dowser, sandbox, exercise } = setUp();
  const server = await dowser.serve({ ...SHARED, flags: ['--allow-write'] });
  await server.ready();
  for (const way of ['seen', 'unseen', 'swapped']) {
    if (way === 'swapped') renameSync(sandbox.root, `${sandbox.root}-old`);
    else rmSync(sandbox.root, { recursive: true });
    if (way === 'seen')
      expect((await server.data('workspace_info')).notes).toContain('The workspace folder is gone.');
    sandbox.write({ ...dice.tree(60), 't.csv': `k,v\na,${way.length}\n` });
    await expectPlainScan(server, sandbox.root);
    await exercise(server);
    expect(await sumOf(server)).toBe(way.length);
    await server.text('file_operation', { action: 'write', path: 'x.c', content: 'needle' });
    await server.data('csv_query', { file_paths: ['t.csv'], sql: 'select 1' });
  }
  // The front's own current folder is gone by now, and it must still be able to start a daemon.
  process.kill(await pidOf(server), 'SIGKILL');
  await exercise(server);
  expect((await server.data('workspace_info')).daemon.shared).toBe(true);
});

test('threads still start in a front whose current folder was deleted and made again', async ({ skip }) => {
  skip(process.platform === 'win32', 'Windows cannot delete the folder that the server stands in');
  const { dice, dowser, sandbox, exercise } = setUp();
  const server = await dowser.serve();
  await server.ready();
  rmSync(sandbox.root, { recursive: true });
  sandbox.write({ ...dice.tree(60), ...TABLE });
  await exercise(server);
  expect(await sumOf(server)).toBe(3);
  await server.data('csv_query', { file_paths: ['t.csv'], sql: 'select 1' });
});

test('jobs that wait in a pool go on when all those before them are cancelled', async () => {
  const { sandbox } = useDowser(TABLE);
  const pool: any = new WorkerPool('csv', { maxThreads: 1 });
  onTestFinished(() => pool.close());
  await pool.run('wake');
  const controller = new AbortController();
  const input = { absolute: sandbox.path('t.csv'), options: {} };
  const [first, second] = [
    pool.run('layout', input, { signal: controller.signal }),
    pool.run('layout', input),
  ];
  controller.abort(new Error('enough'));
  await expect(first).rejects.toThrow('enough');
  expect(await second).toMatchObject({ names: ['k', 'v'] });
});
