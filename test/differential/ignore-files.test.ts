// The catalog holds the files that ripgrep lists, under random ignore files in nested repositories.
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { anyGlob, CASES, compare, FOLDERS, oneOf, slices, useTree } from './catalog-support.js';
import { hasRipgrep } from './ripgrep.js';

const line = fc
  .tuple(
    fc.constantFrom('', '', '', '!', '!', '/', '!/', '#', ' '),
    anyGlob,
    fc.constantFrom('', '', '', '/', ' '),
  )
  .map((parts) => parts.join(''));
const text = fc
  .tuple(fc.constantFrom('', '', '\ufeff'), fc.array(line, { minLength: 1, maxLength: 4 }), oneOf('\n \r\n'))
  .map(([bom, lines, end]) => bom + lines.join(end));
const place = fc
  .tuple(
    fc.constantFrom('', '', ...FOLDERS),
    oneOf('.rgignore .ignore .gitignore .gitignore .git/info/exclude'),
  )
  .map((parts) => parts.join(''));

test.skipIf(!hasRipgrep)('ignore files agree with ripgrep', { timeout: 0 }, async () => {
  const { box, catalog, rg } = useTree();
  vi.stubEnv('HOME', box.home).stubEnv('XDG_CONFIG_HOME', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const files = fc.tuple(fc.boolean(), fc.dictionary(place, text, { minKeys: 1, maxKeys: 4 }));
  let selective = 0;
  for (const [turn, cases] of slices(files, 400).entries()) {
    const written = cases.flatMap(([isRepository, texts], n) =>
      Object.entries(isRepository ? { ...texts, '.git/HEAD': '' } : texts).map(([path, rules]) => [
        `${CASES[n]}/${path}`,
        rules,
      ]),
    );
    box.write({ ...Object.fromEntries(written), '../.ignore': ['', '*.log', 'b\n!x.c'][turn % 3] });
    await catalog.fresh();
    const ours = catalog.files.sorted().map(({ path }: any) => path);
    selective += compare(cases, ours, rg().stdout);
    for (const [path] of written)
      rmSync(box.path(path.replace(/(?<=\.git)\/.*/, '')), { recursive: true, force: true });
  }
  expect(selective).toBeGreaterThan(100);
});
