// What the comparisons of globs and of ignore files share: a tree of awkward names, and globs to try on it.
import fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { Catalog } from '../../dist/src/catalog/catalog.js';
import { listFolders } from '../../dist/src/catalog/listing.js';
import { runs } from '../support/engine.js';
import { Sandbox } from '../support/workspace.js';
import { ripgrep } from './ripgrep.js';

/** Each case has a folder of its own, so that one ripgrep process judges this many. */
export const CASES = Array.from({ length: 50 }, (_, n) => `case${n}`);
export const FOLDERS = ['', 'a/', 'a/b/', 'a/b/a/', 'b/', '文档/'];
export const PATHS =
  `x.c X.C é.c ab .c #h !n a,b [x] a-b a/x.c a/ba a/x.log a/b/x.c a/b/b a/b/a/x.log a/b/a/a b/a b/b.c 文档/文.c 文档/x`
    .split(' ')
    .concat('s p');

export const oneOf = (words: string) => fc.constantFrom(...words.split(' '));
export const joined = (part: fc.Arbitrary<string>, maxLength: number, separator = '') =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));

const wellFormedName = fc.oneof(
  oneOf('a b * ** x.c *.c *.log ?.c ??.c 文档 X.? *a* s\\ p'),
  joined(
    oneOf(
      'a b x .c * ? ** [a-x] [!a] [^.] []x] [a-] [é文] {a,b} {x,*b}.c {a/b,**/a} {a,} {b/**,{x,é}.?} \\[ \\#',
    ),
    3,
  ),
);
const noise = joined(oneOf('a b x .c / * ** ? [ ] { } , ! # - \\ ^ é'), 6);
export const anyGlob = fc.oneof({ arbitrary: joined(wellFormedName, 3, '/'), weight: 4 }, noise);

/** The cases, in slices of one for each folder. */
export function slices<T>(arbitrary: fc.Arbitrary<T>, usual: number): T[][] {
  const all = fc.sample(arbitrary, { ...runs(usual), unbiased: true });
  return Array.from({ length: Math.ceil(all.length / CASES.length) }, (_, n) =>
    all.slice(n * CASES.length, (n + 1) * CASES.length),
  );
}

export function useTree() {
  const box = new Sandbox(
    Object.fromEntries(CASES.flatMap((top) => PATHS.map((path) => [`${top}/${path}`, '']))),
  );
  const { root } = box;
  const offload = async (folders: string[]) => listFolders({ root, folders });
  const catalog = new Catalog({ root, maxFiles: 1e6, watch: false, offload, log: console as any });
  onTestFinished(async () => {
    await catalog.close();
    box.remove();
  });
  const rg = (...args: string[]) =>
    ripgrep(['--files', '--hidden', '--null', '-j1', ...args], root, {
      PATH: process.env.PATH,
      HOME: box.home,
    });
  return { box, catalog, rg };
}

/** Fails with the first case whose folder holds other files for us than for ripgrep. Gives how many cases drop some files, but not all. */
export function compare(cases: unknown[], ours: string[], output: string) {
  const theirs = output.split('\0').map((path) => path.replaceAll('\\', '/'));
  const of = (all: string[], top: string) => PATHS.filter((path) => all.includes(`${top}/${path}`));
  return cases.filter((each, n) => {
    const inside = (all: string[]) =>
      of(
        all.filter((path) => path.startsWith(`${CASES[n]}/`)),
        CASES[n],
      );
    const expected = inside(theirs);
    expect(inside(ours), JSON.stringify(each)).toEqual(expected);
    return expected.length > 0 && expected.length < PATHS.length;
  }).length;
}
