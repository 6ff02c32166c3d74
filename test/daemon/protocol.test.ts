// The socket protocol under bad input, against a real daemon.
import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { splitLines } from '../../src/base/lines.js';
import { VERSION } from '../../src/base/version.js';
import type { Address } from '../../src/daemon/address.js';
import { Link } from '../../src/daemon/link.js';
import { runs } from '../support/engine.js';
import { Dowser, type Server } from '../support/server.js';
import { SHARED, addressOf, filesOf, hits, pidOf } from './support.js';

const RUNS = runs(400);
const dowser = new Dowser({ 'a.txt': 'needle\n' });
let server: Server;
let address: Address;

beforeAll(async () => {
  server = await dowser.serve(SHARED);
  await server.ready();
  address = addressOf(dowser);
});
afterAll(() => dowser.close());

/** Sends `parts`, then a good call. Gives all that came back before its answer, or before the daemon hung up. */
async function exchange(parts: (string | Uint8Array)[], key: string | null = address.frontKey) {
  const socket = connect(address.socket).on('error', () => undefined);
  let received = '';
  socket.on('data', (chunk) => (received += chunk).includes('{"id":0.5,"value"') && socket.destroy());
  if (key !== null) socket.write(`${JSON.stringify({ key })}\n`);
  for (const part of parts) socket.write(part);
  socket.write('\n'.repeat(parts.length > 0 && parts.at(-1)?.at(-1) !== '\n' ? 1 : 0));
  socket.write('{"id":0.5,"method":"info","request":{}}\n');
  await once(socket, 'close').catch(() => undefined);
  return received;
}

test('lines are the same however their bytes are cut up, and long ones are dropped alone', () => {
  const line = fc.string({ unit: fc.constantFrom('a', '存', '😀', '\r'), maxLength: 12 });
  const property = fc.property(
    fc.array(line),
    fc.infiniteStream(fc.integer({ min: 1, max: 30 })),
    (lines, sizes) => {
      const seen: (string | null)[] = [];
      const feed = splitLines(
        20,
        (text) => seen.push(text),
        () => seen.push(null),
      );
      const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(''));
      for (let at = 0; at < bytes.length;) feed(bytes.subarray(at, (at += sizes.next().value)));
      expect(seen).toEqual(lines.map((text) => (Buffer.byteLength(text) > 20 ? null : text)));
    },
  );
  fc.assert(property, RUNS);
});

test('nothing is answered without the key, and no daemon is trusted without its own', async () => {
  expect(await exchange([])).toContain('"workspace"');
  expect([await exchange([], 'wrong'), await exchange([], null)]).toEqual(['', '']);
  expect(await Link.open({ ...address, daemonKey: 'of another daemon' }, 10_000)).toBe('absent');
});

test('each version looks for a daemon under a name of its own', () => {
  expect(filesOf(dowser).address).toContain(`daemon-${VERSION}`);
});

test('a request past the limit is refused by the front, and ends only its own connection at the daemon', async () => {
  const keyword = 'x'.repeat(5_000_000);
  const link = (await Link.open(address, 10_000)) as Link;
  await expect(link.call('search', { keyword })).rejects.toThrow('larger than');
  link.close();
  expect(await exchange([keyword])).not.toContain('"workspace"');
  expect(await hits(server)).toBe(1);
});

test('a cancelled call rejects at once, and the link goes on', async () => {
  const link = (await Link.open(address, 10_000)) as Link;
  const controller = new AbortController();
  const call = link.call('reindex', { full: true }, { signal: controller.signal });
  controller.abort(new Error('enough'));
  await expect(call).rejects.toThrow('enough');
  expect(await link.call('search', { keyword: 'needle' })).toMatchObject({ total: 1 });
  link.close();
});

test('no bytes, messages or requests harm the daemon', { timeout: 600_000 }, async () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom('needle', 'regex', 'ranked', 'a.txt', -1, 1e12),
  );
  const fields = [
    'keyword',
    'mode',
    'subdir',
    'glob',
    'cursor',
    'context',
    'max_results',
    'timeout_ms',
    'paths',
  ];
  const call = fc.record({
    id: fc.nat(5),
    method: fc.constantFrom('search', 'listFiles', 'info', 'touch', 'constructor', '__proto__', 'close'),
    request: fc.dictionary(fc.constantFrom(...fields), odd),
    progress: fc.boolean(),
  });
  const stray = fc.dictionary(fc.constantFrom('id', 'method', 'request', 'cancel', 'key'), odd);
  const line = fc
    .oneof({ weight: 6, arbitrary: call }, stray, odd)
    .map((message) => `${JSON.stringify(message)}\n`);
  const property = fc.asyncProperty(
    fc.array(fc.oneof({ weight: 8, arbitrary: line }, fc.uint8Array()), { maxLength: 5 }),
    async (parts) => {
      const answers = (await exchange(parts)).split('\n').slice(1, -1);
      for (const answer of answers) expect(JSON.parse(answer)).toHaveProperty('id');
      expect(await hits(server)).toBe(1);
    },
  );
  await fc.assert(property, RUNS);
  expect(await pidOf(server)).toBe(address.pid);
});
