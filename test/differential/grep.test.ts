// `dowser grep` against real ripgrep, in bytes and exit code. It runs in this process, on a real daemon.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { grep } from '../../dist/src/cli/grep/run.js';
import { runs } from '../support/engine.js';
import { Dowser } from '../support/server.js';
import { awkwardRepository, caseOf, CHOICES, isKnownDifference, NEGATIONS, type Case } from './grep-cases.js';
import { hasRipgrep } from './ripgrep.js';

let dowser: Dowser;

/** Times differ from run to run, and without --sort so does ripgrep's order of files. */
function comparable(output: Buffer, argv: string[]) {
  const text = output
    .toString('latin1')
    .replace(/("(?:secs|nanos|human)":)[^,}]+|[\d.]+(?= seconds )/g, '$1');
  return argv.some((word) => word.startsWith('--sort'))
    ? text
    : text
        .split(/(?<=[\n\0])/)
        .sort()
        .join('');
}

async function bothWays({ argv, cwd: folder, input, config }: Case) {
  const { sandbox } = dowser;
  const cwd = sandbox.path(folder);
  const env = {
    ...dowser.launch([], { daemon: true }).env,
    RIPGREP_CONFIG_PATH: config ? sandbox.path('../config') : '',
  };
  const [theirs, ours] = [0, 1].map(() => openSync(input ? sandbox.path(input) : devNull, 'r'));
  // With a single core, ripgrep would print as it does under --sort.
  const real = spawnSync('rg', ['-j2', ...argv], {
    cwd,
    env,
    stdio: [theirs, 'pipe', 'pipe'],
    maxBuffer: 2 ** 28,
  });
  const pieces: Buffer[] = [];
  const warnings: string[] = [];
  const host = { cwd, env, stdin: ours, piped: input !== undefined, terminal: false };
  const code = await grep(argv, {
    ...host,
    write: (bytes) => pieces.push(Buffer.from(bytes)),
    warn: (line) => warnings.push(line),
  });
  [theirs, ours].forEach(closeSync);
  return [
    { code, complains: warnings.length > 0, output: comparable(Buffer.concat(pieces), argv) },
    { code: real.status, complains: real.stderr.length > 0, output: comparable(real.stdout, argv) },
  ];
}

/** The first line in which two outputs part, as the whole of them can be megabytes. */
function difference(ours: any, real: any) {
  const [a, b] = [ours, real].map(({ output }) => output.split(/(?<=\n)/));
  const at = (a.length > b.length ? a : b).findIndex((_: string, line: number) => a[line] !== b[line]);
  if (at < 0 && ours.code === real.code && ours.complains === real.complains) return undefined;
  const show = (name: string, { code, complains }: any, line?: string) =>
    `\n  ${name}: exit ${code}${complains ? ' with a message' : ''}, line ${at + 1}: ${JSON.stringify(line?.slice(0, 400))}`;
  return show('dowser', ours, a[at]) + show('rg    ', real, b[at]);
}

