// Several roots as processes see them: their settings, their daemons, their faults and the command line.
import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, relative } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { resolveSettings } from '../../src/config/resolve.js';
import { namedRoots, repositoryName } from '../../src/config/roots.js';
import { WITH_FIXTURE } from '../front/support.js';
import { useDowser } from '../support/server.js';
import { Sandbox } from '../support/workspace.js';
import { FILES, places, rootFlags } from './support.js';

describe('the setting', () => {
  const box = new Sandbox({ 'a/in/x': '', 'b/A/x': '', 'c, d/x': '', 'e=f/x': '' });
  const [a, b, comma, equals] = ['a', 'b', 'c, d', 'e=f'].map((name) => box.path(name));
  const rootsFor = async (DOWSER_ROOTS: string, more = {}) =>
    (await resolveSettings({ env: { MCP_ENV_FILE: '', DOWSER_ROOTS, ...more } })).settings.roots;
  afterAll(() => box.remove());

  test('takes names, either separator, and folders that hold one', async () => {
    expect(await rootsFor(`${a}/, 后端 = ${b}`)).toEqual({ a, 后端: b });
    expect(await rootsFor([comma, equals, a].join(delimiter))).toEqual({ 'c- d': comma, 'e-f': equals, a });
    expect(await rootsFor(`${relative('.', a)},x=${b},`)).toEqual({ a, x: b });
    expect(await rootsFor(b, { MCP_WORKSPACE: a })).toEqual({ a, b });
  });

  test.each([
    [`${a},${b}/A`, /clash.*NAME=FOLDER/],
    [`${a}/in,${a}`, /in lies inside the root/],
    [`${a},other=${a}/.`, /twice/],
    [`${a},x=${b}/none`, /none is not a folder/],
    [`..=${a}`, /cannot be the name/],
  ])('refuses case %#', (list, message) => expect(rootsFor(list)).rejects.toThrow(message));

  test("takes 64 roots, and leaves out a client's further ones", async () => {
    const folders = Array.from({ length: 65 }, (_, n) => box.path(`many/${n}`));
    for (const folder of folders) mkdirSync(folder, { recursive: true });
    expect(Object.keys(await rootsFor(folders.slice(1).join()))).toHaveLength(64);
    await expect(rootsFor(folders.join())).rejects.toThrow('There may be 64 roots');
    expect(Object.values(namedRoots(folders))).toEqual(folders.slice(0, 64));
  });

  test('a published name may have 100 characters', () => {
    expect(repositoryName(a, 'x'.repeat(100))).toHaveLength(100);
    expect(() => repositoryName(a, 'x'.repeat(101))).toThrow('at most 100 characters');
  });
});

test('each root has its own daemon, shared with whoever serves it alone, and commands span them', async () => {
  const dowser = useDowser(FILES);
  const options = { daemon: true, flags: rootFlags(dowser, ['api', 'web']), cwd: dowser.sandbox.home };
  onTestFinished(async () => void (await dowser.cli(['stop'], options)));
  const { roots } = JSON.parse((await dowser.cli(['status', '--json'], options)).stdout);
  const alone = await dowser.cli(['status', '--json'], { daemon: true, cwd: dowser.sandbox.path('web') });
  expect(roots.map(({ name }) => name)).toEqual(['api', 'web']);
  expect(roots.map(({ pid }) => pid === JSON.parse(alone.stdout).daemon.pid)).toEqual([false, true]);
  expect(await dowser.cli(['search', '-c', 'common'], options)).toEqual({
    code: 0,
    stdout: 'api/src/rows.txt:700\nweb/src/rows.txt:450\n',
    stderr: '',
  });
  expect((await dowser.cli(['stop'], options)).stdout.match(/^Stopped/gm)).toHaveLength(2);
});

