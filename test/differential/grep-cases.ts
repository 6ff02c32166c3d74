// A small repository of awkward files, and seeded command lines for it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Sandbox } from '../support/workspace.js';

const raw = (text: string) => Buffer.from(text, 'latin1');
const filler = (lines: number) =>
  Array.from({ length: lines }, (_, at) => `${String(at).padEnd(300, '=')}\n`).join('');
const PROSE =
  'foo\nbar baz\n  Foo bar foo\n\nfoobar(qux);\n\tbaz = foo_1 + 22;\none\ntwo\nthree\nfour\nend foo';

export const FILES = {
  'a.txt': PROSE,
  'a/b.c': 'int foo(void)\n{\n\treturn bar;\n}\n',
  'a.b/c.py': 'def foo():\n    pass\n\n\nBAR = "foo foo foo foo foo foo foo foo bar"\n',
  'a-b/deep/er/d.js': 'foo\nfoo\nfoo\nbar\nfoo\n',
  'crlf.txt': 'foo\r\n  bar foo\r\n\r\nbaz\r\nfoo\rbar\r\nend\r\n',
  'empty.md': '',
  '中文/说明.md': '内存 foo 管理\nÉcole école bar\n😀 foo 👨‍👩‍👧 é́ baz 😀 long enough\n内存管理\n',
  'bom.txt': '\ufefffoo\nbar 内存\n',
  'utf16.txt': Buffer.from('\ufefffoo\n内存 bar\n', 'utf16le'),
  'gbk.txt': raw('\xc4\xda\xb4\xe6 foo\ncaf\xe9 bar \xff baz foo\n'),
  'binary.bin': raw('foo\0\0\0\nbar\nfoo\n'),
  'short.bin': raw('a\nfoo\nbar\0\nfoo\n'),
  '.big/late-nul.log': `foo\n${filler(230)}needle\0\nfoo needle\n`,
  '.big/long.log': `${filler(60)}needle one\n${filler(170)}bar\nneedle two\nfoo\n`,
  '.hidden': 'foo hidden\n',
  '.config/x.sh': 'foo bar\n',
  '.shown/y.txt': 'foo shown\n',
  '.bashrc': 'export foo=bar\n',
  '.env': 'foo=needle\n',
  'keys/server.key': 'foo needle\n',
  '.gitignore': '*.o\n/build/\n!.shown\n',
  'main.o': 'foo object\n',
  'build/out.txt': 'foo built\n',
  'build/out.o': 'foo built object\n',
  'node_modules/p/index.js': 'foo needle\n',
  'node_modules/p/x.o': 'foo\n',
  'a/.ignore': 'skipped*\n!kept.o\n',
  'a/skipped.txt': 'foo\n',
  'a/kept.o': 'bar\n',
  'tree/.git': 'gitdir: ../.git/worktrees/tree\n',
  'tree/t.o': 'foo in a work tree\n',
  'packed.txt.gz': gzipSync('foo packed\nbar\nneedle\n'),
  'LOUD.O': 'foo loud\n',
  '.git/info/exclude': 'excluded.txt\n',
  'excluded.txt': 'foo excluded\n',
  'a/everywhere.glob': 'foo ignored in every repository\n',
  '.rgignore': 'unwanted.txt\n',
  'a/unwanted.txt': 'foo unwanted\n',
  'module/.git/HEAD': '',
  'module/m.o': 'foo in a nested repository\n',
  '../rules': '*.c\n!main.o\n/a.txt\n',
  '../outside/.gitignore': 'o.txt\n',
  '../outside/o.txt': PROSE,
  '../outside/.ignore': '*.tmp\n',
  '../outside/sub/p.tmp': 'foo\n',
  '../outside/sub/p.c': 'bar foo\n',
  '../patterns': 'foo\r\nneedle\n',
  '../config': '# mine\n--smart-case\n\n --glob=!*.log\n',
};

export function awkwardRepository() {
  const sandbox = new Sandbox(FILES);
  execFileSync('git', ['init', '-q', '--template='], { cwd: sandbox.root });
  mkdirSync(sandbox.path('nothing'));
  mkdirSync(`${sandbox.home}/.config/git`, { recursive: true });
  writeFileSync(`${sandbox.home}/.config/git/ignore`, '*.glob\n');
  if (process.platform === 'linux') {
    symlinkSync('a', sandbox.path('link'));
    symlinkSync('../../outside/sub/p.c', sandbox.path('a-b/linked.c'));
    symlinkSync('..', sandbox.path('.big/loop'));
    symlinkSync('nowhere', sandbox.path('.big/broken'));
    writeFileSync(Buffer.concat([Buffer.from(sandbox.root), raw('/a/\xc4\xda.txt')]), 'foo\n');
  }
  Object.keys(FILES).forEach((name, at) => utimesSync(sandbox.path(name), 1e9, 1e9 + ((at * 7) % 53)));
  return sandbox;
}

