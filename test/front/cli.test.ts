// The commands, as a terminal and a script see them.
import { execFileSync, spawnSync } from 'node:child_process';
import { afterAll, describe, expect, test } from 'vitest';
import { splitCommand } from '../../src/client/command-line.js';
import { Dowser, MAIN } from '../support/server.js';

const MANY = 30_000;
const dowser = new Dowser({
  'a.c': 'one\n  Needle here\nthree\nneedles\nfive\nsix\nseven\neight\nneedle\n',
  'lib/b.py': 'needle --force 内存\n',
  'many.txt': 'hay\n'.repeat(MANY),
  'odd.txt': 'title \x1b]0;owned\x07 \u202e\n',
  '.env': 'OPENAI_API_KEY=needle\n',
});
afterAll(() => dowser.close());

const run = (...args: string[]) => dowser.cli(args, { daemon: true });

/** Runs a command on a pseudo-terminal, which util-linux's `script` provides. */
function onTerminal(...args: string[]) {
  const { command, args: all, env, cwd } = dowser.launch(args, { daemon: true, env: { TERM: 'xterm' } });
  const line = [command, ...all].map((word) => `'${word}'`).join(' ');
  return execFileSync('script', ['-qec', line, '/dev/null'], { env, cwd, encoding: 'utf8' });
}
const hasTerminal = process.platform === 'linux' && spawnSync('script', ['--version']).status === 0;

describe('search', () => {
  test.each([
    [['needle'], 'a.c:2:  Needle here\na.c:4:needles\na.c:9:needle\nlib/b.py:1:needle --force 内存\n'],
    [['needle', 'lib'], 'lib/b.py:1:needle --force 内存\n'],
    [['-sw', 'needle', '-g', '*.c', '-g', '*.h'], 'a.c:9:needle\n'],
    [['--regex', '^needle.$'], 'a.c:4:needles\n'],
    [['--regex', '-U', 'five\\nsix'], 'a.c:5:five\na.c:6:six\n'],
    [['--ranked', 'here needle', '-m', '1'], 'a.c:2:  Needle here\n'],
    [['--', '--force'], 'lib/b.py:1:needle --force 内存\n'],
    [
      ['-nF', '-A1', 'needle', 'a.c'],
      'a.c:2:  Needle here\na.c-3-three\na.c:4:needles\na.c-5-five\n--\na.c:9:needle\n',
    ],
    [['-C1', '-B2', 'needles'], 'a.c-2-  Needle here\na.c-3-three\na.c:4:needles\na.c-5-five\n'],
    [['-B1', 'three'], 'a.c-2-  Needle here\na.c:3:three\n'],
    [['-l', 'needle'], 'a.c\nlib/b.py\n'],
    [['-c', 'needle'], 'a.c:3\nlib/b.py:1\n'],
    [['-l', 'needle', '--allow-secrets'], '.env\na.c\nlib/b.py\n'],
    [
      ['-C', '1', 'needle'],
      'a.c-1-one\na.c:2:  Needle here\na.c-3-three\na.c:4:needles\na.c-5-five\n--\n' +
        'a.c-8-eight\na.c:9:needle\n--\nlib/b.py:1:needle --force 内存\n',
    ],
    [
      ['-C', '2', 'needle', 'a.c'],
      'a.c-1-one\na.c:2:  Needle here\na.c-3-three\na.c:4:needles\na.c-5-five\na.c-6-six\n' +
        'a.c-7-seven\na.c-8-eight\na.c:9:needle\n',
    ],
  ])('%j', async (args, stdout) => {
    expect(await run('search', ...args)).toMatchObject({ code: 0, stdout });
  });

  test.each([
    [['absent'], 1, ''],
    [['one.*two'], 1, 'Try --regex'],
    [['-sw', 'EEDLE'], 1, 'Leave -s out. Leave -w out'],
    [['five', 'lib', '-g', '*.py'], 1, 'Widen SUBDIR or -g'],
    [['--regex', 'a\\nb'], 2, 'Pass -U'],
    [['--regex', '('], 2, 'regex is not valid.*no --regex'],
    [[' '], 2, 'keyword'],
    [['x', '../elsewhere'], 2, 'outside'],
    [['x', '-C', 'two'], 2, '--context'],
    [['--force'], 2, 'dowser search -- --force'],
  ])('%j exits %i', async (args, code, message) => {
    expect(await run('search', ...args)).toEqual({
      code,
      stdout: '',
      stderr: expect.stringMatching(RegExp(message, 'i')),
    });
  });

  test('follows pages to the last match, as lines and as JSON', async () => {
    const expected = Array.from({ length: MANY }, (_, index) => `many.txt:${index + 1}:hay\n`).join('');
    const lines = await run('search', 'hay');
    expect([lines.stdout === expected, lines.stderr]).toEqual([true, '']);
    const { result, total, total_exact } = JSON.parse((await run('search', 'hay', '--json')).stdout);
    expect([result.length, result.at(-1).line, total, total_exact]).toEqual([MANY, MANY, MANY, true]);
  });

  test('--json is whole with no match, and says when it stopped early', async () => {
    expect(JSON.parse((await run('search', 'absent', '--json')).stdout)).toMatchObject({
      result: [],
      total: 0,
    });
    expect(JSON.parse((await run('search', 'hay', '--json', '-m', '2')).stdout).total_exact).toBe(false);
  });

  test('a closed pipe is no error', async () => {
    const { child, done } = dowser.spawn(['search', 'hay'], { daemon: true });
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await done).toMatchObject({ code: 0, stderr: '' });
  });

  test.runIf(hasTerminal)('a terminal gets colour, and none of the control characters in a file', () => {
    expect(onTerminal('search', 'title')).toContain('\x1b[1;31mtitle\x1b[0m \\x1b]0;owned\\x07 \\u202e');
  });
});

