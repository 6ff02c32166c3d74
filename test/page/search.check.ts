// Searching and reading, as a person does it.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Dowser } from '../support/server.js';
import { address, focused, marks, SHOP, text, texts, useBrowser } from './support.js';

const STEP = (at: number) =>
  `def step_${at}(value):\n    """One\n    of many.\n    """\n    value += 1\n${'    value *= 2\n'.repeat(19)}    return ${at}\n`;
const dowser = new Dowser({
  ...SHOP,
  'long.py': `import os\nimport re\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n${Array.from({ length: 2000 }, (_, at) => STEP(at)).join('')}`,
  'wide.txt': `${'wide '.repeat(60)}\n`.repeat(399) + `${'x'.repeat(3000)}END\n`,
  'legacy.txt': Buffer.from('c4e3bac3cac0bde70a', 'hex'),
  'empty.txt': '',
  'old-mac.txt': 'one\rtwo\r',
  'blob.bin': Buffer.from(Array.from({ length: 4096 }, (_, at) => at % 7)),
  'huge.txt': 'x\n'.repeat(600_000) + 'last\n',
  '.gitignore': 'built/\n',
  'built/out.js': 'const generated = 1;\n',
});
const open = useBrowser();
let url: string;
const FILES = '.results h2';
const SUMMARY = '.results .summary strong';

beforeAll(async () => {
  const git = (line: string) => execFileSync('git', line.split(' '), { cwd: dowser.sandbox.root });
  [
    'init -q',
    'add -A',
    '-c user.name=t -c user.email=t@example.test -c commit.gpgsign=false commit -qm first',
  ].forEach(git);
  dowser.sandbox.write({ 'shop/new.py': 'print(net_price)\n' });
  ({ url } = await dowser.listen({ flags: ['--replies', 'text'] }));
});
afterAll(() => dowser.close());

test('results come as you type, grouped by file, marked, coloured and with their symbol', async () => {
  const page = await open(url);
  await focused(page).toBe('query');
  await page.keyboard.type('net_price(');
  await texts(page, FILES).toEqual(['shop/prices.py', 'shop/cart.py']);
  await marks(page).toEqual(['net_price(', 'net_price(']);
  await texts(page, '.symbol').toContain('Cart.total');
  await texts(page, 'code .keyword').toContain('def');
  await text(page, SUMMARY).toBe('2 matching lines');
  await text(page, '.index').toMatch(/^\d+ files indexed$/);
  await address(page).toEqual({ q: 'net_price(' });
  // All the letters made one step of the history.
  await page.goBack();
  await expect.poll(() => page.inputValue('#query')).toBe('');
});

test('the switches and the filters narrow a search, and a reload keeps them', async () => {
  const page = await open(url, { q: 'net_price' });
  await text(page, SUMMARY).toBe('6 matching lines');
  await page.getByRole('button', { name: 'Whole word' }).click();
  await text(page, SUMMARY).toBe('5 matching lines');
  await page.getByLabel('Glob').fill('*.md');
  await texts(page, FILES).toEqual(['docs/说明.md']);
  await page.getByLabel('Glob').fill('');
  await page.getByLabel('Folder').fill('shop');
  await text(page, SUMMARY).toBe('4 matching lines');
  await page.getByRole('button', { name: 'My changes' }).click();
  await page.reload();
  await texts(page, FILES).toEqual(['shop/new.py']);
  await page.fill('#query', '');
  await texts(page, '.entry .tag').toEqual(['untracked']);

  await page.goto(`${url}/?q=N[A-Z]T_[[:alpha:]]%2B`);
  await page.press('#query', 'Alt+r');
  await page.press('#query', 'Alt+c');
  await marks(page).toEqual(['NET_PRICES']);
});

