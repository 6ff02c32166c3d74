// The watcher for macOS and Windows, run on this platform's recursive watch.
import { renameSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openEngine, places } from '../support/engine.js';
import { until } from '../support/server.js';
import { Sandbox } from '../support/workspace.js';

function start(fileCount: number) {
  const files = Array.from({ length: fileCount }, (_, n) => [`d${n % 3}/f${n}`, 'old\n']);
  const sandbox = new Sandbox(Object.fromEntries(files));
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  const engine = openEngine(sandbox);
  platform.mockRestore();
  onTestFinished(async () => {
    await engine.close();
    sandbox.remove();
  });
  const found = async () => places((await engine.call('search', { keyword: 'newer' })).result).join();
  return { sandbox, engine, found };
}

test('a small workspace is swept, so no write is missed', async () => {
  const { sandbox, engine, found } = start(10);
  await engine.call('reindex');
  sandbox.write({ 'd1/f1': 'newer\n' });
  expect([await found(), (await engine.call('info')).watcher.state]).toEqual(['d1/f1:1', 'sweeping']);
});

test('a large one follows events, and says that they may trail', async () => {
  const { sandbox, engine, found } = start(2100);
  await until(async () => (await engine.call('info')).watcher.freshness.includes('as soon as'));
  await engine.call('reindex');
  sandbox.write({ 'd1/f1': 'newer\n' });
  await until(async () => (await found()) === 'd1/f1:1');
  renameSync(sandbox.path('d1/f1'), sandbox.path('d2/moved'));
  await until(async () => (await found()) === 'd2/moved:1');
  expect((await engine.call('info')).watcher.state).toBe('watching');
});
