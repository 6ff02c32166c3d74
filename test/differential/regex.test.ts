// A regex that ripgrep takes gives ripgrep's lines and matches, or is refused.
import { isDeepStrictEqual } from 'node:util';
import { createContext, runInContext } from 'node:vm';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { DowserError } from '../../dist/src/base/errors.js';
import { threadKernel } from '../../dist/src/text/kernel.js';
import { LineFinder } from '../../dist/src/regex/line-finder.js';
import { Pattern } from '../../dist/src/regex/pattern.js';
import { eachSpannedLine } from '../../dist/src/regex/spanning.js';
import { offeredLines, segmentOf } from '../index/token-segment.js';
import { runs } from '../support/engine.js';
import { Sandbox } from '../support/workspace.js';
import { specs, TEXTS } from './regexes.js';
import { hasRipgrep, ripgrep } from './ripgrep.js';

const box = new Sandbox();
box.write(TEXTS);
afterAll(() => box.remove());

const segment = segmentOf(box.base, Object.values(TEXTS));
afterAll(() => segment.close());
const allPlaces = Object.entries(TEXTS).flatMap(([name, bytes]) =>
  bytes
    .toString('latin1')
    .split(/(?<=\n)/)
    .map((_, at) => `${name}:${at + 1}`),
);
/** Only a script's timeout can stop a regex. */
const timed = createContext({});

/** For each matching `file:line`, its matches that are not empty, in bytes. */
type Found = Record<string, string>;
const spell = (spans: number[][]) => spans.filter(([start, end]) => start < end).join(' ');

function theirs(
  { keyword, caseSensitive, wholeWord, multiline },
  names: string[],
  more: string[] = [],
): Found | undefined {
  const flags = [caseSensitive ? '-s' : '-i', ...(wholeWord ? ['-w'] : []), ...(multiline ? ['-U'] : [])];
  const { status, stdout } = ripgrep(
    [...flags, '-j1', '--json', '-e', keyword, ...more, ...names],
    box.path('.'),
  );
  if (status !== 0 && status !== 1) return undefined;
  const found: Found = {};
  for (const record of stdout.split('\n').filter((line) => line.startsWith('{"type":"match"'))) {
    const { path, line_number, lines, submatches } = JSON.parse(record).data;
    const spans = spell(submatches.map(({ start, end }) => [start, end]));
    (lines.text ?? atob(lines.bytes))
      .split(/(?<=\n)/)
      .forEach((_, at) => (found[`${path.text}:${line_number + at}`] = spans));
  }
  return found;
}

function ours(pattern: Pattern, names: string[]): Found {
  const kernel = threadKernel();
  const finder = new LineFinder(kernel, pattern);
  const offered = offeredLines(segment, pattern);
  const found: Found = {};
  for (const name of names) {
    const bytes: Buffer = TEXTS[name];
    const { lines, exact } = offered[Object.keys(TEXTS).indexOf(name)];
    kernel.reserve(bytes.length);
    const [start, end] = [kernel.text, kernel.text + bytes.copy(kernel.bytes, kernel.text)];
    if (pattern.spansLines) {
      if (lines.length > 0 && finder.mayMatch(start, end))
        eachSpannedLine(pattern, bytes.toString(), (_, line) => (found[`${name}:${line}`] = '') === '');
      continue;
    }
    let count = 0;
    finder.each(start, end, (line, address) => {
      const number = bytes.toString('latin1', 0, address - start).split('\n').length;
      const spans = [...pattern.spansIn(line)].map((span) =>
        span.map((at) => Buffer.byteLength(line.slice(0, at))),
      );
      if (lines.includes(number)) found[`${name}:${number}`] = spell(spans);
      return ++count > 0;
    });
    expect(finder.count(start, end)).toBe(count);
    if (exact) expect(lines).toHaveLength(count);
  }
  return found;
}

