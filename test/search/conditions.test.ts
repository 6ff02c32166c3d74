// `also` and `without`, against a plain reading of the files.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openEngine, places, runs } from '../support/engine.js';
import { Sandbox } from '../support/workspace.js';

const WORDS = ['alpha', 'Beta', 'beta', 'gamma(', '中文词'];
/** Wide enough to put a file's words into different blocks of the index. */
const GAP = `${'-'.repeat(99)}\n`.repeat(100);
const files = Object.fromEntries(
  Array.from({ length: 32 }, (_, bits) => [
    `f${bits}.txt`,
    WORDS.filter((_, at) => (bits >> at) & 1)
      .map((word) => `${word}\n${GAP}needle here\n${GAP}`)
      .join(''),
  ]),
);
const box = new Sandbox(files);
const engine = openEngine(box, { rankedIndexBytes: 2 ** 26 });
beforeAll(() => engine.call('reindex'));
afterAll(async () => {
  await engine.close();
  box.remove();
});

test('every mode and output gives the lines of the files that meet the conditions', async () => {
  const texts = fc.subarray(WORDS, { maxLength: 2 });
  const requests = fc.record({
    also: texts,
    without: texts,
    case_sensitive: fc.boolean(),
    mode: fc.constantFrom('literal', 'regex', 'ranked'),
    order: fc.constantFrom('path', 'relevance'),
  });
  const check = async (drawn: any) => {
    const fold = (text: string) => (drawn.case_sensitive ? text : text.toLowerCase());
    const holds = (path: string) => (text: string) => fold(files[path]).includes(fold(text));
    const kept = Object.keys(files).filter(
      (path) => files[path] && drawn.also.every(holds(path)) && !drawn.without.some(holds(path)),
    );
    const lines = kept.flatMap((path) =>
      files[path].split('\n').flatMap((text, at) => (text === 'needle here' ? [`${path}:${at + 1}`] : [])),
    );
    const request = { ...drawn, keyword: 'needle', max_results: 13 };
    expect(places(await engine.all(request)).sort()).toEqual(lines.sort());
    expect((await engine.all({ ...request, output: 'files' })).map(({ path }) => path).sort()).toEqual(
      kept.sort(),
    );
    expect(await engine.call('search', { ...request, output: 'count' })).toMatchObject({
      total: lines.length,
      total_exact: true,
      coverage: { files_in_scope: 32 },
    });
  };
  await fc.assert(fc.asyncProperty(requests, check), runs(30));
});

test('the index spares the files that it can rule out', async () => {
  const { total, coverage } = await engine.call('search', {
    keyword: 'needle',
    also: ['alpha', 'gamma(', '中文词'],
  });
  expect(total).toBe(16);
  expect(coverage.files_read).toBeLessThan(8);
});

test('an empty answer says that the conditions caused it, and a cursor keeps to them', async () => {
  const { notes } = await engine.call('search', { keyword: 'alpha', without: ['needle', ''] });
  expect(notes).toEqual([
    expect.stringMatching(/match in a file that also or without rules out, at f\d+.txt:1/),
  ]);
  const { next_cursor: cursor } = await engine.call('search', { keyword: 'needle', also: ['alpha'] });
  await expect(engine.call('search', { keyword: 'needle', also: ['beta'], cursor })).rejects.toThrow(
    /cursor/,
  );
  await expect(
    engine.call('search', { keyword: 'needle', also: [...'abcdefghijklmnopqrstu'] }),
  ).rejects.toThrow(/at most 20/);
});
