// `changed`, in real repositories.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { openEngine } from '../support/engine.js';
import { useDowser } from '../support/server.js';
import { Sandbox, type Files } from '../support/workspace.js';

afterEach(() => void vi.unstubAllEnvs());

const AUTHOR = [
  '-c',
  'user.name=test',
  '-c',
  'user.email=test@example.com',
  '-c',
  'protocol.file.allow=always',
];
const gitIn = (cwd: string, ...args: string[]) =>
  execFileSync('git', [...AUTHOR, ...args], { cwd, stdio: 'pipe' })
    .toString()
    .trim();

function repository(files: Files) {
  const box = new Sandbox(files);
  onTestFinished(() => box.remove());
  const git = (...args: string[]) => gitIn(box.root, ...args);
  const commit = (more: Files = {}) => {
    box.write(more);
    git('add', '.');
    git('commit', '-m', 'A change');
  };
  git('init', '-b', 'main');
  commit();
  return { box, git, commit };
}

function engineOn(box: Sandbox, workspace = box.root) {
  const engine = openEngine(box, { workspace }, false);
  onTestFinished(() => engine.close());
  const statuses = async (changed: string, more = {}) => {
    const { result } = await engine.call('listFiles', { changed, ...more });
    return Object.fromEntries(result.map(({ path, status }: any) => [path, status]));
  };
  return { ...engine, statuses };
}

const named = (...names: string[]) => Object.fromEntries(names.map((name) => [name, `use(); // ${name}\n`]));

test('a branch and its work tree, from the root, a subfolder and a linked work tree', async () => {
  const { box, git, commit } = repository(
    named('same', 'theirs', 'gone', 's/edited', 's/old', 's/undone', 's/ours'),
  );
  git('checkout', '-b', 'topic');
  git('mv', 's/old', 's/moved');
  commit({ 's/ours': 'ours', 's/undone': 'for now', 's/新 "1"': 'new' });
  git('checkout', 'main');
  commit({ theirs: 'later' });
  git('checkout', 'topic');
  box.write({ ...named('s/undone', 'loose/a', 'inner/a'), 's/edited': 'edited' });
  gitIn(box.path('inner'), 'init');
  rmSync(box.path('gone'));
  utimesSync(box.path('same'), 1, 1);
  const index = readFileSync(box.path('.git/index'));

  const engine = engineOn(box);
  const untracked = { 'loose/a': 'untracked', 'inner/a': 'untracked' };
  expect(await engine.statuses('HEAD')).toEqual({
    ...untracked,
    's/edited': 'modified',
    's/undone': 'modified',
  });
  const inSubfolder = { edited: 'modified', moved: 'renamed', ours: 'modified', '新 "1"': 'added' };
  const fromRoot = Object.fromEntries(
    Object.entries(inSubfolder).map(([path, status]) => [`s/${path}`, status]),
  );
  expect(await engine.statuses('main')).toEqual({ ...untracked, ...fromRoot });
  expect(await engine.statuses('main', { subdir: 's', pattern: 'o*' })).toEqual({ 's/ours': 'modified' });
  expect((await engine.call('listFiles', { changed: 'main' })).notes).toEqual([
    '1 deleted file not listed: gone.',
  ]);
  expect(await engineOn(box, box.path('s')).statuses('main')).toEqual(inSubfolder);
  expect((await engine.call('info')).git).toEqual({
    branch: 'topic',
    head: git('rev-parse', 'HEAD'),
    changed_files: 5,
  });
  expect(readFileSync(box.path('.git/index'))).toEqual(index);

  git('worktree', 'add', '--detach', '../linked', 'topic');
  const linked = engineOn(box, join(box.base, 'linked'));
  expect(Object.keys(await linked.statuses('main'))).toEqual(['s/moved', 's/ours', 's/undone', 's/新 "1"']);
  expect((await linked.call('info')).git).toMatchObject({ branch: null, changed_files: 0 });
});

test('the tools and the commands follow each edit and commit, and a cursor keeps to its revision', async () => {
  const { box, commit } = repository(named('a.js', 'b.js', 'c.js'));
  const dowser = useDowser(box);
  const server = await dowser.serve();
  const search = (more = {}) => server.data('search_text', { keyword: 'use', changed: 'HEAD', ...more });
  expect((await search({ changed: '' })).coverage.files_in_scope).toBe(3);
  expect((await search()).notes.join()).toMatch(/No file here has changed since "HEAD".*Widen changed/);
  box.write({ 'a.js': 'use(1);', 'b.js': 'use(2);' });
  for (const mode of ['literal', 'ranked'])
    expect(await search({ mode })).toMatchObject({ total: 2, coverage: { files_in_scope: 2 } });
  const { next_cursor: cursor } = await search({ max_results: 1 });
  expect((await search({ cursor })).result).toMatchObject([{ path: 'b.js' }]);
  expect(await server.error('search_text', { keyword: 'use', cursor })).toMatch(/cursor/);
  commit();
  box.write({ 'c.js': 'use(3);' });
  expect(await server.text('list_files', { changed: 'HEAD' })).toMatch(/^c.js \(.* KB, modified\)\n1 file/);
  expect((await server.data('find_references', { name: 'use', changed: 'HEAD' })).result).toMatchObject([
    { path: 'c.js' },
  ]);
  const flags = ['--changed', 'HEAD~', '--also', '(', '--without', '1', '--without', '3'];
  expect((await dowser.cli(['search', 'use', ...flags])).stdout).toBe('b.js:1:use(2);\n');
  expect((await dowser.cli(['refs', 'use', '--changed', 'HEAD'])).stdout).toMatch(/^c.js:1: .*\n$/);
});

