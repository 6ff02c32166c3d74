// The watcher for macOS and Windows, over this platform's watches, which are made to delay and drop events as theirs do.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { isOnRemoteDrive, isRemoteMount } from '../../dist/src/catalog/remote-drive.js';
import { openEngine, places } from '../support/engine.js';
import { until } from '../support/server.js';
import { Sandbox } from '../support/workspace.js';

const FOLDERS = ['d0', 'd1', 'd2'];
const LATENCY_MS = 50;

/** What the system delivers for an event: its name, null for an overflow, or undefined for nothing. */
let deliver: (name: string) => string | null | undefined = (name) => name;

beforeEach(() => void (deliver = (name) => name));

beforeAll(() => {
  const { watch } = fs;
  const spy = vi.spyOn(fs, 'watch').mockImplementation(((path: string, ...rest: any[]) => {
    const listen = (folder: string) =>
      watch(join(path, folder), (kind, name) => {
        const delivered = deliver(join(folder, name!));
        if (delivered !== undefined) setTimeout(rest.at(-1), LATENCY_MS, kind, delivered);
      });
    const own = listen('');
    const below = rest[0].recursive ? FOLDERS.map(listen) : [];
    return own.on('close', () => below.forEach((each) => each.close()));
  }) as any);
  syncBuiltinESMExports();
  return () => {
    spy.mockRestore();
    syncBuiltinESMExports();
  };
});

const filesOf = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${FOLDERS[n % 3]}/f${n}`, 'old\n']));

function useWorkspace(fileCount: number) {
  const sandbox = new Sandbox(filesOf(fileCount));
  let engine: ReturnType<typeof openEngine>;
  beforeAll(async () => {
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
    engine = openEngine(sandbox);
    platform.mockRestore();
    await engine.call('reindex');
  });
  afterAll(async () => {
    await engine.close();
    sandbox.remove();
  });
  return {
    sandbox,
    state: async () => (await engine.call('info')).watcher.state,
    reindex: () => engine.call('reindex'),
    found: async (keyword: string) => places((await engine.call('search', { keyword })).result).join(),
  };
}

describe('a small workspace', () => {
  const { sandbox, state, found } = useWorkspace(10);

  test('is swept before each answer, so it needs no event', async () => {
    deliver = () => undefined;
    sandbox.write({ 'd1/f1': 'newer\n' });
    expect([await found('newer'), await state()]).toEqual(['d1/f1:1', 'sweeping']);
  });
});

describe('a large workspace', () => {
  const { sandbox, state, found, reindex } = useWorkspace(2100);
  const dropping = (...paths: string[]) => (deliver = (name) => (paths.includes(name) ? undefined : name));

  beforeEach(async () => {
    await until(async () => (await state()) === 'watching');
    await reindex();
  });

  test('waits for late events, and writes nothing in the workspace for that', async () => {
    const { ctimeMs } = fs.statSync(sandbox.root);
    for (let round = 0; round < 3; round++) {
      sandbox.write({ 'd1/f1': `late ${round}\n` });
      expect(await found(`late ${round}`)).toBe('d1/f1:1');
    }
    fs.renameSync(sandbox.path('d1/f1'), sandbox.path('d2/moved'));
    expect(await found('late')).toBe('d2/moved:1');
    expect(fs.statSync(sandbox.root).ctimeMs).toBe(ctimeMs);
  });

  test('finds a write, a new folder and a deletion whose events were dropped, unasked', async () => {
    sandbox.write({ 'd1/doomed': 'dropped\n' });
    expect(await found('dropped')).toBe('d1/doomed:1');
    dropping('d0/f0', 'd2/new', 'd1/doomed');
    sandbox.write({ 'd0/f0': 'dropped\n', 'd2/new/deep/a': 'dropped\n' });
    fs.rmSync(sandbox.path('d1/doomed'));
    await until(async () => (await found('dropped')) === 'd0/f0:1,d2/new/deep/a:1');
  });

  test('looks at everything after an overflow', async () => {
    deliver = (name) => (dirname(name) === '.' ? name : null);
    sandbox.write({ 'd0/f3': 'overflowed\n' });
    expect(await found('overflowed')).toBe('d0/f3:1');
  });

  test('looks at everything while no event comes at all', async () => {
    deliver = () => undefined;
    for (const path of ['d0/f6', 'd1/f7']) {
      sandbox.write({ [path]: `silent ${path}\n` });
      expect(await found(`silent ${path}`)).toBe(`${path}:1`);
    }
  });

  test('looks at everything after a burst', async () => {
    dropping('d2/f2');
    for (let n = 0; n < 1200; n++) sandbox.write({ [`d0/burst${n}`]: '' });
    sandbox.write({ 'd2/f2': 'amid the flood\n' });
    expect(await found('amid the flood')).toBe('d2/f2:1');
  });

  test('watches the folder that takes the place of its root', async () => {
    fs.renameSync(sandbox.root, `${sandbox.root}-old`);
    sandbox.write(filesOf(2100));
    expect(await found('amid the flood')).toBe('');
    await until(async () => (await state()) === 'watching');
    await reindex();
    sandbox.write({ 'd1/f4': 'in the new root\n' });
    expect(await found('in the new root')).toBe('d1/f4:1');
  });
});

const MOUNTS = `/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
//ann@nas/src on /Volumes/src (smbfs, nodev, nosuid, mounted by ann)
/dev/disk5s1 on /Volumes/src (old) (apfs, local, nodev, nosuid)
nas:/export on /Users/ann/共享 (nfs, asynchronous)
ann@box:/ on /Users/ann/box (macfuse, local, synchronous, mounted by ann)
`;

test.each([
  ['/Users/ann/app', false],
  ['/Volumes/src', true],
  ['/Volumes/src/app', true],
  ['/Volumes/src (old)/app', false],
  ['/Users/ann/共享/app', true],
  ['/Users/ann/box/app', true],
])('on macOS, whether %s is on a network drive: %s', (root, remote) => {
  expect(isRemoteMount(MOUNTS, root)).toBe(remote);
});

test("on Windows, a share is a network drive, and so are WSL's files", () => {
  const roots = [String.raw`\\nas\src\app`, String.raw`\\wsl.localhost\Debian\app`, String.raw`C:\app`];
  expect(roots.map(isOnRemoteDrive)).toEqual([true, true, false]);
});
