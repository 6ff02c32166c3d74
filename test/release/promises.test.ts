// What a release offered still stands, and what it stored still opens.
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspaceFolder } from '../../src/config/workspace-key.js';
import { useDowser } from '../support/server.js';
import { surfaceOf } from './surface.js';

test('every tool, argument, reply field, flag and setting of 0.1.0 is still there', async () => {
  const released = readFileSync('test/release/0.1.0.txt', 'utf8').trimEnd().split('\n');
  const now = await surfaceOf('.');
  expect(released.length).toBeGreaterThan(500);
  expect(released.filter((fact) => !now.includes(fact))).toEqual([]);
});

test('a task store that 0.1.0 wrote opens whole', async () => {
  const dowser = useDowser();
  const folder = workspaceFolder(dowser.sandbox.data, dowser.sandbox.root);
  mkdirSync(folder, { recursive: true });
  copyFileSync('test/release/tasks-1.sqlite', join(folder, 'tasks.sqlite'));
  expect(await (await dowser.serve()).data('agent', { action: 'get', task_id: 'da8d4a45' })).toEqual({
    task_id: 'da8d4a45',
    goal: '迁移 "数据库"',
    status: 'completed',
    steps: [
      { text: 'Back up', done: true },
      { text: 'Switch over', done: false },
    ],
    notes: ["Two lines:\nit's done"],
    result: 'Moved',
    created_at: '2026-12-26T21:40:21.574Z',
    updated_at: '2026-12-26T21:40:25.778Z',
  });
});