test('no link leads to another root, a root stays put, and one that fails is named', async () => {
  const dowser = useDowser(FILES);
  const box = dowser.sandbox;
  symlinkSync('../web/src', box.path('api/across'));
  const server = await dowser.serve({ flags: [...rootFlags(dowser), ...WITH_FIXTURE, '--allow-write'] });
  expect(await server.text('resolve', { path: 'web/src' })).toBe(box.path('web/src'));
  for (const [tool, args] of [
    ['resolve', { path: 'api/across' }],
    ['search_text', { keyword: 'draw', subdir: 'api/across' }],
    ['read_file', { file_path: 'api/../web/src/page.ts' }],
    ['csv_query', { file_paths: ['t=api/../web/*.csv'], sql: 'SELECT 1' }],
    ['file_operation', { action: 'write', path: 'api/across/new.txt', content: 'x' }],
  ] as const)
    expect(await server.error(tool, args)).toContain('outside the root api');
  expect(await server.error('file_operation', { action: 'delete', path: 'web', recursive: true })).toContain(
    'never',
  );
  expect(await server.error('file_operation', { action: 'write', path: 'new.txt', content: 'x' })).toContain(
    'name of a root',
  );

  renameSync(box.path('web'), box.path('away'));
  const failed = {
    partial: true,
    total_exact: false,
    notes: [expect.stringMatching(/the root web did not answer.*gone/)],
  };
  const reply = await server.data('search_text', { keyword: 'common row 699' });
  expect(reply).toMatchObject({ ...failed, total: 1 });
  expect(await server.data('list_files')).toMatchObject(failed);
  expect(await server.text('project_tree')).toContain('In web: The workspace folder is gone');
  expect(await server.error('search_text', { keyword: 'common', subdir: 'web' })).toContain('gone');
  renameSync(box.path('away'), box.path('web'));
  expect(await server.data('search_text', { keyword: 'backoff' })).toMatchObject({
    total: 1,
    total_exact: true,
  });
});

test.runIf(process.platform === 'linux')(
  "one root's flood of events does not hide another's change",
  async () => {
    const dowser = useDowser({ 'a/x.txt': '', 'b/y.txt': 'before\n' });
    const box = dowser.sandbox;
    const server = await dowser.serve({ flags: rootFlags(dowser, ['a', 'b']) });
    await server.data('reindex');
    // A stopped process reads no events, so the system's queue overflows, and drops those that come after.
    process.kill(server.pid, 'SIGSTOP');
    for (let at = 0; at < 17_000; at++) writeFileSync(box.path(`a/${at % 2}.txt`), 'x');
    box.write({ 'b/new.txt': 'unheard\n' });
    process.kill(server.pid, 'SIGCONT');
    expect(places((await server.data('search_text', { keyword: 'unheard' })).result)).toEqual([
      'b/new.txt:1',
    ]);
  },
);

test("from a subfolder, commands borrow the repository's daemon and print the same", async () => {
  const dowser = useDowser({
    '.gitignore': '/src/made/\n*.tmp\n',
    'top.ts': 'needle outside\n',
    'src/a.ts': 'needle\n',
    'src/b.tmp': 'needle\n',
    'src/src/c.ts': 'needle\n',
    'src/made/d.tmp': 'needle\n',
  });
  const box = dowser.sandbox;
  mkdirSync(box.path('.git'));
  const statusIn = async (cwd: string) =>
    JSON.parse((await dowser.cli(['status', '--json'], { daemon: true, cwd })).stdout);
  const { pid } = (await statusIn(box.root)).daemon;
  const cwd = box.path('src');
  expect(await statusIn(cwd)).toMatchObject({
    workspace: cwd,
    file_count: 2,
    ignored_dirs: ['made'],
    daemon: { pid },
  });

  for (const args of [
    ['needle'],
    ['needle', '-g', 'src/*.ts'],
    ['outside', 'src'],
    ['needle', '..'],
    ['needle', 'srcs'],
  ]) {
    const [borrowed, alone] = await Promise.all(
      [true, false].map((daemon) => dowser.cli(['search', ...args], { daemon, cwd })),
    );
    expect(borrowed).toEqual(alone);
    if (args.length === 1) expect(borrowed.stdout).toBe('a.ts:1:needle\nsrc/c.ts:1:needle\n');
  }
  const ignored = { daemon: true, cwd: box.path('src/made') };
  onTestFinished(async () => void (await dowser.cli(['stop'], ignored)));
  expect((await dowser.cli(['search', 'needle'], ignored)).stdout).toBe('d.tmp:1:needle\n');
  expect((await dowser.cli(['stop'], { daemon: true, cwd })).stdout).toContain(`process ${pid}`);
});
