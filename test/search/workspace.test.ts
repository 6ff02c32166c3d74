// Which files are in the workspace, with git as the judge of its own rules.
import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openEngine, places, runs, untilSettled } from '../support/engine.js';
import { useDowser } from '../support/server.js';
import { Sandbox, type Files } from '../support/workspace.js';

function start(files: Files, subfolder = '', settings = {}, background = true) {
  const sandbox = new Sandbox(files);
  const engine = openEngine(sandbox, { workspace: join(sandbox.root, subfolder), ...settings }, background);
  onTestFinished(async () => {
    await engine.close();
    sandbox.remove();
  });
  const listed = async (request?: object) =>
    (await engine.call('listFiles', { max_results: 1000, ...request })).result.map(({ path }: any) => path);
  return { sandbox, engine, listed };
}

const each = (paths: string[], content = 'word\n') =>
  Object.fromEntries(paths.map((path) => [path, content]));

test.each(['', 'a'])('the files under %j are those that git does not ignore', async (subfolder) => {
  const folders = ['', 'a/', 'a/b/', 'a/b/a/', 'b/', 'a/文档/'];
  const names = ['x.log', 'X.LOG', 'x.c', 'build', '#h', 'sp ace'];
  const { sandbox, listed } = start(
    each(folders.flatMap((folder) => names.map((name) => folder + name))),
    subfolder,
  );
  const git = (args: string, cwd = sandbox.root) =>
    execFileSync('git', args.split(' '), {
      cwd,
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME: sandbox.home },
    });
  git('init -q');
  git('config core.ignoreCase false');
  const patterns =
    '*.log /x.c x.* b b/ /b a/b a/*/x.c **/b/a a/** build/ build \\#h #h [a-x].c ?.LOG 文档 sp\\ ace * a/b/';
  const rule = fc.tuple(fc.constantFrom('', '', '!'), fc.constantFrom(...patterns.split(/(?<!\\) /)));
  const rules = fc
    .tuple(fc.array(rule, { maxLength: 4 }), fc.constantFrom('\n', '\r\n', ' \n'))
    .map(([all, end]) => all.map((parts) => parts.join('') + end).join(''));
  const sources = ['.gitignore', 'a/.gitignore', 'a/b/.gitignore', '.git/info/exclude'];
  await fc.assert(
    fc.asyncProperty(fc.tuple(...sources.map(() => rules)), async (texts) => {
      sandbox.write(Object.fromEntries(sources.map((name, index) => [name, texts[index]])));
      // A root that the outer repository ignores is a case of its own, below.
      fc.pre(
        !subfolder ||
          git('ls-files -z -oi --exclude-standard --directory')
            .split('\0')
            .every((path) => path !== 'a/'),
      );
      const expected = git('ls-files -z -o --exclude-standard', sandbox.path(subfolder))
        .split('\0')
        .slice(0, -1);
      expect((await listed()).sort()).toEqual(expected.sort());
    }),
    runs(60),
  );
});

test('a root that an outer repository ignores keeps its files', async () => {
  const { listed } = start({ '.git/HEAD': '', '.gitignore': 'out\n*.c\n', 'out/a.c': '' }, 'out');
  expect(await listed()).toEqual(['a.c']);
});

test('tool folders, work trees and secrets are left out, and counted', async () => {
  const hidden = ['node_modules', 'sub/.venv', '__pycache__', '.mypy_cache', '.pytest_cache', 'tree'];
  const { engine, listed } = start({
    ...each([
      ...hidden.map((folder) => `${folder}/a`),
      '.git/a',
      '.github/a',
      '.env',
      '.env.example',
      'id_rsa',
    ]),
    'tree/.git': 'gitdir: /repo/.git/worktrees/tree\n',
  });
  expect(await listed()).toEqual(['.env.example', '.github/a']);
  const search = (request?: object) => engine.call('search', { keyword: 'word', ...request });
  expect((await search()).coverage).toMatchObject({
    files_in_scope: 2,
    skipped: { ignored_dirs: 6, secret: 2 },
  });
  expect((await search({ include_ignored: true })).total).toBe(8);
  expect((await search({ allow_secrets: true })).total).toBe(4);
  await expect(search({ subdir: '.git' })).rejects.toThrow('.git');
  await expect(search({ subdir: '.env' })).rejects.toThrow('--allow-secrets');
});

