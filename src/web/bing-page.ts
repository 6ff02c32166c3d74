// Reads one of Bing's result pages.
import { parseHTML } from 'linkedom';
import { webUrl } from './http.js';
import type { WebResult } from './provider.js';

/** The part of the DOM that is used here; the project is compiled without the browser's types. */
interface DomNode {
  textContent: string | null;
  querySelector(selector: string): DomNode | null;
  querySelectorAll(selector: string): DomNode[];
  getAttribute(name: string): string | null;
  remove(): void;
}

/** Results, which may be none, or why the page has no list of them. */
type BingPage = WebResult[] | 'captcha' | 'unrecognised';

export function readBingPage(html: string, pageUrl: URL): BingPage {
  const { document } = parseHTML(html) as unknown as { document: DomNode };
  const results = document.querySelectorAll('#b_results > li.b_algo').flatMap((item) => {
    const link = item.querySelector('h2 a');
    const title = link?.textContent?.trim();
    const url = destination(link?.getAttribute('href') ?? '', pageUrl);
    for (const icon of item.querySelectorAll('.algoSlug_icon')) icon.remove();
    const paragraphs = item.querySelectorAll('p').map(({ textContent }) => textContent);
    return title && url ? [{ title, url, snippet: paragraphs.join(' ') }] : [];
  });
  if (results.length > 0 || document.querySelector('li.b_no')) return results;
  return /one last step|solve the challenge|最后一步/i.test(html) ? 'captcha' : 'unrecognised';
}

/** Whether `url` is on one of Bing's hosts, or on the one that the settings give for it. */
export function isBing(url: URL, configured: URL): boolean {
  return url.host === configured.host || /(?:^|\.)bing\.com$/.test(url.hostname);
}

/** Where a result's link leads; nothing for an advert. */
function destination(href: string, pageUrl: URL): string | undefined {
  const link = href ? webUrl(href, pageUrl) : undefined;
  if (!link || !isBing(link, pageUrl)) return link?.href;
  if (link.pathname === '/aclick') return undefined;
  if (link.pathname !== '/ck/a') return link.href;
  const wrapped = Buffer.from(link.searchParams.get('u')?.slice('a1'.length) ?? '', 'base64url').toString();
  return webUrl(wrapped) && wrapped;
}
