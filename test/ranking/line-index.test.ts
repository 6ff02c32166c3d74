import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineIndex } from '../../src/index/words/line-index.js';
import { LineScorer } from '../../src/index/words/line-score.js';
import { queryWords, splitWords } from '../../src/text/words.js';

test.each([
  ['parseHTTPHeader_v2', 'parse HTTP Header v2'],
  ['--dry-run', 'dry run'],
  ['sha256Sum', 'sha256 Sum'],
  ['größeÄndern', 'größe Ändern'],
  ['读file', '读 file'],
])('%s is the words %s', (text, words) => {
  expect(splitWords(text).join(' ')).toBe(words);
});

test('a Chinese query is cut into words', () => {
  expect(queryWords('内存管理 page')).toEqual(expect.arrayContaining(['管理', 'page']));
});

test('the index finds the lines that a scan finds, after removals too', () => {
  const parts = [
    'git',
    'Git',
    'hub',
    'Hub',
    'HUB',
    'spin',
    'lock',
    'b',
    'i',
    '2',
    'ΟΣ',
    'οσα',
    'É',
    'é',
    '\u212a',
    'k',
    '内',
    '存',
    '𠮷',
  ];
  const text = (...more: string[]) =>
    fc.array(fc.constantFrom(...parts, ...more), { minLength: 1, maxLength: 30 });
  const files = fc.array(
    text(' ', '_', '\n', '\n', '\r\n').map((all) => all.join('')),
    { maxLength: 5 },
  );
  const words = text(' ', ' ', ' ', ' ')
    .map((all) => queryWords(all.slice(0, 4).join('')))
    .filter((all) => all.length > 0);
  let found = 0;
  fc.assert(
    fc.property(files, words, fc.boolean(), fc.boolean(), (texts, words, caseSensitive, wholeWord) => {
      const index = new LineIndex(Infinity);
      for (const tier of ['naming', 'rest'] as const) {
        texts.forEach((text, id) => index.add({ id, path: `${id}.c`, fileClass: 0 }, text, tier));
      }
      index.remove(1);
      const query = { words, caseSensitive, wholeWord };
      const scorer = new LineScorer(query);
      const scanned = texts
        .flatMap((text, id) =>
          text
            .split(/\r?\n/)
            .map((line, at) => ({ id, at, matched: scorer.score(line, undefined, 0)?.matched ?? 0 })),
        )
        .filter(({ id }) => id !== 1);
      const most = Math.max(1, ...scanned.map(({ matched }) => matched));
      const { lines } = index.search({ ...query, partial: true, limit: 1000 });
      found += lines.length;
      expect(lines.map(({ path, line }) => `${path}:${line}`).sort()).toEqual(
        scanned
          .filter(({ matched }) => matched === most)
          .map(({ id, at }) => `${id}.c:${at + 1}`)
          .sort(),
      );
    }),
    { seed: 4, numRuns: 1500 },
  );
  expect(found).toBeGreaterThan(500);
});

test('one line with more words than there is room for fills the index and no more', () => {
  const index = new LineIndex(100_000);
  const line = Array.from({ length: 5000 }, (_, n) => `w${n}`).join(' ');
  expect(index.add({ id: 0, path: 'a.txt', fileClass: 0 }, line, 'rest')).toBe(false);
  expect(index.size.bytes).toBeLessThan(101_000 + line.length);
});