test('symbols, references, questions and file names', async () => {
  const page = await open(url, { q: 'total' });
  const ask = async (mode: string, query: string) => {
    await page.getByRole('link', { name: mode, exact: true }).click();
    await page.fill('#query', query);
  };
  await ask('Symbols', 'Cart.total');
  await texts(page, '.row .tag').toEqual(['method']);
  await ask('Symbols', 'net_pr');
  await text(page, '.results').toMatch(/No symbol is named exactly net_pr.*def net_price/);
  await ask('References', 'net_price');
  await texts(page, '.row .tag').toEqual(expect.arrayContaining(['import', 'call']));
  await ask('Questions', 'where is the discount taken off?');
  await text(page, '.results').toMatch(/^The best.*shop\/prices.py.*Takes the discount/);
  await ask('Files', 'prics');
  await text(page, '.entry .path').toMatch(/^shop\/prices.py/);
});

test('more comes on scrolling, and Back finds the list as it was left', async () => {
  const page = await open(url, { q: 'in stock' });
  await text(page, SUMMARY).toBe('90 matching lines');
  expect(await page.locator(FILES).count()).toBeLessThan(90);
  await expect
    .poll(async () => {
      await page.locator('.results').evaluate((list) => list.scrollTo(0, list.scrollHeight));
      return new Set(await page.locator(FILES).allTextContents()).size;
    })
    .toBe(90);
  const last = page.locator('[data-item]').last();
  const lastText = await last.textContent();
  await last.click();
  await address(page).toMatchObject({ line: '2' });
  await page.goBack();
  await focused(page).toBe(lastText);
  expect(await page.locator('.results').evaluate((list) => list.scrollTop)).toBeGreaterThan(5000);

  await page.fill('#query', 'needle');
  await text(page, SUMMARY).toBe('300 matching lines');
  await page.getByRole('button', { name: 'Show 295 more lines' }).click();
  expect(await page.locator('mark').count()).toBe(300);
});

test('a newer query cancels the older', async () => {
  const page = await open(url);
  await page.route('**/search_text', (route) =>
    route.request().postDataJSON().keyword === 'needle' ? undefined : route.continue(),
  );
  const [asked, dropped] = [page.waitForRequest('**/search_text'), page.waitForEvent('requestfailed')];
  await page.fill('#query', 'needle');
  await asked;
  await page.fill('#query', 'class Cart');
  expect((await dropped).postDataJSON().keyword).toBe('needle');
  await texts(page, FILES).toEqual(['shop/cart.py']);
});

test('an empty result and a bad query say why', async () => {
  const page = await open(url, { q: 'CLASS CART', case: '1' });
  await text(page, '.results').toMatch(
    /^No matching lines.*another letter case, at shop\/cart.py:3. Leave “Match case” out/,
  );
  await page.fill('#query', 'generated');
  await text(page, '.note').toContain('use “Ignored files”');
  await page.getByRole('button', { name: 'Ignored files' }).click();
  await texts(page, FILES).toEqual(['built/out.js']);
  await page.goto(`${url}/?q=(&regex=1`);
  await text(page, '[role=alert]').toContain('The regex is not valid');
});

test('Chinese is found and marked, in a legacy file too, and unfinished pinyin is not searched', async () => {
  const page = await open(url);
  await focused(page).toBe('query');
  const input = await page.context().newCDPSession(page);
  await input.send('Input.imeSetComposition', { text: 'gouwu', selectionStart: 5, selectionEnd: 5 });
  expect([await page.inputValue('#query'), new URL(page.url()).search]).toEqual(['gouwu', '']);
  await input.send('Input.insertText', { text: '购物车' });
  await marks(page).toEqual(['购物车', '购物车']);
  await page.fill('#query', '你好');
  await text(page, '.note').toContain('“Encoding”');
  await page.getByLabel('Encoding').selectOption('gb18030');
  await page.getByRole('link', { name: '你好世界' }).click();
  await texts(page, '.line').toEqual(['你好世界']);
});