test.skipIf(process.platform === 'win32')('pipes and links do not stop indexing', async () => {
  const dowser = useDowser({ 'dir/a.txt': 'word\n' });
  const { sandbox } = dowser;
  execFileSync('mkfifo', [sandbox.path('pipe')]);
  symlinkSync('..', sandbox.path('dir/loop'));
  symlinkSync('nowhere', sandbox.path('dangling'));
  const server = await dowser.serve();
  await server.data('reindex');
  const { result, coverage } = await server.data('search_text', { keyword: 'word' });
  expect([places(result), coverage.skipped]).toEqual([['dir/a.txt:1'], { special: 1, symlink: 2 }]);
});

test('files that vanish during a build do not stop it', async () => {
  const { sandbox, engine } = start(each(Array.from({ length: 600 }, (_, n) => `d${n % 2}/f${n}`)));
  await engine.call('listFiles');
  const building = engine.call('reindex');
  rmSync(sandbox.path('d0'), { recursive: true });
  await building;
  expect(await engine.call('search', { keyword: 'word', output: 'count' })).toMatchObject({
    total: 300,
    total_exact: true,
  });
});

test('past the cap on files, the rest are scanned and the reply says so', async () => {
  const paths = Array.from({ length: 60 }, (_, n) => `d${n % 6}/e${n % 4}/f${n}`);
  const { sandbox, engine, listed } = start(
    { ...each([...paths, 'd5/x.skip', 'd0/x.skip']), '.ignore': '*.skip' },
    '',
    { maxFiles: 10 },
  );
  const { total, notes } = await engine.call('search', { keyword: 'word', output: 'count' });
  expect([total, notes.join()]).toEqual([60, expect.stringContaining('DOWSER_MAX_FILES')]);
  expect((await engine.call('info')).file_count).toBeLessThan(30);
  sandbox.write(each(['d0/e0/late', 'd5/e1/late']));
  expect(await listed()).toEqual([...paths, '.ignore', 'd0/e0/late', 'd5/e1/late'].sort());
  for (const subdir of ['d0', 'd5']) expect(await listed({ subdir })).toHaveLength(11);
  for (const subdir of ['d0/x.skip', 'd5/x.skip', 'd5/e1/late'])
    expect(await listed({ subdir })).toEqual([subdir]);
});

test('a file too large for a multiline search is counted as that, for that search alone', async () => {
  const { sandbox, engine } = start({ 'big.txt': `one\ntwo\n${'-\n'.repeat(5000)}` }, '', {}, false);
  for (let size = 40e6; size < 300e6; size += 40e6) {
    truncateSync(sandbox.path('big.txt'), size);
    appendFileSync(sandbox.path('big.txt'), '\n');
  }
  const { partial, coverage, notes } = await engine.call('search', { keyword: 'one\ntwo' });
  expect([partial, coverage.skipped, notes.join()]).toEqual([
    true,
    { too_large: 1 },
    expect.stringContaining('256 MB'),
  ]);
  expect((await engine.call('search', { keyword: 'two', output: 'count' })).total).toBe(1);
});

test('edits do not pile up segments or dead blocks', async () => {
  const body = (round: number) => `round${100 + round} ${'filler words '.repeat(50)}\n`;
  const { sandbox, engine } = start(
    each(
      Array.from({ length: 40 }, (_, n) => `f${n}`),
      body(0),
    ),
  );
  const index = async () => (await engine.call('reindex'), (await engine.call('info')).index);
  const fresh = await index();
  for (let round = 1; round <= 60; round++) {
    sandbox.write({ [`f${round % 40}`]: body(round) });
    expect((await index()).segments).toBeLessThanOrEqual(6);
  }
  // A file that was written in the same tick as it was listed is listed, and indexed, once more.
  await untilSettled(sandbox);
  await index();
  await engine.call('reindex', { full: true });
  expect(await index()).toMatchObject({ segments: 1, files_indexed: 40 });
  expect((await index()).memory_bytes).toBeLessThan(fresh.memory_bytes * 1.2);
});
