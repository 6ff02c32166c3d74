// What the toolkit costs a server that does not use it, and what `get_host_info` says.
import { readFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { MockService } from '../support/mock-service.js';
import { useDowser } from '../support/server.js';

/** Preloaded into the server, it writes down each module that is imported and each socket that connects. */
const SPY = {
  'hooks.mjs': `import { appendFileSync } from 'node:fs';
    export function load(url, context, next) { appendFileSync(process.env.SPY_LOG, url + '\\n'); return next(url, context); }`,
  'spy.mjs': `import { appendFileSync } from 'node:fs';
    import Module, { register } from 'node:module';
    import { Socket } from 'node:net';
    import { isMainThread } from 'node:worker_threads';
    if (isMainThread) register('./hooks.mjs', import.meta.url);
    const load = Module._load;
    Module._load = (name, ...rest) => (appendFileSync(process.env.SPY_LOG, 'node_modules/' + name + '/\\n'), load(name, ...rest));
    const { connect } = Socket.prototype;
    Socket.prototype.connect = function (...args) { appendFileSync(process.env.SPY_LOG, 'CONNECT\\n'); return connect.apply(this, args); };`,
};
const OUTBOUND = /^CONNECT$|(?<=node_modules\/)(?:undici|openai|linkedom|defuddle|ipaddr\.js)(?=\/)/gm;

test('nothing of the web is loaded or connected to before a web tool is called', async () => {
  const bing = await MockService.start();
  onTestFinished(() => bing.close());
  const dowser = useDowser({ ...SPY, 'a.txt': 'needle' });
  const log = join(dowser.sandbox.base, 'spy.log');
  const spy = pathToFileURL(dowser.sandbox.path('spy.mjs'));
  const env = { NODE_OPTIONS: `--import ${spy}`, SPY_LOG: log, BING_SEARCH_URL: bing.url };
  const server = await dowser.serve({ flags: ['--toolsets', 'all'], env });
  const seen = () => [...new Set(readFileSync(log, 'utf8').match(OUTBOUND))].sort();

  await server.client.listTools();
  await server.data('search_text', { keyword: 'needle' });
  await server.data('agent', { action: 'list' });
  expect(seen()).toEqual([]);

  await server.error('web_search', { query: 'needle' });
  expect(seen()).toEqual(['CONNECT', 'linkedom', 'undici']);
});

test('the whole list of tools stays under 20,000 characters', async () => {
  const { stdout } = await useDowser().cli(['tools', '--json', '--toolsets', 'all', '--allow-write']);
  const listing = JSON.stringify(
    JSON.parse(stdout).map((tool: object) => ({ ...tool, annotations: undefined })),
  );
  expect(listing).toContain('get_docs');
  expect(listing.length).toBeLessThan(20_000);
});

test('without a search key there are no web tools, and get_host_info describes this machine', async () => {
  const server = await useDowser().serve();
  expect((await server.client.listTools()).tools.map(({ name }) => name)).not.toContain('web_search');
  expect(await server.data('get_host_info')).toEqual({
    system: { linux: 'Linux', darwin: 'Darwin', win32: 'Windows' }[process.platform as string],
    release: os.release(),
    machine: os.machine(),
    processor: process.arch,
    memory_gb: expect.closeTo(os.totalmem() / 2 ** 30, 1),
    cpu_count: os.cpus().length,
    cpu_model: os.cpus()[0].model.trim(),
  });
});
