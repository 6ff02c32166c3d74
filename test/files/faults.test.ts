// Changes under stress: other processes, kills, a full disk, and files that are not ours.
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, chownSync, mkdirSync, readdirSync, readFileSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isScratchName } from '../../src/workspace/scratch-name.js';
import { isAlive, until, useDowser } from '../support/server.js';
import { numberedLines, WRITE } from './support.js';

const posixTest = test.skipIf(process.platform === 'win32');
const edit = (path: string, old_text: string, new_text: string) => ({
  action: 'replace',
  path,
  old_text,
  new_text,
});

test('parallel edits all land, from processes with other caches, temp folders and roots', async () => {
  const dowser = useDowser({ 'sub/f.txt': numberedLines(30) });
  const { base, home } = dowser.sandbox;
  const servers = await Promise.all([
    dowser.serve(WRITE),
    dowser.serve({ ...WRITE, env: { DOWSER_CACHE_DIR: join(base, 'cache2'), TMPDIR: home } }),
    dowser.serve({ ...WRITE, cwd: dowser.sandbox.path('sub') }),
  ]);
  const file = dowser.sandbox.path('sub/f.txt');
  await Promise.all(
    Array.from({ length: 30 }, (_, i) =>
      servers[i % 3].text('file_operation', edit(file, `line ${i + 1}\n`, `done ${i + 1}\n`)),
    ),
  );
  expect(readFileSync(file, 'utf8')).toBe(numberedLines(30).replaceAll('line', 'done'));
});

test('an edit is made once, though the daemon is killed under it', async () => {
  const dowser = useDowser({ 'f.txt': 'start' });
  const server = await dowser.serve({ ...WRITE, daemon: true });
  const { daemon } = await server.data('workspace_info');
  const edits = Array.from({ length: 10 }, () =>
    server.text('file_operation', edit('f.txt', 'start', 'start+')),
  );
  await edits[0];
  process.kill(daemon.pid, 'SIGKILL');
  await Promise.all(edits);
  expect((await server.data('search_text', { keyword: 'start' })).result[0].preview).toBe('start++++++++++');
});

test('a kill in mid-write leaves the old file, frees the lock, and its litter is hidden and then cleared', async () => {
  const fresh = 'new text\n'.repeat(3_000_000);
  const dowser = useDowser({ 'node_modules/source': fresh, 'd/f.txt': 'old text\n' });
  const { sandbox } = dowser;
  const litter = () => readdirSync(sandbox.path('d')).filter(isScratchName);
  const witness = await dowser.serve(WRITE);

  const killInMidWrite = async () => {
    const server = await dowser.serve(WRITE);
    const watcher = watch(
      sandbox.path('d'),
      () => isAlive(server.pid) && process.kill(server.pid, 'SIGKILL'),
    );
    await server
      .call('file_operation', {
        action: 'copy',
        path: 'node_modules/source',
        destination: 'd/f.txt',
        overwrite: true,
      })
      .catch(() => {});
    watcher.close();
    await until(() => !isAlive(server.pid));
    const text = readFileSync(sandbox.path('d/f.txt'), 'utf8');
    expect(text === 'old text\n' || text === fresh).toBe(true);
    sandbox.write({ 'd/f.txt': 'old text\n' });
    // On a busy machine the kill can come too late.
    return litter().length > 0;
  };

  await until(killInMidWrite);
  expect((await witness.data('list_files', { subdir: 'd', include_ignored: true })).total).toBe(1);
  expect((await witness.data('search_text', { keyword: 'new text' })).total).toBe(0);
  await witness.text('file_operation', { action: 'write', path: 'elsewhere.txt', content: '' });
  expect(litter()).toEqual([]);

  await until(killInMidWrite);
  await (await dowser.serve()).data('workspace_info');
  await until(() => litter().length === 0);
});

