// The flags of `dowser grep`, each declared once, for the parser and the help.
import { DowserError } from '../../base/errors.js';

const SORTS = ['none', 'path', 'modified', 'accessed', 'created'] as const;
const COLORS = ['never', 'auto', 'always', 'ansi'] as const;

export type Mode =
  'lines' | 'json' | 'count' | 'countMatches' | 'withMatch' | 'withoutMatch' | 'files' | 'types';

/** The flags as they were given. Of two that conflict, the later has won. */
export class Flags {
  /** The pattern, unless a flag gave one, and the paths. */
  positionals: string[] = [];
  patterns: ({ text: string } | { file: string })[] = [];
  mode: Mode = 'lines';
  about?: 'help' | 'version';
  fixed = false;
  letterCase: 'exact' | 'any' | 'smart' = 'exact';
  boundary?: 'word' | 'line';
  invert = false;
  multiline = false;
  dotAll = false;
  crlf = false;
  encoding = 'auto';
  globs: string[] = [];
  anyCaseGlobs: string[] = [];
  types: { name: string; negated: boolean }[] = [];
  typeDefinitions: string[] = [];
  hidden = false;
  noIgnore = false;
  unrestricted = 0;
  maxDepth?: number;
  maxBytes?: number;
  /** What a NUL does in a file that a walk found: it ends the search, it hides the lines, or nothing. */
  binary: 'skip' | 'hide' | 'text' = 'skip';
  lineNumbers?: boolean;
  withPath?: boolean;
  column = false;
  onlyMatching = false;
  replacement?: string;
  quiet = false;
  maxCount = Infinity;
  maxColumns = Infinity;
  preview = false;
  after?: number;
  before?: number;
  context = 0;
  heading?: boolean;
  vimgrep = false;
  nul = false;
  color: (typeof COLORS)[number] = 'auto';
  trim = false;
  sort: (typeof SORTS)[number] = 'none';
  noMessages = false;
  noConfig = false;
}

/** Its spellings and the name of its value, its help, and what it sets. */
export type Flag = [
  usage: string,
  help: string,
  effect: Partial<Flags> | ((value: string, flags: Flags) => Partial<Flags>),
];

function refuse(reason: string): never {
  throw new DowserError('invalid_input', reason);
}

const count = (text: string): number =>
  /^\+?\d+$/.test(text) ? Number(text) : refuse(`${JSON.stringify(text)} is not a whole number`);

function size(text: string): number {
  const [, digits, unit] =
    /^(\d+)([KMG]?)$/.exec(text) ?? refuse(`${JSON.stringify(text)} is not a size such as 50K or 2M`);
  return Number(digits) * 1024 ** ['', 'K', 'M', 'G'].indexOf(unit);
}

const oneOf = <Choice extends string>(choices: readonly Choice[], text: string): Choice =>
  choices.find((choice) => choice === text) ??
  refuse(`${JSON.stringify(text)} is none of ${choices.join(', ')}`);

function unrestrict(_: string, { unrestricted }: Flags): Partial<Flags> {
  const steps: Partial<Flags>[] = [{ noIgnore: true }, { hidden: true }, { binary: 'hide' }];
  return {
    ...(steps[unrestricted] ?? refuse('it can be given three times at most')),
    unrestricted: unrestricted + 1,
  };
}

