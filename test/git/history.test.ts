// The `history` tool and the `dowser history` command, in real repositories.
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Dowser, type Server } from '../support/server.js';
import { filler, Repo, subjects } from './support.js';

const dowser = new Dowser();
const { sandbox } = dowser;
const repo = (name: string, files?: ConstructorParameters<typeof Repo>[1]) =>
  new Repo(sandbox.path(name), files);
const source = (limit: number, greeting: string, head = '') =>
  `${head}def limit():\n    return ${limit}\n\n\ndef greet():\n    return "${greeting}"\n\n\nTEXT = """\n${filler('text')}"""\n`;
const FILE = 'app/src/新 name.py';

let server: Server;
let app: Repo;
const history = (args: object) => server.data('history', args);

beforeAll(async () => {
  app = repo('app', { 'old name.py': source(1, 'hi'), 'gone/a.txt': 'RETRIES\n' });
  app.commit('Raise the limit\n\nOne was too few.\n\nSigned-off-by: Ada <ada@example.com>', {
    'old name.py': source(2, 'hi'),
  });
  app.git('checkout', '-b', 'side');
  app.commit('Greet in Chinese', { 'old name.py': source(2, '你好') });
  app.git('checkout', 'main');
  app.commit('Delete', { gone: null, 'legacy.txt': Buffer.from([0xc4, 0xe3, 0xba, 0xc3, 10]) });
  app.git('merge', 'side', '-m', 'Merge');
  app.commit('Move', { 'old name.py': null, 'src/新 name.py': source(2, '你好') });
  app.commit('Raise it again', { 'src/新 name.py': source(3, '你好') });
  // The lines on disk are three lower than those in HEAD, and end in CRLF.
  app.write({ 'src/新 name.py': source(3, '你好', 'def fresh():\n    pass\n\n').replaceAll('\n', '\r\n') });
  repo('other', { 'b.txt': 'RETRIES\n' });
  mkdirSync(sandbox.path('plain'));
  const roots = ['app', 'other', 'plain'].flatMap((name) => ['--root', `${name}=${sandbox.path(name)}`]);
  server = await dowser.serve({ flags: roots });
});
afterAll(() => dowser.close());

describe('history', () => {
  test.each([
    [{ path: FILE }, ['Raise it again', 'Move', 'Greet in Chinese', 'Raise the limit', 'Start']],
    [{ path: FILE, symbol: 'limit' }, ['Raise it again', 'Raise the limit', 'Start']],
    [{ symbol: 'greet' }, ['Greet in Chinese', 'Start']],
    [{ path: FILE, start_line: 9 }, ['Greet in Chinese', 'Start']],
    [{ path: `${FILE}:1-5` }, ['Raise it again', 'Raise the limit', 'Start']],
    [{ path: FILE, symbol: 'limit', keyword: 'return 3' }, ['Raise it again']],
    [{ path: FILE, keyword: '你好' }, ['Greet in Chinese']],
    [{ path: 'app', keyword: 'RETRIES' }, ['Delete', 'Start']],
    [{ path: 'app/gone/a.txt' }, ['Delete', 'Start']],
    [{ path: 'app/gone' }, ['Delete', 'Start']],
    [{ path: 'app', keyword: '--all' }, []],
  ])('of %j', async (args, expected) => {
    expect(subjects(await history(args))).toEqual(expected);
  });

  test('a row has the reason, and the part of the diff that concerns the symbol', async () => {
    expect((await history({ path: FILE, symbol: 'limit' })).result[1]).toEqual({
      commit: app.git('rev-parse', ':/Raise the limit'),
      date: expect.stringMatching(/^2023-.*\+08:00$/),
      author: 'Ada',
      subject: 'Raise the limit',
      body: 'One was too few.',
      diff: 'modified: app/old name.py\n@@ -1,2 +1,2 @@\n def limit():\n-    return 1\n+    return 2',
    });
  });

  test.each([{ symbol: 'fresh' }, { start_line: 1, end_line: 2 }])(
    '%j is not committed yet',
    async (args) => {
      expect((await history({ path: FILE, ...args })).notes.join()).toMatch(/not committed yet/);
    },
  );

  test('a rename that is not committed is followed', async () => {
    app.git('mv', 'legacy.txt', 'moved.txt');
    expect(subjects(await history({ path: 'app/moved.txt' }))).toEqual(['Delete']);
  });

  test('a legacy file is read with encoding', async () => {
    expect((await history({ path: 'app/moved.txt', encoding: 'gbk' })).result[0].diff).toContain('+你好');
  });

  test('over several roots, pages give each commit once, the newest first', async () => {
    const rows = [];
    let cursor: string | undefined;
    do {
      const page = await history({ keyword: 'RETRIES', max_results: 1, cursor });
      rows.push(...page.result.map(({ root, subject }: any) => `${root} ${subject}`));
      cursor = page.next_cursor;
    } while (cursor);
    expect(rows).toEqual(['other Start', 'app Delete', 'app Start']);
  });

  test('a root that is no repository is named', async () => {
    expect(await history({ keyword: 'RETRIES' })).toMatchObject({
      total_exact: false,
      notes: [expect.stringMatching(/^In plain: .*not in a git repository/)],
    });
  });

  test('large commits are shortened to fit a page', async () => {
    for (const name of ['a', 'b', 'c'])
      repo('other').commit(`${name}\n\n${'理由'.repeat(9000)}`, { 'b.txt': filler(name, 3000) });
    expect(Buffer.byteLength(JSON.stringify(await history({ path: 'other/b.txt' })))).toBeLessThan(8000);
  });

  test.each([
    [{ path: 'app/nope.py' }, /neither on the disk nor in any commit/],
    [{ path: FILE, symbol: 'nope' }, /No symbol nope/],
    [{ path: FILE, start_line: 99 }, /past its end/],
    [{ path: FILE, start_line: 5, end_line: 4 }, /before start_line/],
    [{ path: 'app', start_line: 1 }, /need a file/],
    [{ path: 'app', keyword: 'a\nb' }, /one line/],
    [{ path: FILE, cursor: 'nonsense' }, /cursor/],
  ])('refuses %j', async (args, message) => {
    expect(await server.error('history', args)).toMatch(message);
  });
});

