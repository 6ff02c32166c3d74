// The `agent` tool through real servers, and the task file's own promises.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openSqlite } from '../../dist/src/base/sqlite.js';
import { workspaceFolder } from '../../src/config/workspace-key.js';
import { MIGRATIONS, withTasks } from '../../src/tasks/store.js';
import { Dowser, useDowser, type Server } from '../support/server.js';

const shared = new Dowser();
let server: Server;
beforeAll(async () => void (server = await shared.serve()));
afterAll(() => shared.close());

const agent = (action: string, args: object = {}, on = server) => on.data('agent', { action, ...args });
const refusal = (action: string, args: object = {}) => server.error('agent', { action, ...args });

test('a task goes from start to deletion', async () => {
  const goal = "修复 '); DROP TABLE tasks; -- 😀";
  const { task_id, created_at } = await agent('start', { goal, steps: ['Read', 'Fix'] });
  await agent('add_step', { task_id, steps: ['Test'] });
  await agent('progress', { task_id, step: 2, note: 'Off by one' });
  const done = await agent('complete', { task_id, result: 'Fixed' });
  expect(done).toEqual({
    task_id,
    goal,
    status: 'completed',
    steps: [
      { text: 'Read', done: false },
      { text: 'Fix', done: true },
      { text: 'Test', done: false },
    ],
    notes: ['Off by one'],
    result: 'Fixed',
    created_at,
    updated_at: expect.toSatisfy((time) => time > created_at),
  });
  expect(await agent('get', { task_id })).toEqual(done);
  expect(await server.call('agent', { action: 'list' })).toMatchObject({
    data: { result: [done], total: 1 },
    text: `${task_id} completed 1/3 ${goal}\n1 of 1 tasks.`,
  });
  expect(await agent('delete', { task_id })).toEqual(done);
  expect(await refusal('get', { task_id })).toContain('has no task');
});

test('a new step reopens a task, and a second result keeps the first', async () => {
  const { task_id } = await agent('start', { goal: 'Twice' });
  await agent('complete', { task_id, result: 'First' });
  expect((await agent('add_step', { task_id, steps: ['More'] })).status).toBe('in_progress');
  expect(await agent('complete', { task_id, result: 'Second' })).toMatchObject({
    result: 'Second',
    notes: ['Earlier result: First'],
  });
});

test('a wrong call names its fault and changes nothing', async () => {
  const task = await agent('start', { goal: 'Careful', steps: ['One'] });
  const { task_id } = task;
  expect(await refusal('start')).toContain('needs goal');
  expect(await refusal('start', { goal: '  ' })).toContain('goal');
  expect(await refusal('progress', { note: 'x' })).toContain('needs task_id');
  expect(await refusal('progress', { task_id })).toContain('needs note');
  expect(await refusal('progress', { task_id, note: 'x', step: 2 })).toContain('no step 2');
  expect(await refusal('progress', { task_id, note: 'x', result: 'y' })).toContain('does not take result');
  expect(await refusal('add_step', { task_id, steps: [] })).toContain('at least one');
  expect(await agent('get', { task_id })).toEqual(task);
});

test('a full task refuses more notes but can be completed, and lists go page by page', async () => {
  const large = [];
  for (const goal of ['A', 'B'])
    large.push((await agent('start', { goal, note: 'n'.repeat(27_000) })).task_id);
  expect(await refusal('progress', { task_id: large[0], note: 'n'.repeat(1000) })).toContain(
    'nothing was changed',
  );
  await agent('complete', { task_id: large[0], result: 'r'.repeat(1500) });

  const pages = [await agent('list')];
  while (pages.at(-1).next_cursor) pages.push(await agent('list', { cursor: pages.at(-1).next_cursor }));
  const ids = pages.flatMap(({ result }) => result.map(({ task_id }: any) => task_id));
  expect(pages.length).toBeGreaterThan(1);
  expect(ids).toEqual(expect.arrayContaining(large));
  expect(ids).toHaveLength(pages[0].total);
});

test('processes write at once, and what was acknowledged outlives a kill, a full reindex and the cache', async () => {
  const dowser = useDowser({ 'a.txt': 'a', 'other/b.txt': 'b' });
  const writers = await Promise.all([1, 2, 3].map(() => dowser.serve()));
  // All three also race to create the file.
  const [{ task_id }] = await Promise.all(
    writers.map((writer) => agent('start', { goal: 'Shared' }, writer)),
  );
  const acknowledged: string[] = [];
  await Promise.all(
    writers.map(async (writer, index) => {
      const write = (note: string) =>
        agent('progress', { task_id, note }, writer).then(() => acknowledged.push(note));
      for (let n = 0; n < 15; n++) await write(`${index}.${n}`);
      const inFlight = Array.from({ length: 20 }, (_, n) => write(`${index}.late${n}`));
      await Promise.race(inFlight);
      process.kill(writer.pid, 'SIGKILL');
      await Promise.allSettled(inFlight);
    }),
  );
  rmSync(dowser.sandbox.cache, { recursive: true, force: true });

  const later = await dowser.serve();
  await later.data('reindex', { full: true });
  expect(acknowledged.length).toBeGreaterThanOrEqual(48);
  expect((await agent('get', { task_id }, later)).notes).toEqual(expect.arrayContaining(acknowledged));
  expect((await agent('list', {}, later)).total).toBe(3);
  const other = await dowser.cli(['call', 'agent', '{"action":"list"}'], {
    cwd: dowser.sandbox.path('other'),
  });
  expect(other.stdout).toBe('0 of 0 tasks.\n');
});

test('a file in the first released schema opens, migrates whole or not at all, and is safe from older versions', () => {
  const file = join(shared.sandbox.base, 'version-1.sqlite');
  openSqlite(file)
    .exec(
      `CREATE TABLE tasks (task_id TEXT PRIMARY KEY, goal TEXT NOT NULL, status TEXT NOT NULL, steps TEXT NOT NULL,
         notes TEXT NOT NULL, result TEXT, created_at TEXT NOT NULL, updated_at TEXT NOT NULL) STRICT;
       INSERT INTO tasks VALUES ('t1', 'Old', 'in_progress', '[]', '["kept"]', NULL, '2026-01-01', '2026-01-01');
       PRAGMA user_version = 1`,
    )
    .close();
  const notes = (...added: string[]) =>
    withTasks(file, (tasks) => tasks.get('t1').notes, [...MIGRATIONS, ...added]);
  const step = 'ALTER TABLE tasks ADD COLUMN owner TEXT';
  expect(() => notes(step, 'NOT SQL')).toThrow(/syntax error/);
  expect([notes(), notes(step), notes(step)]).toEqual([['kept'], ['kept'], ['kept']]);
  expect(() => notes()).toThrow(/newer Dowser/);
});

test('a damaged file is named and left as it is', async () => {
  await agent('list');
  const file = join(workspaceFolder(shared.sandbox.data, shared.sandbox.root), 'tasks.sqlite');
  const damage = 'This is not a database. '.repeat(100);
  writeFileSync(file, damage);
  expect(await refusal('start', { goal: 'New' })).toMatch(/tasks\.sqlite cannot be used.*backup/);
  expect(readFileSync(file, 'utf8')).toBe(damage);
  rmSync(file);
  expect((await agent('list')).total).toBe(0);
});