const PATTERNS =
  String.raw`foo foo foo bar Foo needle needle ba[rz] ^foo foo$ ^$ \bfoo\b o+ \w+\( (?P<x>f)(o+) fo*|bar 内存 école . \s+bar x* foo\nbar foo\s+\w+ (?s)foo.+?bar [^a-z\s] \p{Han}+ (?-u:\xe9) foo.bar nowhere ( a{ (?=a) (?<=foo\s)\w+ (o)\1 foo(?!\s|$) [[:alpha:]]+\b`.split(
    ' ',
  );

/** Each row has flags that exclude or override one another, and the chance that a command line gets one of them. */
export const CHOICES: [chance: number, ...spellings: string[]][] = [
  [0.25, '-i', '-s', '-S', '--ignore-case', '--smart-case', '-is', '-si'],
  [0.08, '-F', '--fixed-strings'],
  [0.15, '-w', '-x', '-xw', '--word-regexp', '--line-regexp'],
  [0.12, '-v', '--invert-match'],
  [0.22, '-U', '--multiline', '-U --multiline-dotall'],
  [0.12, '--crlf'],
  [0.08, '-E gbk', '-Elatin1', '--encoding=utf-16le', '-E none', '-E auto', '-E utf-8', '-E nonsense'],
  [
    0.2,
    '-g *.txt',
    '-g !*.log',
    '--glob=a/**',
    '-g *.o',
    '-g !a',
    '-g *',
    '--iglob *.TXT -g !a.*',
    '-g *.{c,js}',
    '-g /a.txt',
    '-g [',
    '-g *.zz',
  ],
  [
    0.12,
    '-tc',
    '-t sh',
    '-Tlog',
    '-t all -T txt',
    '--type=py --type js',
    '--type-add k:*.key -tk',
    '--type-add s:include:c,py -ts',
    '-tnone',
  ],
  [0.25, '--hidden', '-.', '-u', '-uu', '-uuu', '--no-ignore'],
  [0.08, '--max-depth 1', '-d2', '--max-depth=0'],
  [0.06, '--max-filesize 20', '--max-filesize=1K'],
  [0.1, '-a', '--text'],
  [0.35, '-n', '-N', '-nN', '--line-number'],
  [0.15, '-H', '-I', '--no-filename', '-Hn'],
  [0.15, '--column'],
  [0.15, '-o', '--only-matching'],
  [0.15, '-r X', '--replace=[$0]', '-r $2${x}$$$9.', '--replace=', '-r 换'],
  [0.35, '-c', '--count-matches', '-l', '--files-without-match', '--json', '--json', '-lc', '--json -l'],
  [0.04, '-q'],
  [0.15, '-m1', '-m 2', '--max-count=3', '-m0'],
  [0.15, '-M10', '-M 3', '--max-columns=12 --max-columns-preview', '-M6 --max-columns-preview', '-M0'],
  [0.3, '-A1', '-B2', '-C1', '-C 2 -A0', '-A=3 -B1', '--context=1'],
  [0.15, '--heading', '--no-heading'],
  [0.12, '--vimgrep'],
  [0.08, '-0', '--null'],
  [0.25, '--color always', '--color=ansi', '--color=never'],
  [0.12, '--trim'],
  [0.04, '--no-messages'],
  [0.02, '--no-config'],
  [0.15, '-P', '--pcre2', '--engine auto', '--engine=default', '--auto-hybrid-regex'],
  [0.04, '--no-unicode', '--no-pcre2-unicode'],
  [0.05, '--null-data'],
  [0.06, '--stop-on-nonmatch'],
  [0.06, '--passthru', '--passthrough'],
  [0.05, '--binary'],
  // Node cannot hand a program a name that is not UTF-8, so the globs leave that file out.
  [0.08, '-z', '--search-zip', '--pre cat --pre-glob !*.txt', '--pre tac --pre-glob [abc]*.txt'],
  [0.1, '-L', '--follow', '--one-file-system'],
  [0.03, '--glob-case-insensitive -g *.TXT', '--type-clear c --type-add c:*.py -tc'],
  [
    0.15,
    '--no-ignore-dot',
    '--no-ignore-vcs',
    '--no-ignore-exclude',
    '--no-ignore-global',
    '--no-ignore-parent',
  ],
  [0.12, '--no-require-git', '--ignore-file-case-insensitive', '--no-ignore-parent --no-require-git'],
  [
    0.08,
    '--ignore-file $ROOT/../rules',
    '--ignore-file $ROOT/../rules --no-ignore-files',
    '--ignore-file $ROOT/.gitignore',
  ],
  [0.08, '--include-zero'],
  [0.1, '--stats'],
  [0.1, '-b', '--byte-offset'],
  [0.04, '-p', '--pretty'],
  [0.06, '--path-separator /', '--path-separator=\\x5c'],
  [0.1, '--context-separator=..', '--field-match-separator \\t', '--field-context-separator=内'],
  [
    0.15,
    '--colors match:none',
    '--colors path:fg:0x33,2,3 --colors line:style:underline --colors column:bg:77',
    '--colors highlight:bg:blue --colors match:style:intense --colors match:style:nobold',
  ],
  [
    0.1,
    '--hyperlink-format default',
    '--hyperlink-format vscode',
    '--hyperlink-format=kitty --hostname-bin whoami',
  ],
  [0.1, '-j1', '--threads 3', '--mmap', '--line-buffered', '--block-buffered', '--no-ignore-messages'],
  [0.02, '--dfa-size-limit 1G', '--regex-size-limit=100M'],
];