test('each root has its own repository, and one that has none is named', async () => {
  const [{ box }, other] = [repository(named('a', 'b')), repository(named('c', 'd'))];
  box.write({ a: 'edited' });
  rmSync(other.box.path('c'));
  const roots = Object.entries({ one: box.root, two: other.box.root, plain: other.box.home });
  const server = await useDowser(box).serve({ flags: roots.flatMap((root) => ['--root', root.join('=')]) });
  expect(await server.data('list_files', { changed: 'HEAD' })).toMatchObject({
    result: [{ path: 'one/a', status: 'modified' }],
    notes: [
      expect.stringMatching(/root plain .* not in a git repository/),
      '1 deleted file not listed: two/c.',
    ],
  });
  expect(await server.error('list_files', { changed: 'master', subdir: 'one' })).toContain('mean main?');
  expect((await server.data('workspace_info')).roots[0].git).toMatchObject({
    branch: 'main',
    changed_files: 1,
  });
});

test('a range stands for its start, if it ends at HEAD', async () => {
  const { box, commit } = repository(named('a'));
  box.write(named('b'));
  commit();
  const engine = engineOn(box, box.root);
  const expected = await engine.statuses('HEAD~1');
  for (const range of ['HEAD~1...HEAD', 'HEAD~1..main', 'HEAD~1...'])
    expect(await engine.statuses(range)).toEqual(expected);
  await expect(engine.statuses('HEAD..HEAD~1')).rejects.toThrow('A range must end at HEAD');
});

test('each failure names its own cause, and a revision stays text', async () => {
  const { box, git, commit } = repository(named('a'));
  const failure = (changed: string, root = box.root) => engineOn(box, root).statuses(changed).catch(String);
  const marker = join(box.base, 'written');
  for (const revision of [
    'nope',
    `--output=${marker}`,
    '--all',
    'a\0',
    'nope..HEAD',
    `main..--output=${marker}`,
    'HEAD:a',
  ])
    expect(await failure(revision)).toMatch(/git knows no revision/);
  expect(existsSync(marker)).toBe(false);
  expect(await failure('master')).toMatch(/Did you mean main\?/);

  git('checkout', '-b', 'topic');
  commit({ b: '' });
  git('clone', '--depth=1', '--no-single-branch', pathToFileURL(box.root).href, '../shallow');
  expect(await failure('origin/main', join(box.base, 'shallow'))).toMatch(
    /no merge base. This is a shallow clone/,
  );
  git('checkout', '--orphan', 'alone');
  expect(await failure('HEAD')).toMatch(/no commits yet/);
  expect((await engineOn(box).call('info')).git).toMatchObject({ branch: 'alone', head: null });
  commit();
  expect(await failure('main')).toMatch(/histories are unrelated/);
  expect(await failure('HEAD', box.home)).toMatch(/not in a git repository/);
  expect((await engineOn(box, box.home).call('info')).git).toBeUndefined();
  vi.stubEnv('PATH', box.home);
  expect(await failure('HEAD')).toMatch(/needs the git program/);
});

test('no program runs that the config of a repository, or of its submodule, names', async () => {
  const attributes = { '.gitattributes': '* filter=f diff=d\n' };
  const library = repository({ ...attributes, lib: 'one' });
  const { box, git, commit } = repository({ ...attributes, ...named('a', 'b', 'c') });
  git('submodule', 'add', library.box.root, 'sub');
  commit();
  git('mv', 'b', 'moved');
  commit({ a: 'second', moved: `${named('b').b}!` });
  const marker = join(box.base, 'ran').replaceAll('\\', '/');
  const mark = `touch '${marker}'; cat`;
  box.write({ a: 'thirds', 'sub/lib': 'two' });
  utimesSync(box.path('c'), 1, 1);
  const keys = ['core.fsmonitor', 'filter.f.clean', 'diff.d.textconv', 'diff.d.command', 'diff.external'];
  for (const folder of [box.root, box.path('sub')])
    for (const key of keys) gitIn(folder, 'config', key, mark);
  utimesSync(box.path('sub/.gitattributes'), 1, 1);
  git('config', 'filter.f.process', `touch '${marker}'`);
  git('config', 'status.submoduleSummary', 'true');
  git('config', 'submodule.sub.ignore', 'none');

  const engine = engineOn(box);
  expect(await engine.statuses('HEAD~')).toEqual({ a: 'modified', moved: 'renamed', 'sub/lib': 'modified' });
  expect((await engine.call('info')).git.changed_files).toBe(1);
  expect(existsSync(marker)).toBe(false);
  gitIn(box.path('sub'), 'status');
  expect(existsSync(marker)).toBe(true);
});

test('a partial clone fetches nothing', async () => {
  const { box, git, commit } = repository({ old: 'line\n'.repeat(50) });
  git('mv', 'old', 'new');
  commit({ new: 'line\n'.repeat(51) });
  git('config', 'uploadpack.allowFilter', 'true');
  git('clone', '--filter=blob:none', pathToFileURL(box.root).href, '../partial');
  const [root, marker] = [join(box.base, 'partial'), join(box.base, 'ran').replaceAll('\\', '/')];
  gitIn(root, 'config', 'remote.origin.uploadpack', `touch '${marker}'; git-upload-pack`);
  expect(await engineOn(box, root).statuses('HEAD~')).toEqual({ new: 'added' });
  expect(existsSync(marker)).toBe(false);
  gitIn(root, 'diff', 'HEAD~');
  expect(existsSync(marker)).toBe(true);
});