describe.skipIf(!hasRipgrep)('dowser grep agrees with ripgrep', () => {
  beforeAll(async () => {
    dowser = new Dowser(awkwardRepository());
    vi.stubEnv('HOME', dowser.sandbox.home);
    await dowser.cli(['reindex'], { daemon: true });
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    await dowser.close();
  });

  test('on seeded combinations of flags', { timeout: 0 }, async () => {
    // Each case costs a process, so this takes a quarter: 150, and 5,000 in the long run.
    const { seed, numRuns: asked } = runs(600);
    const numRuns = asked / 4;
    const faults: string[] = [];
    const codes = new Set();
    let known = 0;
    for (let run = 0; run < numRuns && faults.length < 25; run++) {
      const given = caseOf(seed + run, dowser.sandbox.root);
      const [ours, real] = await bothWays(given);
      const fault = difference(ours, real);
      if (fault && isKnownDifference(given.argv, ours, real)) known++;
      else if (fault)
        faults.push(
          `seed ${seed + run}, in ${given.cwd}, from ${given.input}: ${given.argv.join(' ')}${fault}`,
        );
      codes.add(real.code);
    }
    if (faults.length > 0) expect.fail(faults.join('\n'));
    expect(known).toBeLessThanOrEqual(1 + numRuns / 400);
    expect(codes).toEqual(new Set([0, 1, 2]));
  });

  test("every flag in ripgrep's help is known, with the same need for a value", async () => {
    const rows = spawnSync('rg', ['-h'], { encoding: 'utf8' }).stdout.matchAll(
      /^ {2}(?:(-.), )?(--[\w-]+)(=)?/gm,
    );
    const flags = [...rows].flatMap(([, short, long, value]) =>
      [short, long].flatMap((name) => (name ? { name, value } : [])),
    );
    expect(flags.length).toBeGreaterThan(130);
    const host = { cwd: '.', env: {}, stdin: -1, piped: false, terminal: false, write: () => undefined };
    for (const { name, value } of [...flags, ...NEGATIONS.map((name) => ({ name, value: undefined }))]) {
      const warnings: string[] = [];
      await grep(['--version', name], { ...host, warn: (line) => warnings.push(line) });
      expect(warnings, name).toEqual(value ? [`missing value for flag ${name}`] : []);
    }
  });

  test('the seeded cases draw from every flag that changes a search', () => {
    const drawn = CHOICES.flat().join(' ');
    const rows = spawnSync('rg', ['-h'], { encoding: 'utf8' }).stdout.matchAll(
      /^ {2}(?:(-.), )?(--[\w-]+)/gm,
    );
    const isDrawn = (name?: string) =>
      name && (drawn.includes(` ${name}`) || caseOf.toString().includes(name));
    const others = [...rows]
      .filter(([, short, long]) => !isDrawn(short) && !isDrawn(long))
      .map(([, , long]) => long);
    // The sorts are drawn from a list of their own, and the others print text that is Dowser's own or search nothing.
    expect(others.sort().join(' ')).toBe(
      '--debug --generate --help --pcre2-version --sort --sort-files --sortr --trace --type-list --version',
    );
  });

  test.each([
    '--type-list',
    '--type-list --type-add c:*.x --type-add new:include:c,py',
    '--sort modified -l foo a.b 中文 a-b ../outside',
    '--sort modified --files a.txt bom.txt crlf.txt',
    '--sort path -v -f empty.md a.txt',
    '--sort path -f empty.md a.txt',
    '--sort path -- -foo',
    '--files -E nonsense',
    '--sortr modified -l foo a.b 中文 a-b ../outside',
    '--sort path --no-sort-files --files-with-matches --regexp foo --file ../patterns a.txt',
    // The flags that VS Code passes.
    '--sort path --hidden --no-require-git --no-ignore-parent --follow --crlf --engine auto --no-ignore-global --json -g !.git foo .',
    '--sort path --files --no-require-git',
    '--sort path --files --no-ignore-exclude --no-ignore-global --ignore-file-case-insensitive',
    '--sort path -z needle',
    '--ignore-file missing foo a.txt',
    '-Pn -m1 -A2 bar a.txt',
    '-Pnv -m1 -A2 bar a.txt',
    '-n -m1 --passthru foo a.txt',
    '-PU --json (?<=foo\\n)bar a.txt',
    '--no-unicode \\p{Han} bom.txt',
    '-P --no-unicode -o \\p{L}+ bom.txt',
    '-P --no-unicode -c \\P{Han} bom.txt',
    '--engine auto -e foo\\nbar -e baz a.txt',
  ])('on %s', async (line) => {
    const [ours, real] = await bothWays({ argv: line.split(' '), cwd: '.', config: false });
    expect(difference(ours, real)).toBeUndefined();
  });
});
