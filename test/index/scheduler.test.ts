import { expect, test } from 'vitest';
import { Backlog } from '../../dist/src/index/backlog.js';
import { Scheduler } from '../../dist/src/index/scheduler.js';

test('the event loop turns between passes over all files, so that a daemon goes on answering', async () => {
  const order: string[] = [];
  const pass = (name: string) => async () => {
    order.push(name);
    setImmediate(() => order.push('turn'));
  };
  const catalog: any = { onChange() {}, fresh: pass('walk'), files: { sorted: () => [] } };
  const index: any = { backlog: new Backlog(), load: pass('load'), update: pass('update') };
  const scheduler = new Scheduler(catalog, { background: false, log: console });
  await scheduler.add(index);
  await pass('caller')();
  await scheduler.update(index, () => []);
  expect(order.join(' ')).toBe('walk turn load turn caller turn update');
});