describe('repositories that lack something', () => {
  const clone = (name: string, flag: string) => {
    app.git('config', 'uploadpack.allowFilter', 'true');
    app.git('clone', flag, pathToFileURL(app.folder).href, sandbox.path(`plain/${name}`));
    return repo(`plain/${name}`);
  };

  test('a shallow clone says that older commits are missing', async () => {
    clone('shallow', '--depth=2');
    expect(await history({ path: 'plain/shallow/src/新 name.py' })).toMatchObject({
      total_exact: false,
      notes: [expect.stringContaining('git fetch --unshallow')],
    });
  });

  describe('a partial clone', () => {
    const path = 'plain/partial/src/新 name.py';
    const marker = join(sandbox.base, 'fetched').replaceAll('\\', '/');
    beforeAll(() => {
      clone('partial', '--filter=blob:none').git(
        'config',
        'remote.origin.uploadpack',
        `touch '${marker}'; git-upload-pack`,
      );
    });

    test('lists the commits of a file without diffs', async () => {
      expect(await history({ path })).toMatchObject({
        total: 5,
        notes: [expect.stringContaining('no diffs')],
      });
    });

    test.each([{ keyword: 'return' }, { symbol: 'limit' }])('says what %j needs', async (args) => {
      expect((await history({ path, ...args })).notes.join()).toMatch(/partial clone lacks/);
    });

    test.each([{ revision: 'HEAD~' }, { changed: 'HEAD~' }])('read_file says what %j needs', async (args) => {
      expect(await server.error('read_file', { file_path: path, ...args })).toMatch(/has not fetched/);
    });

    test.each([
      ['outline', { path }],
      ['search_text', { subdir: path, keyword: 'return', changed_lines: true }],
    ])('%s is not exact', async (tool, args) => {
      expect(await server.data(tool, { ...args, changed: 'HEAD~' })).toMatchObject({
        total: 0,
        total_exact: false,
      });
    });

    test('fetched nothing', () => {
      expect(existsSync(marker)).toBe(false);
    });
  });

  test('before the first commit', async () => {
    repo('plain').git('init', 'empty');
    expect(await server.error('history', { path: 'plain/empty' })).toMatch(/no commits yet/);
  });
});

