// Globs select the files that ripgrep's -g and --iglob select.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globTest } from '../../dist/src/catalog/filter.js';
import { RuleList } from '../../dist/src/catalog/rule-list.js';
import { anyGlob, CASES, compare, joined, oneOf, PATHS, slices, useTree } from './catalog-support.js';
import { hasRipgrep } from './ripgrep.js';

/** The same glob, for one case's folder alone. */
const within = (top: string, glob: string) => `/${top}/${glob.includes('/') ? '' : '**/'}${glob}`;
const ALL = CASES.flatMap((top) => PATHS.map((path) => `${top}/${path}`));
const foldersOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

test.skipIf(!hasRipgrep)(
  'the matcher agrees with ripgrep, and refuses what it refuses',
  { timeout: 0 },
  () => {
    const { rg } = useTree();
    const flags = fc.array(fc.tuple(anyGlob, fc.boolean(), fc.constantFrom('', '', '!')), {
      minLength: 1,
      maxLength: 3,
    });
    let [selective, refusals] = [0, 0];
    for (const cases of slices(flags, 400)) {
      const typed = cases.flatMap((globs, n) =>
        globs.map(([glob, ignoreCase, not]) => ({ text: not + within(CASES[n], glob), ignoreCase })),
      );
      const { invalid } = new RuleList(typed);
      // ripgrep stops at the first bad glob, so one a slice is tried alone.
      for (const { index } of invalid.slice(0, 1)) {
        expect(rg('-g', typed[index].text).stderr).toContain('error parsing glob');
        refusals++;
      }
      // It also puts every --iglob after the -g flags.
      const lines = typed
        .filter((_, at) => !invalid.some(({ index }) => index === at))
        .sort((a, b) => Number(a.ignoreCase) - Number(b.ignoreCase));
      const list = new RuleList(lines);
      const ours = ALL.filter(
        (path) =>
          list.match(path, false)?.negated === false &&
          foldersOf(path).every((folder) => !list.match(folder, true)?.negated),
      );
      const { stdout, stderr } = rg(
        ...lines.map(({ text, ignoreCase }) => `--${ignoreCase ? 'i' : ''}glob=${text}`),
      );
      expect(stderr).toBe('');
      selective += compare(cases, ours, stdout);
    }
    expect(selective).toBeGreaterThan(50);
    expect(refusals).toBeGreaterThan(0);
  },
);

test.skipIf(!hasRipgrep)(
  "a tool's glob agrees with ripgrep, where both take it alike",
  { timeout: 0 },
  () => {
    const { box, rg } = useTree();
    // Here `?` and classes take a character, not a byte, so they stand only where no name has a wide one.
    const name = fc.oneof(
      oneOf('a b * ** *.c x.? 文档 *a* x.[!c]* x.[b-m]*'),
      joined(oneOf('a b x .c *b é [a-x] {a,b} {x,*b}.c {a,{x,é}.c}'), 3),
    );
    const glob = joined(name, 3, '/');
    let selective = 0;
    for (const cases of slices(fc.tuple(glob, fc.option(glob, { freq: 2 })), 400)) {
      const ours = cases.flatMap(([wanted, unwanted], n) => {
        const passes = globTest(box.root, unwanted ? `${wanted},!${unwanted}` : wanted, '');
        return PATHS.toSorted()
          .filter((path) => !passes || passes(path))
          .map((path) => `${CASES[n]}/${path}`);
      });
      const flags = cases.flatMap(([wanted, unwanted], n) => [
        `-g${within(CASES[n], wanted)}`,
        ...(unwanted ? [`-g!${within(CASES[n], unwanted)}`] : []),
      ]);
      selective += compare(cases, ours, rg(...flags).stdout);
    }
    expect(selective).toBeGreaterThan(30);
  },
);
