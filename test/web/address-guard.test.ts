// The classifier is tested on text alone. Connections go only to servers that the test starts on loopback.
import { afterAll, expect, test } from 'vitest';
import { guardedDispatcher, isPublicAddress } from '../../src/web/address-guard.js';
import { withHttp } from '../../src/web/http.js';
import { MockService } from '../support/mock-service.js';

const first = await MockService.start();
const second = await MockService.start();
afterAll(() => Promise.all([first.close(), second.close()]));

const get = (url: string, allows?: (address: string) => boolean) =>
  withHttp({ timeoutSeconds: 20, dispatcher: guardedDispatcher(allows) }, (http) =>
    http.send({ url: new URL(url), follows: () => true }),
  );

test('only addresses of the public internet are public', () => {
  const barred = `0.0.0.0 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1
    198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1
    64:ff9b::a00:1 2002:a00:1:: 2001:db8::1`;
  const allowed = '1.2.3.4 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:1.2.3.4'.split(' ');
  expect([...barred.split(/\s+/), ...allowed].filter(isPublicAddress)).toEqual(allowed);
});

test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
  'refuses loopback spelled %s before connecting',
  async (host) => {
    first.answer({ body: 'inside' });
    await expect(get(`http://${host}:${first.port}/`)).rejects.toThrow(
      /private or loopback.*DOWSER_ALLOW_PRIVATE_FETCH/,
    );
    expect(first.connections).toBe(0);
  },
);

test('connects by name to an address that is allowed', async () => {
  first.answer({ body: 'inside' });
  expect((await get(`http://localhost:${first.port}/`, () => true)).status).toBe(200);
});

test.each(['127.0.0.1', 'localhost'])('checks again after a redirect to %s', async (host) => {
  first.answer({ status: 302, headers: { location: `http://${host}:${second.port}/` } });
  await expect(get(first.url, () => first.requests.length === 0)).rejects.toThrow(/private or loopback/);
  expect([first.requests.length, second.connections]).toEqual([1, 0]);
});
