// The token index never withholds a matching line, is right where it calls itself exact, and rules out most others.
import fc from 'fast-check';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { Pattern } from '../../dist/src/regex/pattern.js';
import { openEngine, runs, untilSettled } from '../support/engine.js';
import { Sandbox } from '../support/workspace.js';
import { offeredLines, segmentOf } from './token-segment.js';

const scratch = new Sandbox();
afterAll(() => scratch.remove());

const compile = (keyword: string, regex: boolean, more = {}) =>
  new Pattern({ keyword, regex, caseSensitive: false, wholeWord: false, multiline: false, ...more });
const joined = (parts: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength, size: 'max' }).map((all) => all.join(''));

/** For each text, whether the index offers any of its lines. */
function offered(pattern: Pattern, texts: string[]) {
  const segment = segmentOf(scratch.root, texts);
  const files = offeredLines(segment, pattern);
  segment.close();
  return files.map(({ lines }) => lines.length > 0);
}

/** Characters at which tokens begin and end, or whose other letter case has another length in bytes. */
const EDGES = [...'aabkKsS_019--..(>  \t\r\x7f', ...'éÉßẞвᲀΩ\u2126中文٣\u3000\u00a0，😀', 'ab', 'lock'];
const ATOMS = [
  ...[...'abks_01->é ßв中😀', '\\.', '\\(', '\\t', '\\r', 'ab', 'lock', '\\x{212a}', '\\x{fffd}'],
  ...[
    '\\w',
    '\\d',
    '\\s',
    '\\S',
    '\\W',
    '.',
    '[ab]',
    '[^a]',
    '[a-z]',
    '[-.]',
    '[é中]',
    '[aé]',
    '[-，]',
    '(?-u:\\xC3)',
  ],
  ...['(?:a|b0)', '(?:ab|-)', '(?:ab)'],
];
const TESTS = ['\\b', '\\B', '^', '$', '\\<', '\\>', '(?-u:\\b)', '(?=a)', '(?<!b)', '(?:|k)', '|'];

test(
  'the lines of random patterns are offered, and where the index is sure, no others',
  { timeout: 0 },
  () => {
    const { seed } = runs(0);
    // Enough tokens for a filter. Every fourth file has the rarities that make a search read it.
    const lines = fc.sample(joined(EDGES, 14), { seed, numRuns: 6000 });
    const rarities = ['\u212a', 'ſ', 'a'.repeat(9000), 'ab'.repeat(40), '\0'].map((text) =>
      Buffer.from(text),
    );
    const files = Array.from({ length: 200 }, (_, file) =>
      lines.slice(file * 30, file * 30 + 30 + (file % 5)).map((line, at) => {
        const odd = file % 4 > 0 || at % 8 > 0 ? [] : [[...rarities, Buffer.of(0xc3)][(file + at) % 6]];
        return Buffer.concat([Buffer.from(line), ...odd, Buffer.from(odd.length > 0 ? 'b' : '')]);
      }),
    );
    const texts = files.map((file, at) =>
      Buffer.concat(file.flatMap((line) => [line, Buffer.from(at % 3 ? '\n' : '\r\n')])).subarray(
        0,
        at % 7 ? undefined : -1,
      ),
    );
    const segment = segmentOf(scratch.root, texts);
    onTestFinished(() => segment.close());
    expect(segment.tables.filterRowBytes).toBeGreaterThan(0);
    const stored = texts.map((text) =>
      text
        .toString('latin1')
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => Buffer.from(line, 'latin1')),
    );

    const repeat = fc.constantFrom('', '', '', '', '', '+', '*', '?', '{2}', '{1,3}', '{70}', '{0,70}');
    const atom = fc.tuple(fc.constantFrom(...ATOMS), repeat).map((parts) => parts.join(''));
    const part = fc.oneof(
      { arbitrary: atom, weight: 6 },
      { arbitrary: fc.constantFrom(...TESTS), weight: 1 },
    );
    const regex = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
    let exactMatches = 0;
    const property = fc.property(regex, fc.boolean(), fc.nat(3), (keyword, caseSensitive, word) => {
      fc.pre(keyword.trim() !== '');
      const pattern = compile(keyword, true, { caseSensitive, wholeWord: word === 0 });
      offeredLines(segment, pattern).forEach(({ lines, exact }, file) => {
        const matching = stored[file].flatMap((line, at) => {
          const bytes = line.at(-1) === 13 && !pattern.keepsCr ? line.subarray(0, -1) : line;
          // V8 would take long over the longest line, which only has to be offered.
          if (bytes.length > 8192) return at + 1;
          return pattern.matches(bytes.toString(), () => bytes) ? at + 1 : [];
        });
        const agreed = exact ? lines : lines.filter((line) => matching.includes(line));
        if (agreed.join() !== matching.join())
          expect({ file, lines: agreed }).toEqual({ file, lines: matching });
        if (exact) exactMatches += lines.length;
      });
    });
    fc.assert(property, runs(60));
    expect(exactMatches).toBeGreaterThan(20 * runs(60).numRuns);
  },
);

