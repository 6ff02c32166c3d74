// A search sees every write that finished before it was sent. The writer is never the server's process.
import { execFileSync } from 'node:child_process';
import { appendFileSync, linkSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { places, untilSettled } from '../support/engine.js';
import { useDowser } from '../support/server.js';
import type { Files } from '../support/workspace.js';

async function start(files: Files) {
  const dowser = useDowser(files);
  const server = await dowser.serve({ daemon: true });
  await server.data('reindex');
  const search = (keyword: string, more?: object) =>
    server.data('search_text', { keyword, order: 'path', ...more });
  return {
    server,
    sandbox: dowser.sandbox,
    found: async (keyword: string) => places((await search(keyword)).result),
    count: async (keyword: string) => (await search(keyword, { output: 'count' })).total,
  };
}

const numbered = (count: number, entry: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

test('1,000 rounds of write-then-search miss nothing', { timeout: 180_000 }, async () => {
  const { server, sandbox, found } = await start({ 'same.txt': '', 'log.txt': '', 'saved.txt': '' });
  if (process.platform === 'linux')
    expect((await server.data('workspace_info')).watcher.state).toBe('watching');
  const ways: ((text: string, round: number) => string)[] = [
    (text) => {
      // The same size and the same mtime as before.
      sandbox.write({ 'same.txt': text });
      utimesSync(sandbox.path('same.txt'), 1e9, 1e9);
      return 'same.txt';
    },
    (text) => (appendFileSync(sandbox.path('log.txt'), text), 'log.txt'),
    (text, round) => (sandbox.write({ [`new/${round}/deep/a.txt`]: text }), `new/${round}/deep/a.txt`),
    (text) => {
      sandbox.write({ 'saved.txt~': text });
      renameSync(sandbox.path('saved.txt~'), sandbox.path('saved.txt'));
      return 'saved.txt';
    },
    (text, round) => {
      renameSync(sandbox.path(`new/${round - 2}`), sandbox.path(`moved${round}`));
      sandbox.write({ [`moved${round}/deep/a.txt`]: text });
      return `moved${round}/deep/a.txt`;
    },
  ];
  for (let round = 0; round < 1000; round++) {
    const word = `token${1000 + round}`;
    const path = ways[round % ways.length](`${word} `, round);
    expect(await found(word)).toEqual([`${path}:1`]);
  }
  expect(await found('token1000')).toEqual([]);
});

test('a burst of 30,000 files is seen whole, coming and going', { timeout: 180_000 }, async () => {
  const { server, sandbox, count } = await start(numbered(30, (n) => [`d${n}/keep`, '']));
  // A stopped daemon reads no events, so the system's queue overflows for certain.
  const { pid } = (await server.data('workspace_info')).daemon;
  const signal = (name: string) => process.platform !== 'win32' && process.kill(pid, name);
  signal('SIGSTOP');
  try {
    sandbox.write(numbered(30_000, (n) => [`d${n % 30}/f${n}.txt`, 'burst\n']));
  } finally {
    signal('SIGCONT');
  }
  expect(await count('burst')).toBe(30_000);
  for (let n = 0; n < 20; n++) rmSync(sandbox.path(`d${n}`), { recursive: true });
  expect(await count('burst')).toBe(10_000);
});

test.skipIf(process.platform === 'win32')('what a shell wrote is found by the very next call', async () => {
  const { sandbox, found } = await start({});
  execFileSync('sh', ['-c', 'echo from the shell > made.txt'], { cwd: sandbox.root });
  expect(await found('from the shell')).toEqual(['made.txt:1']);
});

test('git checkout to a branch and straight back, 100 files differing', async () => {
  const { sandbox, count, server } = await start(numbered(100, (n) => [`d${n % 7}/f${n}.c`, 'trunk\n']));
  const git = (args: string) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args.split(' ')], {
      cwd: sandbox.root,
    });
  for (const args of ['init -q -b main', 'add .', 'commit -qm one', 'checkout -qb side', 'rm -qr d0'])
    git(args);
  sandbox.write(numbered(100, (n) => [`d${1 + (n % 7)}/f${n}.c`, 'twigs\n']));
  for (const args of ['add .', 'commit -qm two', 'checkout -q main']) git(args);
  await server.data('reindex');
  for (let round = 0; round < 3; round++) {
    git('checkout -q side');
    if (round > 0) expect([await count('trunk'), await count('twigs')]).toEqual([85, 100]);
    git('checkout -q main');
    expect([await count('trunk'), await count('twigs')]).toEqual([100, 0]);
  }
});

test('changed ignore rules apply at once', async () => {
  const { sandbox, found } = await start({ 'a/x.log': 'word', 'b/deep/y.txt': 'word', '.gitignore': 'b\n' });
  expect(await found('word')).toEqual(['a/x.log:1', 'b/deep/y.txt:1']);
  sandbox.write({ '.git/HEAD': '' });
  expect(await found('word')).toEqual(['a/x.log:1']);
  sandbox.write({ '.gitignore': '', '.git/info/exclude': '*.log' });
  expect(await found('word')).toEqual(['b/deep/y.txt:1']);
  sandbox.write({ 'b/.ignore': 'y.*', '.git/info/exclude': '' });
  expect(await found('word')).toEqual(['a/x.log:1']);
});

test('a write under one name of a hard link is seen under the other', async () => {
  const { server, sandbox, found } = await start({ 'a/one': 'old\n', 'b/keep': '' });
  linkSync(sandbox.path('a/one'), sandbox.path('b/two'));
  await server.data('reindex');
  appendFileSync(sandbox.path('a/one'), 'newer\n');
  expect(await found('newer')).toEqual(['a/one:2', 'b/two:2']);
});

test('a restart loads the index, and reads only what changed meanwhile', async () => {
  const dowser = useDowser(numbered(50, (n) => [`f${n}.txt`, `before ${n}\n`]));
  const reindex = async () => {
    const server = await dowser.serve();
    const { total } = await server.data('search_text', { keyword: 'before', output: 'count' });
    await server.data('reindex');
    await server.close();
    return total;
  };
  await untilSettled(dowser.sandbox);
  expect(await reindex()).toBe(50);
  dowser.sandbox.write({ 'f1.txt': 'behind 1\n', 'added.txt': 'behind\n' });
  rmSync(dowser.sandbox.path('f2.txt'));
  const { stdout } = await dowser.cli(['call', 'search_text', '{"keyword":"behind"}', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ total: 2, coverage: { files_in_scope: 50, files_read: 2 } });
  expect(await reindex()).toBe(48);
});