test('reindex sums up, and status describes the result', async () => {
  expect(await run('reindex', '--full')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Indexed 4 files/),
  });
  expect((await run('status')).stdout).toMatch(
    /Files +4 files[^]*Index +ready[^]*Daemon +process \d+, 1 client/,
  );
  expect(JSON.parse((await run('status', '--json')).stdout).index.bytes).toBeGreaterThan(0);
});

test.runIf(hasTerminal)('reindex draws a progress bar on a terminal', () => {
  expect(onTerminal('reindex', '--full')).toMatch(/\[[#-]{30}\] +\d+%[^]*Indexed 4 files/);
});

describe('tools and call', () => {
  test('tools lists the chosen toolsets', async () => {
    const { stdout } = await run('tools', '--toolsets', 'search');
    expect(stdout.match(/^\w+(?=\()/gm)?.sort()).toEqual([
      'list_files',
      'reindex',
      'search_text',
      'workspace_info',
    ]);
    expect(stdout).toContain('search_text(keyword, mode?');
  });

  test('call prints text or JSON, and takes its arguments from stdin too', async () => {
    const input = '{"keyword": "内存"}';
    expect((await run('call', 'search_text', input)).stdout).toContain('needle --force 内存');
    const { stdout } = await dowser.cli(['call', 'search_text', '-', '--json'], { daemon: true, input });
    expect(JSON.parse(stdout).result[0].path).toBe('lib/b.py');
  });

  test.each([
    [['search_text'], 'keyword is required'],
    [['search_text', '{keyword: x}'], 'one JSON object'],
    [['search_text', '--command', 'no-such-program-here'], 'Cannot connect'],
  ])('call %j exits 2', async (args, message) => {
    expect(await run('call', ...args)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test('--command starts another server', async () => {
    const { stdout } = await run(
      'tools',
      '--json',
      '--command',
      `"${process.execPath}" '${MAIN}' --toolsets host`,
    );
    expect(JSON.parse(stdout).map((tool: any) => tool.name)).toEqual(['get_host_info']);
  });

  test('a command is split without a shell', () => {
    expect(splitCommand('"C:\\Program Files\\node.exe" --a="b c" $HOME ""')).toEqual([
      'C:\\Program Files\\node.exe',
      '--a=b c',
      '$HOME',
      '',
    ]);
    expect(() => splitCommand('node "a')).toThrow('unclosed quote');
  });
});

describe('warnings', () => {
  const found = 'lib/b.py:1:needle --force 内存\n';
  test.runIf(process.platform === 'linux')('piped input is not read, and stays for the script', async () => {
    const piped = { stdout: found, stderr: expect.stringMatching(/input is not read.*dowser grep/) };
    const search = (options: object) => dowser.cli(['search', 'force'], { daemon: true, ...options });
    expect(await search({ input: 'force\n' })).toMatchObject(piped);
    expect(await search({ through: ['sh', '-c', 'echo force | "$@"', 'sh'] })).toMatchObject(piped);
    expect((await search({})).stderr).not.toContain('input');
    const script = await search({ through: ['sh', '-c', '"$@"; cat', 'sh'], input: 'next\n' });
    expect(script.stdout).toBe(`${found}next\n`);
  });

  test('a second --workspace names --root', async () => {
    const twice = await run('search', 'force', '--workspace', 'lib', '--workspace', '.');
    expect(twice).toMatchObject({ stdout: found, stderr: expect.stringMatching(/lib is left out.*--root/) });
  });
});