posixTest('a write that the system cuts short leaves the old file whole', async () => {
  const dowser = useDowser({ 'f.txt': 'old' });
  const call = { action: 'replace', path: 'f.txt', old_text: 'old', new_text: 'x'.repeat(100_000) };
  const { command, args, ...options } = dowser.launch(
    ['call', 'file_operation', JSON.stringify(call)],
    WRITE,
  );
  const { stdout, stderr } = spawnSync(
    'sh',
    ['-c', 'ulimit -f 16; exec "$@"', 'sh', command, ...args],
    options,
  );
  expect(`${stdout}${stderr}`).toMatch(/Cannot edit f.txt.*ulimit -f/);
  expect(readFileSync(dowser.sandbox.path('f.txt'), 'utf8')).toBe('old');
  expect(readdirSync(dowser.sandbox.root)).toEqual(['f.txt']);
});

test('a full disk leaves the old file whole, and a move can cross disks', async ({ skip }) => {
  const dowser = useDowser({ 'big.txt': 'x'.repeat(200_000), 'tree/a': 'a' });
  const disk = dowser.sandbox.path('disk');
  mkdirSync(disk);
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=64k', 'tmpfs', disk]).status !== 0)
    skip('mounting needs root on Linux');
  onTestFinished(() => void execFileSync('umount', ['--lazy', disk]));
  dowser.sandbox.write({ 'disk/f.txt': 'old' });
  const server = await dowser.serve(WRITE);
  for (const call of [
    { action: 'write', path: 'disk/f.txt', content: 'x'.repeat(200_000) },
    { action: 'write', path: 'disk/new/deep/f.txt', content: 'x'.repeat(200_000) },
    { action: 'copy', path: 'big.txt', destination: 'disk/f.txt' },
    { action: 'move', path: 'big.txt', destination: 'disk/f.txt' },
  ]) {
    expect(await server.error('file_operation', { ...call, overwrite: true })).toMatch(/the disk is full/);
  }
  expect([readdirSync(disk), readFileSync(join(disk, 'f.txt'), 'utf8')]).toEqual([['f.txt'], 'old']);
  await server.text('file_operation', {
    action: 'move',
    path: 'tree',
    destination: 'disk/',
    recursive: true,
  });
  expect([readdirSync(dowser.sandbox.root).sort(), readdirSync(join(disk, 'tree'))]).toEqual([
    ['big.txt', 'disk'],
    ['a'],
  ]);
});

posixTest('modes bind a user other than root, whose cache cannot be written', async () => {
  const dowser = useDowser({ 'hidden.txt': 'a', 'frozen.txt': 'a', 'open.txt': 'a' });
  const { sandbox } = dowser;
  for (const [name, mode] of [
    ['..', 0o555],
    ['', 0o777],
    ['hidden.txt', 0],
    ['frozen.txt', 0o444],
    ['open.txt', 0o666],
  ] as const) {
    chmodSync(sandbox.path(name), mode);
  }
  const asRoot = process.getuid!() === 0;
  const server = await dowser.serve({
    ...WRITE,
    env: asRoot
      ? { NODE_OPTIONS: `--import=data:text/javascript,process.getuid()||process.setuid(65534)` }
      : {},
  });
  onTestFinished(() => chmodSync(sandbox.base, 0o700));
  expect(await server.error('read_file', { file_path: 'hidden.txt' })).toMatch(/permission is denied/);
  expect(await server.data('get_file_info', { path: 'hidden.txt' })).toMatchObject({ permissions: '000' });
  expect(await server.error('file_operation', edit('frozen.txt', 'a', 'b'))).toMatch(/permission is denied/);
  expect(await server.text('file_operation', edit('open.txt', 'a', 'b'))).toMatch(/^Replaced/);
});

test.runIf(process.getuid?.() === 0)("root's edit leaves a file with its owner", async () => {
  const dowser = useDowser({ 'f.txt': 'a' });
  chownSync(dowser.sandbox.path('f.txt'), 1234, 5678);
  await (await dowser.serve(WRITE)).text('file_operation', edit('f.txt', 'a', 'b'));
  expect(statSync(dowser.sandbox.path('f.txt'))).toMatchObject({ uid: 1234, gid: 5678 });
});
