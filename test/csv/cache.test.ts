// The cache may forget, but never gives a wrong or stale answer.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openSqlite } from '../../dist/src/base/sqlite.js';
import { workspaceFolder } from '../../src/config/workspace-key.js';
import { CsvCache, SCHEMA_VERSION } from '../../src/tables/cache.js';
import { runs } from '../support/engine.js';
import { until, useDowser, type Dowser, type Server } from '../support/server.js';
import { Sandbox } from '../support/workspace.js';
import { repeat } from './support.js';

describe('the store', () => {
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const key = (path: string, stamp = '1') => ({ path, stamp, options: '' });
  const texts = (path: string, size = 600) => new Map([['n', `${path} `.repeat(size)]]);

  function openCache(maxBytes = 1e6) {
    const sandbox = new Sandbox();
    onTestFinished(() => sandbox.remove());
    const file = join(sandbox.cache, 'csv.sqlite');
    const cache = new CsvCache(file, maxBytes, log);
    return {
      file,
      cache,
      read: (path: string, stamp?: string) => cache.read(key(path, stamp), (get) => get('n')),
    };
  }

  test('a file that is cut short or has flipped bits gives the right text or none, and is rebuilt', () => {
    const { file, cache, read } = openCache();
    const paths = [...'abcdef'];
    for (const path of paths) cache.write(key(path), texts(path));
    const whole = readFileSync(file);
    // Most of a page is empty, and the header and the first cells matter most.
    const inUse = [...whole.keys()].filter((at) => at < 100 || whole[at] !== 0);
    const place = fc.oneof(fc.nat(99), fc.nat(inUse.length - 1)).map((index) => inUse[index]);
    const flips = fc.array(fc.tuple(place, fc.nat(7)), { maxLength: 4 });
    let misses = 0;
    fc.assert(
      fc.property(flips, fc.option(fc.nat(whole.length), { freq: 2, nil: undefined }), (flips, length) => {
        const damaged = Buffer.from(whole);
        for (const [at, bit] of flips) damaged[at] ^= 1 << bit;
        writeFileSync(file, damaged.subarray(0, length));
        for (const path of paths) {
          const text = read(path);
          if (text === undefined) misses++;
          else expect(text).toBe(texts(path).get('n'));
        }
        for (let tries = 0; tries < 2 && !read('z'); tries++) cache.write(key('z'), texts('z'));
        expect(read('z')).toBe(texts('z').get('n'));
      }),
      runs(150),
    );
    expect(misses).toBeGreaterThan(0);
  }, 600_000);

  test('a file of another version is replaced', () => {
    const { file, cache, read } = openCache();
    cache.write(key('a'), texts('a'));
    openSqlite(file)
      .exec(`PRAGMA user_version = ${SCHEMA_VERSION + 1}`)
      .close();
    expect(read('a')).toBeUndefined();
    cache.write(key('a'), texts('a'));
    expect([read('a'), read('a', 'another stamp')]).toEqual([texts('a').get('n'), undefined]);
  });

  test('it stays under its cap, and keeps what was asked for over what was only prepared', () => {
    const { file, cache, read } = openCache(200_000);
    cache.write(key('asked'), texts('asked'));
    for (let n = 0; n < 40; n++) cache.write(key(`f${n}`), texts('x', 10_000), true);
    cache.write(key('huge'), texts('x', 200_000));
    expect(statSync(file).size).toBeLessThanOrEqual(200_000);
    expect([read('asked'), read('huge')]).toEqual([texts('asked').get('n'), undefined]);
  });

  test("another engine's lock is a miss, and no reason to remove the file", () => {
    const { file, cache, read } = openCache();
    cache.write(key('a'), texts('a'));
    const other = openSqlite(file).exec('BEGIN EXCLUSIVE');
    cache.write(key('b'), texts('b'));
    expect(read('a')).toBeUndefined();
    other.close();
    expect(read('a')).toBeDefined();
  });
});