test("a repository's settings run no program, and do not change the answers", async () => {
  const odd = repo('plain/odd', { '.gitattributes': '* filter=f diff=d\n', 'a.py': source(1, 'hi') });
  odd.commit('Raise', { 'a.py': source(2, 'hi') });
  const signed = odd
    .git('cat-file', 'commit', 'HEAD')
    .replace('\n\n', '\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n');
  odd.write({
    '.git/signed': `${signed}\n`,
    'a.py': source(3, 'hi'),
    '.git/names': 'Eve <ada@example.com>\n',
  });
  odd.git('update-ref', 'HEAD', odd.git('hash-object', '-w', '-t', 'commit', '.git/signed'));
  const ask = () =>
    Promise.all([
      ...[{}, { symbol: 'limit' }, { keyword: 'return 2' }].map((args) =>
        server.text('history', { path: 'plain/odd/a.py', ...args }),
      ),
      server.text('history', { path: 'plain/odd' }),
      server.text('outline', { path: 'plain/odd', changed: 'HEAD~' }),
      server.text('search_text', {
        subdir: 'plain/odd',
        keyword: 'return',
        changed: 'HEAD~',
        changed_lines: true,
      }),
      ...[{ revision: 'HEAD' }, { changed: 'HEAD~' }].map(async (args) =>
        (await server.text('read_file', { file_path: 'plain/odd/a.py', ...args })).replace(
          /\n\[.*filter.*/,
          '',
        ),
      ),
    ]);
  // A search that runs while the index is being built says so.
  await server.ready();
  const usual = await ask();

  const marker = join(sandbox.base, 'ran').replaceAll('\\', '/');
  const program = join(odd.folder, '.git/mark').replaceAll('\\', '/');
  odd.write({ '.git/mark': `#!/bin/sh\ntouch '${marker}'\n` });
  chmodSync(program, 0o755);
  odd.write({
    '.git/config': `[core]\nfsmonitor = ${program}\npager = ${program}\nquotePath = false
[gpg]\nprogram = ${program}\n[filter "f"]\nclean = ${program}\nsmudge = ${program}
[diff "d"]\ntextconv = ${program}\ncommand = ${program}\n[mailmap]\nfile = .git/names
[diff]\nexternal = ${program}\nnoprefix\nmnemonicPrefix\nsuppressBlankEmpty\nrelative\ncontext = 0\ninterHunkContext = 99\nrenames = copies
[log]\nshowSignature\nshowRoot = false\nfollow\ndate = relative\ndecorate = full
[color]\nui = always\n[format]\npretty = oneline\n[i18n]\nlogOutputEncoding = UTF-16\n`,
  });
  expect(await ask()).toEqual(usual);
  expect(existsSync(marker)).toBe(false);
  odd.git('log', '-1');
  expect(existsSync(marker)).toBe(true);
});

describe('dowser history', () => {
  const run = (args: string[], env?: Record<string, string>) =>
    dowser.cli(['history', ...args], { cwd: app.folder, env });
  /** A PATH whose `git` runs this shell code first. */
  function pathWith(name: string, code: string) {
    sandbox.write({ [`../${name}/git`]: `#!/bin/sh\n${code}\nPATH='${process.env.PATH}' exec git "$@"\n` });
    chmodSync(join(sandbox.base, name, 'git'), 0o755);
    return join(sandbox.base, name) + delimiter + process.env.PATH;
  }

  test('prints the commits of some lines', async () => {
    expect((await run(['src/新 name.py:4-5', '-m', '1'])).stdout).toMatch(
      /^commit \w{12} 2023-\S+ Ada: Raise it again\n@@ -1,2 \+1,2 @@\n def limit\(\):\n- {4}return 2\n\+ {4}return 3\n$/,
    );
  });

  test.skipIf(process.platform === 'win32')('names a git that is too old', async () => {
    const PATH = pathWith(
      'old',
      'case "$*" in *version) echo git version 2.17.1; exit;; *end-of-options*) exit 129;; esac',
    );
    expect((await run(['src'], { PATH })).stderr).toMatch(/needs git 2.31 or later.* is 2.17.1/);
  });

  test.skipIf(process.platform === 'win32')('the tool says when time ran out', async () => {
    const env = {
      PATH: pathWith('slow', 'case "$*" in *max-count*) exec sleep 30;; esac'),
      DOWSER_SEARCH_TIMEOUT: '0.2',
    };
    const { stdout } = await dowser.cli(['call', 'history', '--json'], { cwd: app.folder, env });
    expect(JSON.parse(stdout)).toMatchObject({
      partial: true,
      notes: [expect.stringContaining('Time ran out')],
    });
  });
});
