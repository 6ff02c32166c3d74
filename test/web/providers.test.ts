// The three search providers against loopback servers: one shared contract, then each one's own faults.
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { isBing } from '../../src/web/bing-page.js';
import { MAX_RESPONSE_BYTES } from '../../src/web/http.js';
import { searchWeb, type ProviderName } from '../../src/web/search.js';
import { MockService, NEVER } from '../support/mock-service.js';
import { bingItem, bingLink, bingPage, bingReply, hits, serperReply, tavilyReply } from './services.js';

const KEY = 'tvly-very-secret';
const mock = await MockService.start();
const other = await MockService.start();
afterAll(() => Promise.all([mock.close(), other.close()]));

function search(
  provider: ProviderName | 'auto',
  query = {},
  settings = {},
  signal = new AbortController().signal,
) {
  const url = `${mock.url}/search`;
  const all: any = { tavilyApiUrl: url, serperApiUrl: url, bingSearchUrl: url, requestTimeoutSeconds: 20 };
  Object.assign(all, { tavilyApiKey: KEY, serperApiKey: KEY }, settings);
  return searchWeb(all, provider, { text: 'piscina worker pool', maxResults: 3, ...query }, signal);
}

describe.each([
  ['tavily', tavilyReply],
  ['serper', serperReply],
  ['bing', bingReply],
] as const)('%s', (name, reply) => {
  test('gives each page once, up to the number asked for', async () => {
    const [first, ...rest] = hits(5);
    mock.answer(reply([first, { ...first, url: `${first.url}#part` }, ...rest]));
    expect(await search(name)).toEqual({ result: hits(3), notes: [], provider: name });
  });

  test('takes a result without a snippet, and drops one that is no web page', async () => {
    const bare = { title: 'Worker pool', url: 'https://example.org/' };
    mock.answer(reply([{ title: 'Worker', url: 'javascript:alert(1)' }, bare]));
    expect((await search(name, { maxResults: 1 })).result).toEqual([{ ...bare, snippet: '' }]);
  });

  test('no hits is an empty list', async () => {
    mock.answer(reply([]));
    expect(await search(name)).toMatchObject({ result: [], notes: [] });
  });

  test('retries a server fault once', async () => {
    mock.answer({ status: 500, headers: { 'retry-after': '0' } });
    await expect(search(name)).rejects.toThrow(/fault of its own \(HTTP 500\)/);
    expect(mock.requests).toHaveLength(2);
  });

  test('retries a 429 that names no time', async () => {
    mock.answer({ status: 429 }, reply(hits(3)));
    expect((await search(name)).result).toHaveLength(3);
  });

  test('reports a wait that is longer than the timeout, and does not sit it out', async () => {
    mock.answer({ status: 429, headers: { 'retry-after': '90' } });
    await expect(search(name)).rejects.toThrow(/limiting the rate.*in 90 s/);
    expect(mock.requests).toHaveLength(1);
  });

  test('gives up on a silent service', async () => {
    mock.answer(NEVER);
    await expect(search(name, {}, { requestTimeoutSeconds: 0.1 })).rejects.toThrow(/MCP_REQUEST_TIMEOUT/);
  });

  test('a page of another kind is never "no results"', async () => {
    for (const body of ['<html><body>Sign in to the hotel network</body></html>', { hello: 1 }]) {
      mock.answer({ body });
      await expect(search(name)).rejects.toThrow(/changed/);
    }
  });

  test('follows no redirect to another host', async () => {
    mock.answer({ status: 307, headers: { location: other.url } });
    await expect(search(name)).rejects.toThrow(`A redirect to ${other.host} was not followed`);
    expect(other.connections).toBe(0);
  });
});

