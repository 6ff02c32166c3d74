// Replies in the shapes that the search services send.
import type { MockReply } from '../support/mock-service.js';

export interface Hit {
  title: string;
  url: string;
  snippet?: string;
}

export const hits = (count: number, from = 0): Hit[] =>
  Array.from({ length: count }, (_, i) => ({
    title: `Piscina page ${from + i}`,
    url: `https://example.org/${from + i}`,
    snippet: 'A worker pool.',
  }));

export const tavilyReply = (found: Hit[]): MockReply => ({
  body: {
    query: 'q',
    answer: null,
    images: [],
    results: found.map(({ title, url, snippet }) => ({ title, url, content: snippet, score: 0.8 })),
    response_time: 1.2,
  },
});

export const serperReply = (found: Hit[]): MockReply => ({
  body: {
    searchParameters: { q: 'q', type: 'search', engine: 'google' },
    organic: found.map(({ title, url, snippet }, i) => ({ title, link: url, snippet, position: i + 1 })),
    credits: 1,
  },
});

export const bingLink = (url: string, host = 'www.bing.com') =>
  `https://${host}/ck/a?!&amp;&amp;p=abc&amp;u=a1${Buffer.from(url).toString('base64url')}&amp;ntb=1`;

export const bingItem = (href: string, title: string, snippet?: string) =>
  `<li class="b_algo"><div class="b_tpcn"><a class="tilk" href="https://icon.example/"><cite>site</cite></a></div>
   <h2><a href="${href}">${title}</a></h2>
   ${snippet ? `<div class="b_caption"><p><span class="algoSlug_icon">WEB</span>${snippet}</p></div>` : ''}</li>`;

export const bingPage = (items: string): MockReply => ({
  body: `<!doctype html><html><body><ol id="b_results"><li class="b_ad"><h2><a href="https://ad.example/">Ad</a></h2></li>
    ${items}<li class="b_ans">Related</li><li class="b_pag">Next</li></ol></body></html>`,
});

export const bingReply = (found: Hit[]): MockReply =>
  bingPage(
    found.map(({ title, url, snippet }) => bingItem(bingLink(url), title, snippet)).join('') ||
      '<li class="b_no"><h1>There are no results</h1></li>',
  );