const SORTS = ['--sort path', '--sort path', '--sort=path', '--sort-files', '--sortr path'];

/** ripgrep's negations. One is sometimes put at the end of a command line, where it undoes an earlier flag. */
export const NEGATIONS = `--no-auto-hybrid-regex --no-binary --no-block-buffered --no-byte-offset --no-column
  --no-context-separator --no-crlf --no-encoding --no-fixed-strings --no-follow --no-glob-case-insensitive --no-heading
  --no-hidden --no-ignore-file-case-insensitive --no-include-zero --no-invert-match --no-json --no-line-buffered
  --no-max-columns-preview --no-mmap --no-multiline --no-multiline-dotall --ignore --ignore-dot --ignore-exclude
  --ignore-files --ignore-global --ignore-messages --ignore-parent --ignore-vcs --messages --pcre2-unicode --require-git
  --unicode --no-one-file-system --no-pcre2 --no-pre --no-search-zip --no-stats --no-text --no-trim`.split(
  /\s+/,
);

/** Where the command runs, and then its paths. */
const PLACES = [
  '.',
  '.',
  '.',
  '.',
  '.',
  '. .',
  '. a.txt',
  '. crlf.txt',
  '. a ./a.b/ a.txt',
  '. binary.bin',
  '. .big/late-nul.log short.bin',
  '. .big',
  '. 中文 gbk.txt',
  'a',
  'a ..',
  'a ../a-b ../utf16.txt',
  '. build node_modules',
  'build',
  '. ../outside',
  '../outside',
  '. missing a.txt',
  '. link',
  '. - bom.txt',
  '. $ROOT/a',
  'nothing',
];

export interface Case {
  argv: string[];
  cwd: string;
  /** The file that is standard input. */
  input?: string;
  config: boolean;
}

export function caseOf(seed: number, root: string): Case {
  let state = seed;
  const random = () => {
    let mixed = Math.imul((state += 0x9e3779b9) ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)];
  const flags = CHOICES.filter(([chance]) => random() < chance).map(([, ...spellings]) => pick(spellings));
  flags.sort(() => random() - 0.5);
  const [cwd, ...paths] = pick(PLACES).split(' ');
  const pattern = pick([
    ...Array(14).fill([pick(PATTERNS)]),
    ['-e', pick(PATTERNS), '-e', pick(PATTERNS)],
    ['-f', `${root}/../patterns`],
    ['--files'],
    [''],
  ]);
  if (random() < 0.4) flags.push(pick(NEGATIONS));
  if (random() < 0.8) flags.push(pick(SORTS));
  // Under PCRE2, ripgrep prints an empty line that `^` matched without its column. Dowser prints the column.
  const anchorsEmptyLine = pattern.includes('^$') || flags.some((flag) => /^(?:-x|--line-regexp)/.test(flag));
  if (anchorsEmptyLine && flags.some((flag) => /^(?:-P|--pcre2$)/.test(flag))) flags.push('--no-pcre2');
  const piped = paths.includes('-') || random() < 0.06;
  return {
    argv: [
      ...flags.flatMap((flag) => flag.split(' ')).map((word) => word.replace('$ROOT', root)),
      ...pattern,
      ...paths.map((path) => path.replace('$ROOT', root)),
    ],
    cwd,
    input: piped ? pick(['a.txt', 'crlf.txt', 'short.bin', 'utf16.txt', 'gbk.txt']) : undefined,
    config: random() < 0.06,
  };
}

/** Whether two outputs that differ do so in one of the ways that docs/grep.md lists. */
export function isKnownDifference(argv: string[], ours: any, real: any) {
  const has = (...flags: string[]) => flags.some((flag) => argv.includes(flag));
  const withoutBytes = ({ code, output }: any) =>
    [code, ...output.split('\n').filter((line: string) => !line.endsWith(' bytes searched'))].join('\n');
  const printsOthers = has('--passthru', '--passthrough');
  return (
    (has('--binary', '-uuu', 'binary.bin', 'short.bin') && withoutBytes(ours) === withoutBytes(real)) ||
    (has('--null-data') && (has('--max-columns-preview') || (has('-U') && has('-x', '--line-regexp')))) ||
    (has('--crlf') && printsOthers && has('^$')) ||
    (has('-v') && printsOthers && argv.some((word) => word.startsWith('(?<='))) ||
    (has('nonsense') && has('--no-encoding'))
  );
}
