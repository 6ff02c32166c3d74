// Threads that are ended while they load. POOLS sets the length of the long check.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const POOLS = Number(process.env.POOLS ?? 40);
const POOL = new URL('../../dist/src/pool/worker-pool.js', import.meta.url);

const SCRIPT = `
import { setTimeout as sleep } from 'node:timers/promises';
import { WorkerPool } from '${POOL}';
let ended = 0;
for (; ended < ${POOLS}; ended++) {
  const [pool, controller] = [new WorkerPool('search'), new AbortController()];
  const job = pool.run('readLines', { files: [] }, { signal: controller.signal }).catch(() => undefined);
  await sleep(30 + ((ended * 37) % 71));
  if (ended % 2) controller.abort();
  await Promise.all([pool.close(), job]);
}
console.log(ended);`;

test(
  'closing a pool or aborting a job as its thread starts ends nothing else',
  { timeout: 60_000 + POOLS * 200 },
  async () => {
    const script = `import('data:text/javascript,' + encodeURIComponent(${JSON.stringify(SCRIPT)}))`;
    const { stdout } = await promisify(execFile)(process.execPath, ['-e', script]);
    expect(Number(stdout)).toBe(POOLS);
  },
);
