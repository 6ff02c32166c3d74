// Field cases about which files are in scope, through the built server.
import { execFileSync } from 'node:child_process';
import { appendFileSync, chmodSync, linkSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openEngine, places, untilSettled } from '../support/engine.js';
import { until, useDowser } from '../support/server.js';
import { Sandbox, type Files } from '../support/workspace.js';

const posix = test.skipIf(process.platform === 'win32');
const each = (paths: string) => Object.fromEntries(paths.split(' ').map((path) => [path, 'word\n']));
const pathsOf = ({ result }: any) => result.map(({ path }: any) => path).join(' ');

function start(files: Files, rootName?: string) {
  const box = new Sandbox(files, rootName);
  vi.stubEnv('HOME', box.base).stubEnv('USERPROFILE', box.base).stubEnv('XDG_CONFIG_HOME', '');
  const engine = openEngine(box);
  onTestFinished(async () => {
    await engine.close();
    vi.unstubAllEnvs();
    box.remove();
  });
  const found = async (request?: object) =>
    pathsOf(await engine.call('search', { keyword: 'word', order: 'path', ...request }));
  const listed = async (pattern: string, subdir?: string) =>
    pathsOf(await engine.call('listFiles', { pattern, subdir }));
  return { box, engine, found, listed };
}

test('globs as people type them', async () => {
  const { box, listed } = start(each('a.c a.go a.js a.ts docs/a.md app/[id]/p.tsx {{x}}/é.py'), 'w[1], (2)');
  for (const glob of ['**/*.{js, ts}', '*.js|*.ts', '*.{js|ts}', '*.(js|ts)', '*.{ js , ts }', '*.js | *.ts'])
    expect(await listed(glob), glob).toBe('a.js a.ts');
  expect(await listed('{*.c,*.h,*.ts,*.js,*.rs,*.go}')).toBe('a.c a.go a.js a.ts');
  expect(await listed('a.*,!*.js|*.ts|docs')).toBe('a.c a.go');
  expect(await listed('app/**{.jsx,.tsx}')).toBe('app/[id]/p.tsx');
  expect(await listed('a.{c,{g,j}{o,s}}')).toBe('a.c a.go a.js');
  expect(await listed('app/[id]/*,{{x}}/?.[[:alpha:]]y')).toBe('app/[id]/p.tsx {{x}}/é.py');
  expect(await listed(join(box.root, 'docs', '*.md'))).toBe('docs/a.md');
  await expect(listed('a.{c')).rejects.toThrow('never closed');
});

posix('absolute globs', async () => {
  const { box, listed } = start(each('a.md docs/a.md docs/b.c'), 'w[1]');
  symlinkSync(box.root, join(box.base, 'alias'));
  for (const top of [box.root, '~/w[1]', `${box.base}/alias`, ''])
    expect(
      [await listed(`${top}/docs/*.md`), await listed(`${top}/*.md`), await listed(`!${top}/docs`)],
      top,
    ).toEqual(['docs/a.md', 'a.md', 'a.md']);
  await expect(listed(`${box.home}/*.md`)).rejects.toThrow('outside the workspace');
  expect(await listed('/lib/*.md')).toBe('');
});

test('wildcards that would backtrack for hours are answered', async () => {
  const name = 'a'.repeat(200);
  const { listed } = start({ ...each(`${name} ${name}b ${name}c`), '.ignore': `${'*a'.repeat(12)}*[c]` });
  expect(await listed('*a*a*a*a*[b]')).toBe(`${name}b`);
  expect(await listed(`${'{*a,a?}'.repeat(60)}*[bc]`)).toBe(`${name}b`);
});

posix('a chain of 1,200 folders under ignore rules', async () => {
  const deep = 'd/'.repeat(1200);
  const { box, listed } = start({
    ...each(`${deep}a.c ${deep}a.o ${deep}a.h`),
    '.ignore': '*.o\nd/**/d/**/d/**/*.h',
  });
  expect(await listed('a.*')).toBe(`${deep}a.c`);
  execFileSync('rm', ['-r', box.path('d')]);
});

test('.rgignore, then .ignore, then .gitignore, from above the root too', async () => {
  const { box, found } = start({
    ...each('a.log b.log c.tmp e.c é.c'),
    '.git/HEAD': '',
    '.gitignore': '?.c\n!*.log',
    '../.ignore': '*.log',
    '../.rgignore': '*.tmp',
    '.rgignore': '!b.log',
  });
  expect(await found()).toBe('b.log é.c');
  box.write({ '../.rgignore': '!a.log' });
  expect(await found()).toBe('a.log b.log c.tmp é.c');
});

