// `web_search` and `get_docs` through the real server. Every service URL points at a loopback mock.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MockService, NEVER, type MockReply, type Responder } from '../support/mock-service.js';
import { Dowser, type Server } from '../support/server.js';
import { bingReply, hits, serperReply, tavilyReply } from './services.js';

const KEY = 'very-secret-key';
const [engine, site, elsewhere] = await Promise.all([1, 2, 3].map(() => MockService.start()));
const dowser = new Dowser();
const serve = (env: Record<string, string>) =>
  dowser.serve({
    env: {
      TAVILY_API_URL: `${engine.url}/tavily`,
      SERPER_API_URL: `${engine.url}/serper`,
      BING_SEARCH_URL: `${engine.url}/bing`,
      DOWSER_DOC_SITES: `my-lib=${site.host}/docs`,
      ...env,
    },
  });

let server: Server;
beforeAll(async () => {
  server = await serve({ TAVILY_API_KEY: KEY, SERPER_API_KEY: KEY, DOWSER_ALLOW_PRIVATE_FETCH: 'true' });
});
afterAll(() => Promise.all([dowser, engine, site, elsewhere].map((held) => held.close())));

const article = (body: string) =>
  `<!doctype html><html><head><title>Guide</title></head><body><nav><a href="/">Site menu</a></nav>
   <main><article>${body}</article></main><footer>Copyright line</footer><script>alert(1)</script></body></html>`;

/** Makes the search find these pages of the site, in this order. */
function publish(pages: Record<string, Responder>, reply = serperReply) {
  engine.answer(
    reply(Object.keys(pages).map((name) => ({ title: `Pool ${name}`, url: `${site.url}/docs/${name}` }))),
  );
  site.answer((request) => {
    const page = pages[request.url.pathname.replace('/docs/', '')];
    return typeof page === 'function' ? page(request) : page;
  });
}

const plain = (body: string): MockReply => ({ headers: { 'content-type': 'text/markdown' }, body });
const QUERY = { query: 'pool', library: 'My_Lib' };

test('web_search gives the same results as data and as text', async () => {
  engine.answer(tavilyReply(hits(2)));
  const { data, text } = await server.call('web_search', { query: 'piscina' });
  expect(data).toEqual({ result: hits(2), notes: [], provider: 'tavily' });
  expect(text).toContain('2. Piscina page 1\nhttps://example.org/1\nA worker pool.');
  expect(engine.requests[0].json.max_results).toBe(10);
});

test('web_search fits 50 long results into a reply, and says that it cut them', async () => {
  engine.answer(
    bingReply(hits(50).map((hit) => ({ ...hit, snippet: '池'.repeat(900), title: 'Piscina '.repeat(20) }))),
  );
  const { data, text } = await server.call('web_search', {
    query: 'piscina',
    provider: 'bing',
    max_results: 50,
  });
  expect(data.result).toHaveLength(50);
  expect(Buffer.byteLength(JSON.stringify(data))).toBeLessThan(30_000);
  expect(text).toContain('Cut to fit');
});

test('a rejected key is named but never shown, in the reply or the log', async () => {
  engine.answer({ status: 401, body: { detail: { error: `Unknown key ${KEY}` } } });
  const text = await server.error('web_search', { query: 'piscina' });
  expect(text).toContain('TAVILY_API_KEY');
  expect(text + server.stderr()).not.toContain(KEY);
});