test('the keyboard alone goes from a query to a file, a name, its definition and back', async () => {
  const page = await open(url);
  await focused(page).toBe('query');
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.keyboard.type('购物车的');
  await marks(page).toEqual(['购物车的']);
  await press('ArrowDown', 'Enter');
  await texts(page, '.line .keyword').toContain('return');
  await press('ArrowDown');
  await address(page).toMatchObject({ path: 'shop/cart.py', line: '8' });
  await press('Tab', 'Tab');
  await focused(page).toBe('net_price');
  await press('Enter');
  await texts(page, '.names .summary').toEqual(['1 definition', '3 references']);
  await press('ArrowDown', 'Enter');
  await address(page).toMatchObject({ path: 'shop/prices.py', line: '1' });
  await page.goBack();
  await text(page, '.names .path-bar code').toBe('net_price');
  await press('Escape', 'Escape');
  await address(page).toEqual({ q: '购物车的' });
  await press('/');
  await focused(page).toBe('query');
});

test('a link opens a file of 50,000 lines at its line, and only a window of it is fetched and drawn', async () => {
  const page = await open(url);
  const asked: number[] = [];
  page.on(
    'request',
    (request) => request.url().endsWith('/read_file') && asked.push(request.postDataJSON().line_count),
  );
  const inView = (line: number) =>
    expect
      .poll(async () => (await page.locator(`[data-line="${line}"]`).boundingBox())!.y)
      .toSatisfy((y: number) => y > 90 && y < 710);
  await page.goto(`${url}/?path=long.py&line=40001`);
  await inView(40001);
  // This line starts a chunk inside a docstring, which must not turn code and strings inside out.
  await texts(page, '[data-line="40001"] .string').toEqual(['    of many.']);
  await texts(page, '[data-line="40023"] .keyword').toEqual(['return']);
  await texts(page, '.outline [aria-current]').toEqual(['fstep_1599']);
  await page.locator('.code').press('End');
  await texts(page, '[data-line="50023"]').toEqual(['    return 1999']);
  expect(await page.locator('.line').count()).toBeLessThan(200);
  expect(asked.reduce((sum, count) => sum + count)).toBeLessThan(10_000);

  await page.getByLabel('Filter the outline').fill('step_777');
  await page.getByRole('link', { name: 'step_777' }).click();
  await inView(19449);
  await page.locator('[data-line="19452"] .number').click({ modifiers: ['Shift'] });
  await address(page).toEqual({ path: 'long.py', line: '19449-19452' });
});

test('a CSV file shows its profile and first rows, and its text on request', async () => {
  const page = await open(url);
  await page.getByRole('link', { name: 'sales.csv' }).click();
  await texts(page, '[aria-label=Profile] tbody tr:last-child :is(th, td)').toEqual(
    expect.arrayContaining(['amount', '1', '0.3']),
  );
  await texts(page, '[aria-label="First rows"] td').toEqual(['北京', '0.1', '北京', '0.2', 'Oslo', '']);
  await page.getByRole('link', { name: 'Show as text' }).click();
  await texts(page, '.line').toContain('北京,0.1');
});

test('files that are wide, huge, empty, binary or missing', async () => {
  const page = await open(url, { path: 'wide.txt', line: '400' });
  await expect.poll(() => page.locator('.line').count()).toBe(400);
  await page.getByRole('button', { name: 'Show more of this line' }).click();
  await text(page, '[data-line="400"]').toBe(`${'x'.repeat(3000)}END`);
  await page.goto(`${url}/?path=huge.txt&line=999999`);
  await texts(page, '[data-line="600001"]').toEqual(['last']);
  for (const [path, said] of [
    ['empty.txt', 'is empty'],
    ['old-mac.txt', 'CR'],
    ['blob.bin', 'binary'],
    ['shop/cart.pyy', 'shop/cart.py'],
    ['../outside', 'outside'],
  ]) {
    await page.goto(`${url}/?path=${path}`);
    await text(page, '.note').toContain(said);
  }
});