test('a work tree or repository that is named keeps its own rules', async () => {
  const { found } = start({
    ...each('wt/src/a wt/src/dist/a wt/dist/a wt/node_modules/a vendor/lib/a vendor/lib/out/a vendor/dist/a'),
    '.git/HEAD': '',
    '.gitignore': 'dist\nvendor',
    'wt/.git': 'gitdir: ../.git/worktrees/wt',
    'wt/.gitignore': 'dist',
    'vendor/lib/.git/info/exclude': 'out',
  });
  expect(await found()).toBe('');
  expect(await found({ subdir: 'wt' })).toBe('wt/src/a');
  expect(await found({ subdir: 'wt/src' })).toBe('wt/src/a');
  expect(await found({ subdir: 'wt/dist' })).toBe('wt/dist/a');
  expect(await found({ subdir: 'wt/src', include_ignored: true })).toBe('wt/src/a wt/src/dist/a');
  expect(await found({ subdir: 'vendor' })).toBe('vendor/dist/a vendor/lib/a');
});

posix('git says where its excludes are, and is asked again only when its config changes', async () => {
  const dowser = useDowser({
    ...each('a b c d e'),
    '../xdg/git/ignore': 'a',
    '../two': 'c',
    '../three': 'e',
  });
  const { sandbox: box } = dowser;
  const [bin, calls] = [join(box.base, 'bin'), join(box.base, 'calls')];
  box.write({ '../bin/git': `#!/bin/sh\necho >> '${calls}'\nPATH='${process.env.PATH}' exec git "$@"\n` });
  chmodSync(join(bin, 'git'), 0o755);
  execFileSync('git', ['init', '-q'], { cwd: box.root });
  const env = {
    XDG_CONFIG_HOME: join(box.base, 'xdg'),
    GIT_CONFIG_GLOBAL: join(box.base, 'config'),
    PATH: bin + delimiter + process.env.PATH,
  };
  const server = await dowser.serve({ env, daemon: true });
  const found = async () => pathsOf(await server.data('search_text', { keyword: 'word', order: 'path' }));
  const after = (files: Files) => (box.write(files), found());
  expect(await found()).toBe('b c d e');
  expect(await after({ '../xdg/git/ignore': 'b' })).toBe('a c d e');
  expect(await after({ '../config': '[include]\npath = more' })).toBe('a c d e');
  expect(await after({ '../more': '[core]\nexcludesFile = "~/../two" ; why' })).toBe('a b d e');
  expect(await after({ '../two': 'd' })).toBe('a b c e');
  const conditional = `[includeIf "gitdir:${box.root}/"]\npath = last`;
  expect(await after({ '../more': conditional, '../last': '[core]excludesFile=../three' })).toBe('a b c d');

  // A config that was read in the tick of its last write is read once more.
  const count = async () => (await found(), readFileSync(calls).length);
  await untilSettled(box);
  await until(async () => (await count()) === (await count()));
  const before = await count();
  await server.data('reindex');
  expect([await count(), await count()]).toEqual([before, before]);
});

test('without git, the excludes file is still found', async () => {
  vi.stubEnv('PATH', '');
  const { found } = start({
    ...each('a b'),
    '.git/HEAD': '',
    '../.gitconfig': '[core]\n\texcludesFile = ~/mine\n',
    '../mine': 'a',
  });
  expect(await found()).toBe('b');
});

test('an ignore file that is not used in full is named', async () => {
  const { box, engine, found } = start({
    ...each('a b'),
    '.ignore': 'a\n'.repeat(6e5),
    '.rgignore': 'b\n{x',
  });
  expect(await found()).toBe('a');
  const notes = async () => (await engine.call('info')).notes;
  expect(await notes()).toEqual([
    expect.stringMatching(/Line 2 of .*\.rgignore/),
    expect.stringMatching(/\.ignore is over 1 MB/),
  ]);
  box.write({ '.ignore': '', '.rgignore': '' });
  expect(await notes()).toEqual([]);
});

posix('an ignore file that cannot be read is named', async () => {
  const dowser = useDowser({ '.ignore': 'a' });
  chmodSync(dowser.sandbox.path('.ignore'), 0);
  const through = process.getuid!() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
  const { notes } = await (await dowser.serve({ through })).data('workspace_info');
  expect(notes.join()).toMatch(/\.ignore cannot be read/);
});

posix("a linked ignore file's target is followed", async () => {
  const { box, found } = start({ ...each('sub/a sub/b'), 'node_modules/rules': 'a' });
  symlinkSync('../node_modules/rules', box.path('sub/.ignore'));
  expect(await found()).toBe('sub/b');
  box.write({ 'node_modules/rules': 'b' });
  expect(await found()).toBe('sub/a');
});