test('get_docs gives clean Markdown with its URL, though another page fails', async () => {
  const html =
    article(`<h2>Pools</h2><p>${'A pool runs tasks in threads. '.repeat(20)}See <a href="api">the API</a>.</p>
    <pre><code class="language-js">pool.run(1);</code></pre>
    <table><tr><th>Option</th><th>Default</th></tr><tr><td>maxThreads</td><td>4</td></tr></table>`);
  const gbk = Buffer.concat([Buffer.from('<meta charset="gbk"><p>'), Buffer.from('cfdfb3ccb3d8', 'hex')]);
  publish({ guide: { body: html }, gone: { status: 404 }, chinese: { body: gbk }, fourth: NEVER });
  const text = await server.text('get_docs', QUERY);
  expect(engine.requests[0].json.q).toBe(`site:${site.host}/docs pool`);
  for (const part of [
    `Source: ${site.url}/docs/guide`,
    `[the API](${site.url}/docs/api)`,
    '```js\npool.run(1);\n```',
    '| maxThreads | 4 |',
    'Not read. The site answered HTTP 404.',
    '线程池',
    `More pages:\n- Pool fourth: ${site.url}/docs/fourth`,
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toMatch(/Site menu|Copyright|alert|</);
});

test('get_docs fetches side by side, and shares the reply between long pages', async () => {
  let open!: () => void;
  const allAsked = new Promise<void>((resolve) => (open = resolve));
  const long = async () => {
    if (site.requests.length === 3) open();
    await allAsked;
    return plain(`${`## Other\n${'text '.repeat(400)}\n\n`.repeat(30)}## Pool size\nThe answer.`);
  };
  publish({ a: long, b: long, c: long });
  const text = await server.text('get_docs', QUERY);
  expect(text.length).toBeLessThan(30_000);
  expect(text.match(/Cut to the sections/g)).toHaveLength(3);
  expect(text.match(/The answer/g)).toHaveLength(3);
});

test("get_docs fetches nothing outside the library's site, by result or by redirect", async () => {
  publish({ moved: { status: 301, headers: { location: `${elsewhere.url}/docs/a` } } });
  expect(await server.error('get_docs', QUERY)).toContain(`A redirect to ${elsewhere.host} was not followed`);
  const foreign = [
    `${elsewhere.url}/docs/a`,
    `${site.url}/docs-old/a`,
    `http://${site.host}@${elsewhere.host}/docs/a`,
  ];
  engine.answer(serperReply(foreign.map((url) => ({ title: 'Pool', url }))));
  expect(await server.error('get_docs', QUERY)).toContain('only pages outside');
  expect([site.requests.length, elsewhere.connections]).toEqual([1, 0]);
});

test('get_docs says why each page could not be read', async () => {
  publish({
    huge: { body: Buffer.alloc(6 * 2 ** 20) },
    pdf: { headers: { 'content-type': 'application/pdf' }, body: '%PDF' },
    app: { body: '<html><body><div id="root"></div></body></html>' },
  });
  expect(await server.error('get_docs', QUERY)).toMatch(/larger than 5 MB.*application\/pdf.*no text/s);
});

test('get_docs tells no hits from an unknown library', async () => {
  publish({});
  expect(await server.text('get_docs', QUERY)).toContain('No pages');
  expect(await server.error('get_docs', { query: 'x', library: 'constructor' })).toMatch(
    /langchain.*my-lib.*DOWSER_DOC_SITES/,
  );
});

test('by default a private site is refused, while the configured search service is allowed', async () => {
  const guarded = await serve({ DOWSER_TOOLSETS: 'web' });
  publish({ guide: plain('Inside') }, bingReply);
  expect(await guarded.error('get_docs', QUERY)).toContain('DOWSER_ALLOW_PRIVATE_FETCH');
  expect(engine.requests[0].url.searchParams.get('q')).toBe(`site:${site.host}/docs pool`);
  expect(site.connections).toBe(0);
});

test('a page that never comes is given up on', async () => {
  const hasty = await serve({
    TAVILY_API_KEY: KEY,
    DOWSER_ALLOW_PRIVATE_FETCH: 'true',
    MCP_REQUEST_TIMEOUT: '1',
  });
  publish({ slow: NEVER }, tavilyReply);
  expect(await hasty.error('get_docs', QUERY)).toContain('Gave up after 1 s');
});

test('a query over 1,500 characters is refused', async () => {
  expect(await server.error('web_search', { query: 'x'.repeat(1501) })).toMatch(/query.*1500/);
});