describe('any request', () => {
  test('waits as long as Retry-After says', async () => {
    mock.answer({ status: 429, headers: { 'retry-after': '1' } }, tavilyReply(hits(1)));
    await search('tavily');
    expect(mock.requests[1].at - mock.requests[0].at).toBeGreaterThan(950);
  });

  test('reads Retry-After as a date', async () => {
    mock.answer({ status: 429, headers: { 'retry-after': new Date(Date.now() + 600_000).toUTCString() } });
    await expect(search('tavily')).rejects.toThrow(/in (59\d|600) s/);
  });

  test('stops retrying a 429 after three tries', async () => {
    mock.answer({ status: 429, headers: { 'retry-after': '0' } });
    await expect(search('tavily')).rejects.toThrow(/limiting the rate/);
    expect(mock.requests).toHaveLength(3);
  });

  test('caps the size after decompression', async () => {
    mock.answer({
      headers: { 'content-encoding': 'gzip' },
      body: gzipSync(Buffer.alloc(MAX_RESPONSE_BYTES + 1)),
    });
    await expect(search('tavily')).rejects.toThrow(/larger than 5 MB/);
  });

  test('names a connection that drops', async () => {
    const gone = await MockService.start();
    gone.answer(() => (void gone.close(), new Promise(() => {})));
    await expect(search('tavily', {}, { tavilyApiUrl: gone.url })).rejects.toThrow(
      `Could not reach ${gone.host}`,
    );
  });

  test('ends when the caller cancels', async () => {
    const cancel = new AbortController();
    mock.answer(() => (cancel.abort(new Error('Stop')), new Promise(() => {})));
    await expect(search('tavily', {}, {}, cancel.signal)).rejects.toThrow('Stop');
  });

  test('auto is Tavily with its key and Bing without', async () => {
    mock.answer(tavilyReply(hits(3)), bingReply(hits(3)));
    expect((await search('auto')).provider).toBe('tavily');
    expect((await search('auto', {}, { tavilyApiKey: undefined })).provider).toBe('bing');
  });

  test('a missing or mangled key is named, not sent and not shown', async () => {
    mock.answer(tavilyReply([]));
    await expect(search('tavily', {}, { tavilyApiKey: undefined })).rejects.toThrow(
      'TAVILY_API_KEY is not set',
    );
    await expect(search('tavily', {}, { tavilyApiKey: `${KEY}\n密钥` })).rejects.toThrow(
      /^TAVILY_API_KEY holds/,
    );
    expect(mock.requests).toEqual([]);
  });
});

const tavilyError = (error: string) => ({ detail: { error } });

test.each([
  ['tavily', 400, tavilyError('Query is too long.'), /refused the search.*Query is too long/],
  ['tavily', 401, tavilyError(`Bad key ${KEY}`), /rejected the key.*TAVILY_API_KEY/],
  ['tavily', 403, '<html>Forbidden</html>', /quota/],
  ['tavily', 432, tavilyError('Plan limit'), /quota.*Plan limit/],
  ['tavily', 433, tavilyError('Pay-as-you-go limit'), /quota.*Pay-as-you-go/],
  ['tavily', 434, { error: { code: 'x', message: 'Other shape' } }, /HTTP 434: Other shape/],
  ['serper', 401, { message: 'Unauthorized.', statusCode: 401 }, /rejected the key.*SERPER_API_KEY/],
  ['serper', 403, { message: 'Unauthorized.', statusCode: 403 }, /rejected the key.*SERPER_API_KEY/],
  ['serper', 400, { message: 'Not enough credits', statusCode: 400 }, /quota of credits is used up/],
  ['serper', 400, { message: `No ${KEY}`, statusCode: 400 }, /refused the search.*No \[key\]/],
] as const)('%s names HTTP %i, tries once and hides the key', async (name, status, body, message) => {
  mock.answer({ status, body });
  const error = await search(name).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.stack).not.toContain(KEY);
  expect(mock.requests).toHaveLength(1);
});

describe('Tavily', () => {
  test('sends a bearer key, clamps the count and restricts by domain', async () => {
    mock.answer({ body: { query: 'q' } });
    const site = new URL('https://docs.example.org/en');
    const found = await search(
      'tavily',
      { text: '调度器 "x"', maxResults: 50, site },
      { tavilyApiUrl: mock.url },
    );
    expect(found).toMatchObject({ result: [], notes: ['Tavily gives at most 20 results.'] });
    const [{ method, url, headers, json }] = mock.requests;
    expect([method, url.pathname, headers.authorization]).toEqual(['POST', '/search', `Bearer ${KEY}`]);
    expect(json).toEqual({ query: '调度器 "x"', max_results: 20, include_domains: ['docs.example.org'] });
  });
});

describe('Serper', () => {
  test('falls back to plain words when a free account may not use operators', async () => {
    const refusal = { status: 400, body: { message: 'Query pattern not allowed for free accounts' } };
    mock.answer(refusal, { body: { searchParameters: {} } });
    const site = new URL('https://docs.example.org/en/');
    expect((await search('serper', { text: '"agents"', maxResults: 50, site })).result).toEqual([]);
    expect(mock.requests[0].headers['x-api-key']).toBe(KEY);
    expect(mock.requests.map(({ json }) => json)).toEqual([
      { q: 'site:docs.example.org/en "agents"', num: 10 },
      { q: 'docs.example.org agents' },
    ]);
  });
});