test('a line that matches a regex of numbers and punctuation is found', () => {
  // Each part of a regex comes with texts that match it.
  const digits = fc.constantFrom(
    ['\\d', '7', '٣'],
    ['\\d+', '1', '2026', '1٣', '9'.repeat(70)],
    ['\\d*', '', '5'],
    ['[0-9]{2}', '12'],
    ['\\d{1,3}', '1', '255'],
    ['[0-9a-f]{4}', '00fF', '1234', 'beef'],
    ['[\\da-f]{17}', 'a1'.repeat(8) + '0'],
    ['[^\\x00-/:-\\x7f]{2}', '12', 'ßß', 'ﬀ1'],
    ['(?:1|x)', '1', 'x'],
    ['(?:\\d\\d)?', '', '42'],
    ['(?=\\d)\\d', '3'],
    ['e', 'E'],
    ['[0-9a-f]{32}', 'a1'.repeat(16)],
    ['[0-9a-f]{6,}', 'abcdef', 'f'.repeat(47), '0a'.repeat(40)],
    ['[a-z]{8}', 'abcdefgh', 'Kſklmnop'],
    ['[g-z]{12,}', 'z'.repeat(12), 'xy'.repeat(33)],
  );
  const mark = fc.constantFrom(
    ['-', '-'],
    ['[.:]', '.', ':'],
    ['\\[+', '[', '[['],
    ['/?', '', '/'],
    ['[-_]', '-', '_'],
    ['[~。]', '~', '。'],
    ['\\W', '@', ' '],
    ['[xy]', 'X', 'y'],
    ['k', 'k', '\u212a'],
    ['\\t', '\t'],
  );
  const repeats = fc.constantFrom(['', 1], ['', 1], ['{2}', 2], ['+', 2], ['{6}', 6], ['{0,2}', 0]);
  const group = fc.tuple(fc.oneof(fc.tuple(mark, digits), fc.tuple(mark, digits, digits, mark)), repeats);
  const groups = fc.array(group, { minLength: 1, maxLength: 3 });
  let planned = 0;
  const property = fc.property(groups, fc.infiniteStream(fc.nat()), fc.nat(20), (all, picks, padding) => {
    const regex = all.map(([parts, [times]]) => `(?:${parts.map(([source]) => source).join('')})${times}`);
    const spelled = all
      .flatMap(([parts, [, copies]]) => Array(copies).fill(parts).flat())
      .map(([, ...texts]) => texts[picks.next().value % texts.length]);
    const pattern = compile(regex.join(''), true);
    const line = 'x'.repeat(padding) + spelled.join('');
    expect(line).toMatch(pattern.regexFor(line));
    const [found, unrelated] = offered(pattern, [`${line}\n`, 'words']);
    expect(found).toBe(true);
    planned += Number(!unrelated);
  });
  fc.assert(property, runs(400));
  expect(planned).toBeGreaterThan(runs(400).numRuns / 5);
});

test('the shape of a number rules out other numbers, wherever in a long line it stands', () => {
  // The tokenizer takes 64 bytes at a time, and records its tokens every 4,096.
  const paddings = [64, 4096].flatMap((edge) => Array.from({ length: 16 }, (_, back) => edge - back));
  const dates = paddings.map((padding) => `${' '.repeat(padding)}2026-12-31 0-1\n`);
  const others = ['2026 12 31 - -\n', '2026-123-31 12\n', '2026-1f-31 12\n', '026-12-31 2026\n'];
  const pattern = compile('\\d{4}-\\d{2}-\\d{2}', true);
  expect(offered(pattern, [...dates, '٢٠٢٦-١٢-٣١\n'])).not.toContain(false);
  expect(offered(pattern, others)).not.toContain(true);
});

test('the filter gives the same lines from memory as from disk', () => {
  const words = fc.sample(joined([...'abcdefgh_'], 12), { seed: 2, numRuns: 8000 });
  const texts = Array.from({ length: 40 }, (_, file) => words.slice(file * 200, file * 200 + 200).join('\n'));
  const segment = segmentOf(scratch.root, texts);
  onTestFinished(() => segment.close());
  const ask = () =>
    ['abcd', 'h_ab', 'fedcba', 'gg'].map((word) => offeredLines(segment, compile(word, false)));
  const lean = segment.memoryBytes;
  // There is no room for this much, as there is none for the later segments of a huge workspace.
  expect(segment.hold(0, 2 ** 30)).toBe(false);
  const refusal = vi.spyOn(segment, 'hold').mockReturnValue(false);
  const fromDisk = ask();
  expect(segment.memoryBytes).toBe(lean);
  refusal.mockRestore();
  expect(ask()).toEqual(fromDisk);
  expect(segment.memoryBytes).toBeGreaterThan(lean);
  const count = fromDisk[0].flatMap(({ lines }) => lines).length;
  expect(count).toBe(words.filter((word) => word.includes('abcd')).length);
  expect(count).toBeGreaterThan(0);
});

test('a rare short word, a pair of letters, a hash and a time of day read few files, also after a restart', async () => {
  const sandbox = new Sandbox();
  const words = fc.sample(joined([...'abcdefghiklmnop'], 9), { seed: 1, numRuns: 5000 });
  for (let file = 0; file < 100; file++) {
    const lines = Array.from({ length: 2000 }, (_, at) => words[(file * 131 + at * (file + 1)) % 4999]);
    const extra = file === 32 ? 'quv at 12:30:45 in 0123456789abcdef0123' : `line ${file}`;
    sandbox.write({ [`f${file}.txt`]: `${lines.join(' \n')}\n${extra}\n` });
  }
  await untilSettled(sandbox);
  let engine = openEngine(sandbox);
  onTestFinished(async () => {
    await engine.close();
    sandbox.remove();
  });
  await engine.call('reindex');
  const check = async () => {
    for (const request of [
      { keyword: 'QUV' },
      { keyword: 'qu' },
      { keyword: '[0-9a-f]{20}', mode: 'regex' },
      { keyword: '\\d\\d:\\d\\d:\\d\\d', mode: 'regex' },
    ]) {
      const { total, coverage } = await engine.call('search', { ...request, output: 'count' });
      expect(total).toBe(1);
      expect(coverage.files_read).toBeLessThan(2);
    }
  };
  await check();
  await engine.close();
  engine = openEngine(sandbox);
  await engine.call('reindex');
  await check();
});
