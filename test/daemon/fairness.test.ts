// One client's heavy work does not hold up another's quick search. The benchmark has the times; this has the order.
import { appendFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { useDowser } from '../support/server.js';
import { SHARED, hits } from './support.js';

test('quick searches and a reindex finish while more runaway regexes run than there are cores', async () => {
  const dowser = useDowser({ 'a.txt': 'needle\n', 'run.txt': `${'a'.repeat(5000)}!\n` });
  const [heavy, light] = await Promise.all([
    dowser.serve({ ...SHARED, env: { DOWSER_SEARCH_TIMEOUT: '40' } }),
    dowser.serve(SHARED),
  ]);
  await light.ready();

  const controller = new AbortController();
  let finished = 0;
  // The backreference keeps any engine from running it in linear time.
  const runaway = { name: 'search_text', arguments: { keyword: '(a+)+\\1$', mode: 'regex' } };
  const runaways = Array.from({ length: Math.min(availableParallelism(), 8) + 2 }, () =>
    heavy.client.callTool(runaway, { signal: controller.signal }).then(
      () => finished++,
      () => undefined,
    ),
  );
  await heavy.client.ping();

  expect(await hits(light)).toBe(1);
  expect((await light.data('search_text', { keyword: 'ne+dle', mode: 'regex' })).total).toBe(1);
  const reindexed = heavy.data('reindex', { full: true });
  expect(await hits(light)).toBe(1);
  await reindexed;
  expect(finished).toBe(0);

  controller.abort();
  await Promise.all(runaways);
  expect(await hits(heavy)).toBe(1);
});

test('a large file is searched while runaway regexes fill every thread that they may have', async () => {
  const dowser = useDowser({
    'run.txt': `${'a'.repeat(5000)}!\n`,
    'logs/big.log': Buffer.alloc(160 * 2 ** 20, 'a quiet line\n'),
  });
  appendFileSync(dowser.sandbox.path('logs/big.log'), '\nneedle\n');
  const server = await dowser.serve({ env: { DOWSER_SEARCH_TIMEOUT: '40', DOWSER_INDEX_BYTES: '1000' } });
  const controller = new AbortController();
  const runaway = {
    name: 'search_text',
    arguments: { keyword: '(a+)+\\1$', mode: 'regex', subdir: 'run.txt' },
  };
  const runaways = Array.from({ length: 9 }, () =>
    server.client.callTool(runaway, { signal: controller.signal }).catch(() => 'cancelled'),
  );
  for (const request of [{ keyword: 'needle' }, { keyword: 'ne+dle', mode: 'regex' }, { keyword: 'needle' }])
    expect(await server.data('search_text', { ...request, subdir: 'logs' })).toMatchObject({
      total: 1,
      total_exact: true,
    });
  controller.abort();
  expect(await Promise.all(runaways)).toEqual(Array(9).fill('cancelled'));
});