describe('Bing', () => {
  const captcha = { body: '<html><body><h1>One last step</h1>Please solve the challenge below to continue' };
  const recipes = bingReply([{ title: 'Apple pie', url: 'https://example.org/pie', snippet: 'Bake it.' }]);

  test('unwraps links, and skips adverts and items with no link', async () => {
    const items = [
      bingItem('https://www.bing.com/aclick?ld=1', 'Worker advert'),
      '<li class="b_algo"><h2>No link</h2></li>',
      bingItem(
        bingLink('https://example.org/文档?a=1'),
        'A <strong>worker</strong>',
        '3 days&nbsp;&#0183;&#32;Text.',
      ),
      bingItem(bingLink('https://example.org/cn', 'cn.bing.com'), 'B'),
      bingItem('https://example.org/ck/a?u=direct', 'C'),
    ];
    mock.answer(bingPage(items.join('')));
    expect((await search('bing')).result).toEqual([
      { title: 'A worker', url: 'https://example.org/文档?a=1', snippet: '3 days · Text.' },
      { title: 'B', url: 'https://example.org/cn', snippet: '' },
      { title: 'C', url: 'https://example.org/ck/a?u=direct', snippet: '' },
    ]);
  });

  test('pages to 50, dropping what overlaps', async () => {
    mock.answer(() => bingReply(hits(10, (mock.requests.length - 1) * 9)));
    expect(await search('bing', { maxResults: 80 })).toMatchObject({
      result: hits(50),
      notes: ['Bing gives at most 50 results.'],
    });
    const sent = mock.requests.map(
      ({ url }) => `${url.searchParams.get('first')} ${url.searchParams.get('FORM')}`,
    );
    expect(sent).toEqual(['null null', '11 PERE', '21 PERE1', '31 PERE2', '41 PERE3', '51 PERE4']);
  });

  test.each([
    ['page one again', bingReply(hits(10)), /repeated a page/],
    ['a captcha', captcha, /incomplete.*page 2.*captcha/],
    ['unrelated results', recipes, /incomplete.*unrelated/],
  ])('keeps page one and says why when page two is %s', async (_, second, note) => {
    mock.answer(bingReply(hits(10)), second);
    expect(await search('bing', { maxResults: 30 })).toMatchObject({
      result: hits(10),
      notes: [expect.stringMatching(note)],
    });
    expect(mock.requests).toHaveLength(2);
  });

  test.each([
    ['a captcha', captcha, /blocked the search with a captcha/],
    ['a 403', { status: 403 }, /blocked the search with HTTP 403/],
    ['a silent block', bingPage(''), /blocked, or the layout has changed/],
    ['unrelated results', recipes, /unrelated/],
    [
      'results for the first word only',
      bingReply([{ title: 'Piscina', url: 'https://example.org/' }]),
      /unrelated/,
    ],
  ])('reports %s', async (_, page, message) => {
    mock.answer(page);
    await expect(search('bing')).rejects.toThrow(message);
  });

  test('judges a Chinese query by its pairs of characters, and asks for Chinese results', async () => {
    const query = { text: '进程调度器 a&b=#', maxResults: 1 };
    mock.answer(bingReply([{ title: '内核调度原理', url: 'https://example.org/' }]), recipes);
    expect((await search('bing', query)).result).toHaveLength(1);
    await expect(search('bing', query)).rejects.toThrow(/unrelated/);
    expect(mock.requests[0].url.searchParams.get('q')).toBe(query.text);
    expect(mock.requests[0].headers['accept-language']).toBe('zh-CN,zh;q=0.9');
  });

  test('follows redirects among its own hosts, but not for ever', async () => {
    const redirect = { status: 302, headers: { location: '/cn/search' } };
    mock.answer(redirect, bingReply(hits(3)), redirect);
    expect((await search('bing')).result).toHaveLength(3);
    await expect(search('bing')).rejects.toThrow(/More than 5 redirects/);
    const own = (host: string) => isBing(new URL(`https://${host}/`), new URL(mock.url));
    expect(['cn.bing.com', 'notbing.com', 'bing.com.example.org'].map(own)).toEqual([true, false, false]);
  });
});
