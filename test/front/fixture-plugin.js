// Tools that misbehave, or take their time, on demand.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A test lets a call end by making this file. */
async function released(file) {
  while (!existsSync(file)) await sleep(15);
}

export function register({ tool, z }, settings) {
  const state = {};
  const add = (name, shape, run, more) =>
    tool({ name, description: name, input: z.object(shape), run, ...more });

  add('wait', { id: z.string(), ms: z.number() }, async ({ id, ms }, { signal }) => {
    state[id] = 'running';
    signal.addEventListener('abort', () => (state[id] = 'cancelled'));
    await sleep(ms, undefined, { signal });
    return `waited ${id}`;
  });
  add('workspace', {}, () => settings.workspace);
  add('resolve', { path: z.string() }, ({ path }, { resolve }) => resolve(path));
  add(
    'echo',
    { path: z.string(), tags: z.preprocess((text) => text.split(','), z.array(z.string())) },
    (args) => args,
  );
  add('state', { id: z.string() }, ({ id }) => state[id] ?? 'unknown');
  add('hold', { until: z.string() }, ({ until }) => released(until).then(() => 'released'));
  add('steps', { until: z.string() }, async ({ until }, { progress }) => {
    for (const done of [1, 2, 2, 3]) progress(done, 3);
    await released(until);
    return 'done';
  });
  add('hang', {}, () => new Promise(() => {}), { deadlineSeconds: 0.1 });
  add('crash', {}, () => {
    Promise.reject(new Error('forgotten'));
    throw new TypeError('boom');
  });
  add('big', { record: z.boolean() }, ({ record }) =>
    record ? { text: '😀'.repeat(20_000) } : '😀'.repeat(20_000),
  );
  add('noisy', {}, (_, { log }) => {
    console.log('to the console');
    process.stdout.write('to stdout\n');
    log.info('an info');
    log.error('an error');
    return 'quiet';
  });
  add('flood', { megabytes: z.number() }, async ({ megabytes }, { log, signal }) => {
    for (let sent = 0; sent < megabytes && !signal.aborted; sent++) {
      log.info('x'.repeat(1024 * 1024));
      await sleep(1);
    }
    state.flood = signal.aborted ? 'cancelled' : 'sent';
    return 'sent';
  });
}