// prettier-ignore
export const FLAGS: Record<string, Flag[]> = {
  Pattern: [
    ['-e --regexp PATTERN', 'A pattern; may be repeated', (text, { patterns }) => ({ patterns: [...patterns, { text }] })],
    ['-f --file FILE', 'Patterns from a file, one a line', (file, { patterns }) => ({ patterns: [...patterns, { file }] })],
    ['-F --fixed-strings', 'Patterns are plain text', { fixed: true }],
    ['-i --ignore-case', 'Ignore letter case', { letterCase: 'any' }],
    ['-s --case-sensitive', 'Match letter case (the default)', { letterCase: 'exact' }],
    ['-S --smart-case', 'Ignore case unless a pattern has a capital', { letterCase: 'smart' }],
    ['-w --word-regexp', 'Match whole words', { boundary: 'word' }],
    ['-x --line-regexp', 'Match whole lines', { boundary: 'line' }],
    ['-v --invert-match', 'Take the lines that do not match', { invert: true }],
    ['-U --multiline', 'Let a match span lines', { multiline: true }],
    ['--multiline-dotall', 'With -U, let . match a line break', { dotAll: true }],
    ['--crlf', 'Lines end with CRLF or LF', { crlf: true }],
    ['-E --encoding NAME', 'Such as gb18030; or auto, or none', (encoding) => ({ encoding })],
  ],
  Files: [
    ['-g --glob GLOB', 'Only these files, or with ! not these', (glob, { globs }) => ({ globs: [...globs, glob] })],
    ['--iglob GLOB', 'The same, in any letter case', (glob, { anyCaseGlobs }) => ({ anyCaseGlobs: [...anyCaseGlobs, glob] })],
    ['-t --type TYPE', 'Only files of this type', (name, { types }) => ({ types: [...types, { name, negated: false }] })],
    ['-T --type-not TYPE', 'No files of this type', (name, { types }) => ({ types: [...types, { name, negated: true }] })],
    ['--type-add NAME:GLOB', 'Define a type', (text, { typeDefinitions }) => ({ typeDefinitions: [...typeDefinitions, text] })],
    ['--type-list', 'Print the types', { mode: 'types' }],
    ['-. --hidden', 'Search hidden files too', { hidden: true }],
    ['--no-ignore', 'Search ignored files too', { noIgnore: true }],
    ['-u --unrestricted', 'Ignored files too; -uu hidden; -uuu binary', unrestrict],
    ['-d --max-depth --maxdepth NUM', 'Go only this many folders deep', (text) => ({ maxDepth: count(text) })],
    ['--max-filesize SIZE', 'Pass over larger files', (text) => ({ maxBytes: size(text) })],
    ['-a --text', 'Search binary files as text', { binary: 'text' }],
  ],
  Output: [
    ['-n --line-number', 'Print line numbers', { lineNumbers: true }],
    ['-N --no-line-number', 'Print no line numbers', { lineNumbers: false }],
    ['-H --with-filename', 'Print paths', { withPath: true }],
    ['-I --no-filename', 'Print no paths', { withPath: false }],
    ['--column', 'Print columns, in bytes', { column: true }],
    ['-o --only-matching', 'Print only the matches', { onlyMatching: true }],
    ['-r --replace TEXT', 'Print this for each match; $1 is a group', (replacement) => ({ replacement })],
    ['-c --count', 'Count the matching lines of each file', { mode: 'count' }],
    ['--count-matches', 'Count the matches of each file', { mode: 'countMatches' }],
    ['-l --files-with-matches', 'Print the files that match', { mode: 'withMatch' }],
    ['--files-without-match', 'Print the files that do not', { mode: 'withoutMatch' }],
    ['--files', 'Print the files that would be searched', { mode: 'files' }],
    ['-q --quiet', 'Print nothing, and stop at a match', { quiet: true }],
    ['-m --max-count NUM', 'At most this many lines a file', (text) => ({ maxCount: count(text) })],
    ['-M --max-columns NUM', 'Omit lines of more bytes', (text) => ({ maxColumns: count(text) || Infinity })],
    ['--max-columns-preview', 'Print the start of such lines', { preview: true }],
    ['-A --after-context NUM', 'Print lines after each match', (text) => ({ after: count(text) })],
    ['-B --before-context NUM', 'Print lines before each match', (text) => ({ before: count(text) })],
    ['-C --context NUM', 'Print lines before and after', (text) => ({ context: count(text) })],
    ['--heading', 'Print each path above its lines', { heading: true }],
    ['--no-heading', 'Print the path on each line', { heading: false }],
    ['--vimgrep', 'Print path:line:column:text for each match', { vimgrep: true }],
    ['--json', "Print ripgrep's JSON Lines", { mode: 'json' }],
    ['-0 --null', 'End each path with NUL', { nul: true }],
    ['--color WHEN', COLORS.join(', '), (text) => ({ color: oneOf(COLORS, text) })],
    ['--trim', 'Drop indentation', { trim: true }],
    ['--sort ORDER', SORTS.join(', '), (text) => ({ sort: oneOf(SORTS, text) })],
  ],
  Other: [
    ['--no-messages', 'Say nothing of files that cannot be read', { noMessages: true }],
    ['--no-config', 'Do not read RIPGREP_CONFIG_PATH', { noConfig: true }],
    ['-h --help', 'Print this help', { about: 'help' }],
    ['-V --version', 'Print the version', { about: 'version' }],
  ],
};

export function help(): string {
  const row = ([usage, text]: Flag): string => `  ${usage.replaceAll(' -', ', -').padEnd(32)} ${text}\n`;
  return [
    "Usage: dowser grep [FLAGS] PATTERN [PATH...]\n\nripgrep's command, answered from the index. Also installed as dowser-rg.\n",
    ...Object.entries(FLAGS).map(([title, flags]) => `${title}:\n${flags.map(row).join('')}`),
  ].join('\n');
}