describe('a server', () => {
  const args = (file_path: string) => ({ file_path, group_by: 'k', value_column: 'v' });
  const cacheFile = ({ sandbox }: Dowser) => join(workspaceFolder(sandbox.cache, sandbox.root), 'csv.sqlite');

  async function sum(server: Server, path = 't.txt', more = {}) {
    const { result, cached } = await server.data('csv_group_sum', { ...args(path), ...more });
    return [result[0].v_sum, cached];
  }

  test("shares a profile's sums with other engines, and never serves them stale", async () => {
    const dowser = useDowser({ 't.txt': 'k,v\na,1.500\n' });
    const [first, second] = await Promise.all([dowser.serve(), dowser.serve()]);
    expect((await first.data('csv_profile', { file_path: 't.txt' })).cached).toBe(false);
    expect(await sum(second)).toEqual([1.5, true]);
    expect(await sum(second, 't.txt', { decimal: ',' })).toEqual([1500, false]);
    for (let value = 10; value < 25; value++) {
      // Neither the size nor the modification time gives the edit away.
      dowser.sandbox.write({ 't.txt': `k,v\na,${value}\n` });
      utimesSync(dowser.sandbox.path('t.txt'), 1e9, 1e9);
      expect((await Promise.all([sum(first), sum(second)])).map(([total]) => total)).toEqual([value, value]);
    }
    await Promise.all([first.close(), second.close()]);
    expect(await sum(await dowser.serve())).toEqual([24, true]);
  });

  test('profiles in the background, again after a change, and forgets a removed file', async () => {
    const dowser = useDowser({
      'a.csv': `k,v\n${repeat(200_000, () => 'a,1')}`,
      'bad.csv': Buffer.from([0xb0, 0xa1]),
    });
    const server = await dowser.serve({ daemon: true });
    await server.ready();
    const stamps = () => {
      if (!existsSync(cacheFile(dowser))) return [];
      const db = openSqlite(cacheFile(dowser), { readonly: true });
      const made = db.pragma('user_version', { simple: true });
      const rows = made ? db.prepare('SELECT stamp FROM files').pluck().all() : [];
      db.close();
      return rows;
    };
    const before = await until(() => stamps()[0]);
    expect(await sum(server, 'a.csv')).toEqual([200_000, true]);
    dowser.sandbox.write({ 'a.csv': 'k,v\na,2\n' });
    await until(() => stamps()[0] !== before);
    expect(await sum(server, 'a.csv')).toEqual([2, true]);
    rmSync(dowser.sandbox.path('a.csv'));
    await until(() => stamps().length === 0);
  });

  test('never caches a secret', async () => {
    const dowser = useDowser({ '.env.csv': 'k,v\na,1\n' });
    const server = await dowser.serve({ flags: ['--allow-secrets'] });
    expect([await sum(server, '.env.csv'), await sum(server, '.env.csv')]).toEqual([
      [1, false],
      [1, false],
    ]);
    expect(existsSync(cacheFile(dowser))).toBe(false);
  });

  test('answers with its cache folder deleted, or impossible to write', async () => {
    const dowser = useDowser({ 't.txt': 'k,v\na,1\n' });
    const server = await dowser.serve();
    await server.ready();
    await sum(server);
    rmSync(dowser.sandbox.cache, { recursive: true, maxRetries: 5 });
    expect([await sum(server), await sum(server)]).toEqual([
      [1, false],
      [1, true],
    ]);
    // Unlike a mode of 0, this also stops root.
    rmSync(cacheFile(dowser));
    mkdirSync(cacheFile(dowser));
    expect([await sum(server), await sum(server)]).toEqual([
      [1, false],
      [1, false],
    ]);
  });

  test.skipIf(process.platform === 'win32')('answers when the disk is full', () => {
    const dowser = useDowser({ 't.txt': 'k,v\na,1\n' });
    const {
      command,
      args: rest,
      ...options
    } = dowser.launch(['call', '--json', 'csv_group_sum', JSON.stringify(args('t.txt'))]);
    for (let time = 0; time < 2; time++) {
      const output = execFileSync('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', command, ...rest], options);
      expect(JSON.parse(String(output))).toMatchObject({ result: [{ v_sum: 1 }], cached: false });
    }
  });

  test('sums without SQLite, and says what SQL needs', async () => {
    const dowser = useDowser({ 't.csv': 'k,v\na,1\n' });
    const preload = join(dowser.sandbox.base, 'no-addons.cjs');
    writeFileSync(preload, "process.dlopen = () => { throw new Error('no binary'); };");
    const server = await dowser.serve({ env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
    expect([await sum(server, 't.csv'), await sum(server, 't.csv')]).toEqual([
      [1, false],
      [1, false],
    ]);
    expect(await server.error('csv_query', { file_paths: ['t.csv'], sql: 'SELECT 1' })).toContain(
      'Install Dowser again',
    );
    expect(await server.error('query_sqlite', { db_path: 't.csv', sql: 'SELECT 1' })).toContain(
      'Install Dowser again',
    );
  });

  test('answers when a worker crashes', async () => {
    const dowser = useDowser({ 'small.txt': 'k,v\na,1\n', 'large.txt': `k,v\n${'a,1\n'.repeat(600_000)}` });
    const fuse = join(dowser.sandbox.base, 'fuse');
    const preload = join(dirname(fuse), 'crash.cjs');
    // Ends the first thread that reads the fuse's length in bytes or more while the fuse is there.
    writeFileSync(
      preload,
      `const fs = require('fs'), read = fs.readSync, fuse = ${JSON.stringify(fuse)};
       if (!require('worker_threads').isMainThread) fs.readSync = (fd, buffer, ...rest) => {
         const got = read(fd, buffer, ...rest);
         if (!/^(k,v|a,1)\\n/.test(buffer.toString('latin1', 0, 4))) return got;
         try { if (got >= fs.statSync(fuse).size) { fs.unlinkSync(fuse); process.exit(1); } } catch {}
         return got;
       };
       require('module').syncBuiltinESMExports();`,
    );
    const server = await dowser.serve({ env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } });
    await server.ready({ ranked: true });
    for (const [path, bytes, total] of [
      ['small.txt', 1, 1],
      ['large.txt', 100_000, 600_000],
    ] as const) {
      writeFileSync(fuse, Buffer.alloc(bytes));
      expect([await sum(server, path), existsSync(fuse)]).toEqual([[total, false], false]);
    }
  });
});