/** With -U, ripgrep takes the end of each match for the start of the text, which misleads `\\A`, `^` and `\\b`. */
function withRestarts(pattern: Pattern, name: string): string[] {
  const text: string = TEXTS[name].toString();
  const lineAt = (at: number) => text.slice(0, at).split('\n').length;
  const lines = new Set<number>();
  for (let from = 0, match; from < text.length && (match = pattern.regexFor(text).exec(text.slice(from)));) {
    const [start, end] = [from + match.index, from + match.index + match[0].length];
    for (let line = lineAt(start); line <= lineAt(Math.max(start, end - 1)); line++) lines.add(line);
    from = end > start ? end : end + (text.codePointAt(end)! > 0xffff ? 2 : 1);
  }
  return [...lines].map((line) => `${name}:${line}`).filter((place) => allPlaces.includes(place));
}

function compare(spec): 'agreed' | 'runaway' | 'restarted' | 'refused' | 'invalid' | object {
  let pattern: Pattern;
  try {
    pattern = new Pattern(spec);
  } catch (error) {
    expect(error).toBeInstanceOf(DowserError);
    return theirs(spec, ['ascii']) ? 'refused' : 'invalid';
  }
  // The differences that docs/search.md lists.
  const leftOut = {
    // ripgrep drops the line feed first, so for it `(?R:^)\z` matches after the CR.
    crlf: !pattern.keepsCr || /R.*\\z/.test(spec.keyword),
    chinese: spec.wholeWord,
    broken: spec.wholeWord || pattern.spansLines,
  };
  const names = Object.keys(TEXTS).filter((name) => !leftOut[name]);
  const wanted = theirs(spec, names);
  if (!wanted) return 'invalid';
  let got: Found;
  try {
    timed.run = () => ours(pattern, names);
    got = runInContext('run()', timed, { timeout: 2000 });
  } catch (error) {
    // V8 backtracks without end on a few. A search reports that at its deadline.
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return 'runaway';
    throw error;
  }
  // Our matches are whole characters of one line. ripgrep seeks its own again, where `\A` is no longer
  // the line's start, and a CRLF has lost its line feed.
  const sameSpans = (place: string) =>
    !spec.multiline &&
    !(place.startsWith('crlf') && spec.keyword.includes('R')) &&
    !/\\A|-m/.test(spec.keyword) &&
    (place.startsWith('ascii') || (!place.startsWith('broken') && !spec.keyword.includes('-u')));
  const wrong = Object.keys({ ...got, ...wanted }).find((place) =>
    sameSpans(place) ? got[place] !== wanted[place] : place in got !== place in wanted,
  );
  if (!wrong) return 'agreed';
  // Where all branches end alike, ripgrep seeks that ending first, and may mark a later match of the same line. A
  // second pattern, which matches nothing, keeps it from that.
  const plain = theirs(spec, names, ['-e', 'nowhere\\d']) ?? {};
  if (
    spec.multiline ? isDeepStrictEqual(Object.keys(got), Object.keys(plain)) : isDeepStrictEqual(got, plain)
  )
    return 'agreed';
  if (spec.multiline && /\\[AbB<>]|\^/.test(spec.keyword + (spec.wholeWord ? '^' : ''))) {
    if (names.flatMap((name) => withRestarts(pattern, name)).join() === Object.keys(wanted).join())
      return 'restarted';
  }
  const [name, line] = wrong.split(':');
  return {
    ...spec,
    wrong,
    text: TEXTS[name].toString().split('\n')[+line - 1],
    got: got[wrong],
    wanted: wanted[wrong]?.slice(0, 40),
  };
}

test.skipIf(!hasRipgrep)(
  'random regexes give the lines and matches that ripgrep gives',
  { timeout: 0 },
  () => {
    const tally = { agreed: 0, runaway: 0, restarted: 0, refused: 0, invalid: 0 };
    const differing: object[] = [];
    const sampling = runs(300);
    for (const spec of fc.sample(specs, sampling)) {
      const outcome = compare(spec);
      if (typeof outcome === 'string') tally[outcome]++;
      else differing.push(outcome);
    }
    if (process.env.FUZZ_RUNS) console.log(JSON.stringify({ ...tally, differing: differing.length }));
    expect(differing.map((each) => JSON.stringify(each))).toEqual([]);
    expect(tally.agreed).toBeGreaterThan(0.7 * sampling.numRuns);
    expect(tally.refused + tally.runaway + tally.restarted).toBeLessThan(0.02 * sampling.numRuns);
  },
);
