// One client's heavy work does not hold up another's quick search. The benchmark has the times; this has the order.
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