posix('a subdir through a link keeps its spelling', async () => {
  const { box, engine, found, listed } = start({
    ...each('real/a.c real/in/b.h real/x.o real/.env'),
    '.ignore': '*.o',
  });
  mkdirSync(box.path('shelf'));
  symlinkSync('../real', box.path('shelf/link'));
  const subdir = 'shelf/link';
  expect(await found({ subdir })).toBe('shelf/link/a.c shelf/link/in/b.h');
  expect(await found({ subdir, glob: 'shelf/link/*.c' })).toBe('shelf/link/a.c');
  expect(await found({ subdir: 'shelf/link/in/b.h' })).toBe('shelf/link/in/b.h');
  expect(await found({ subdir, mode: 'ranked', glob: '*.c' })).toBe('shelf/link/a.c');
  expect(await listed('in/*', subdir)).toBe('shelf/link/in/b.h');
  const { coverage } = await engine.call('search', { keyword: 'word', subdir });
  expect(coverage).toMatchObject({ files_in_scope: 2, skipped: { ignored_files: 1, secret: 1 } });
});

test.skipIf(process.platform !== 'linux').each([0, 1100])(
  'writes through hard links, among %i more files',
  async (more) => {
    const others = Array.from({ length: more }, (_, n) => [`many/${n}`, '']);
    const { box, engine } = start({
      ...each('a b c d out/keep'),
      ...Object.fromEntries(others),
      '.ignore': 'out\n*.o',
    });
    const settled = async () => {
      await untilSettled(box);
      await until(async () => (await engine.call('reindex')).files_indexed === 0);
    };
    const writeThrough = async (name: string) => {
      appendFileSync(box.path(name), `via ${name}\n`);
      return places((await engine.call('search', { keyword: `via ${name}`, order: 'path' })).result).join();
    };
    linkSync(box.path('a'), box.path('out/a'));
    await settled();
    expect(await writeThrough('out/a')).toBe('a:2');
    linkSync(box.path('b'), box.path('b.o'));
    expect(await writeThrough('b.o')).toBe('b:2');
    if (more) return;
    linkSync(box.path('c'), box.path('out/c'));
    expect(await writeThrough('out/c')).toBe('c:2');
    linkSync(box.path('d'), box.path('brief'));
    appendFileSync(box.path('brief'), 'fleeting\n');
    rmSync(box.path('brief'));
    expect(places((await engine.call('search', { keyword: 'fleeting' })).result)).toEqual(['d:2']);
  },
);

test.skipIf(process.platform !== 'linux')(
  'each of 600 folders is watched, also once it is replaced',
  async () => {
    const paths = Array.from({ length: 600 }, (_, n) => `d${n}/f`);
    const { box, engine } = start(each(paths.join(' ')));
    const count = async (keyword: string) =>
      (await engine.call('search', { keyword, output: 'count' })).total;
    expect(await count('word')).toBe(600);
    for (const text of ['second', 'third', 'fourth']) {
      if (text === 'third')
        for (const path of paths) rmSync(box.path(path.slice(0, -2)), { recursive: true });
      box.write(Object.fromEntries(paths.map((path) => [path, text])));
      expect(await count(text)).toBe(600);
    }
  },
);

test('all in .ssh is secret, whatever its name', async () => {
  const { found } = start(each('.ssh/example .ssh/ca.pem .ssh/id.pub x/.gnupg/a.sample'));
  expect(await found()).toBe('.ssh/id.pub');
  await expect(found({ subdir: '.ssh/example' })).rejects.toThrow('secrets');
});

test('the cache and data folders are no part of the workspace', async () => {
  const dowser = useDowser(each('a var/b var/cache/c.log var/data/d.csv .ssh/example .ssh/ca.pem'));
  const { sandbox: box } = dowser;
  const env = { DOWSER_CACHE_DIR: box.path('var/cache'), DOWSER_DATA_DIR: box.path('var/data') };
  onTestFinished(async () => void (await dowser.cli(['stop'], { env, daemon: true })));
  const server = await dowser.serve({ env, daemon: true, flags: ['--allow-secrets', '--allow-write'] });
  await server.data('reindex');
  expect(pathsOf(await server.data('list_files', { include_ignored: true }))).toBe(
    '.ssh/ca.pem .ssh/example a var/b',
  );
  expect((await server.data('workspace_info')).file_count).toBe(2);
  expect((await server.data('list_directory', { path: 'var' })).total).toBe(1);
  const calls: [string, object][] = [
    ['search_text', { keyword: 'word', subdir: 'var/cache' }],
    ['read_file', { path: 'var/cache/c.log' }],
    ['list_directory', { path: 'var/cache/workspaces' }],
    ['search_log_error', { log_path: 'var/cache/c.log' }],
    ['csv_query', { file_paths: ['var/data/d.csv'], sql: 'select 1' }],
    ['file_operation', { action: 'copy', path: 'var', destination: 'copy', recursive: true }],
  ];
  for (const [tool, args] of calls) expect(await server.error(tool, args), tool).toContain("Dowser's own");
});
