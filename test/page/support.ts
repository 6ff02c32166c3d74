// A browser for a file of checks, and tabs in it that fail a test on any script error or request to elsewhere.
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../bench/support/browser.js';

export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  return async (url: string, query: Record<string, string> = {}, options: BrowserContextOptions = {}) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(String(error)));
    page.on('dialog', (dialog) => faults.push(`A dialog opened: ${dialog.message()}`));
    page.on(
      'console',
      (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()),
    );
    page.on('request', (request) => request.url().startsWith(`${url}/`) || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(`${url}/?${new URLSearchParams(query)}`);
    return page;
  };
}

/** The texts of what matches, asked again until the assertion holds. */
export const texts = (page: Page, selector: string) =>
  expect.poll(() => page.locator(selector).allTextContents());
export const text = (page: Page, selector: string) =>
  expect.poll(async () => (await page.locator(selector).allTextContents()).join('\n'));
export const address = (page: Page) =>
  expect.poll(() => Object.fromEntries(new URL(page.url()).searchParams));
export const focused = (page: Page) =>
  expect.poll(() => page.evaluate(() => document.activeElement!.id || document.activeElement!.textContent));

export const SHOP = {
  'shop/cart.py': [
    'from shop.prices import net_price',
    '',
    'class Cart:',
    '    """Holds what a customer has picked."""',
    '',
    '    def total(self):',
    '        # 购物车的总价',
    '        return sum(net_price(item) for item in self.items)',
    '',
  ].join('\n'),
  'shop/prices.py':
    'def net_price(item):\n    """Takes the discount off a price."""\n    return item.price * 0.9\n\nNET_PRICES = {}\n',
  'docs/说明.md': '# 说明\n\n购物车 calls net_price.\n',
  'sales.csv': '城市,amount\n北京,0.1\n北京,0.2\nOslo,\n',
  'many.txt': Array.from({ length: 300 }, (_, at) => `needle ${at}\n`).join(''),
  ...Object.fromEntries(
    Array.from({ length: 90 }, (_, at) => [`stock/item${at}.txt`, `a\nin stock ${at}\nb\n`]),
  ),
};

/** What is marked in each result. A mark that spans two colours is two elements. */
export const marks = (page: Page) =>
  expect.poll(() =>
    page
      .locator('.row:has(mark)')
      .evaluateAll((rows) =>
        rows.map((row) => [...row.querySelectorAll('mark')].map((mark) => mark.textContent).join('')),
      ),
  );
