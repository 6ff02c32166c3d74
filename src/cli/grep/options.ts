// What the flags come to, once ripgrep's defaults have been applied for the paths and the kind of output.
import { readFileSync, statSync, type Stats } from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { DowserError } from '../../base/errors.js';
import type { Filter } from '../../search/grep/api.js';
import { attempt } from '../../workspace/real-path.js';
import type { Flags } from './flags.js';
import { describeFailure, type Host } from './host.js';
import { typeFilter } from './types.js';

/** A path from the command line. */
export interface Operand {
  /** As it was typed: `-` for standard input, and empty for the current folder when nothing was. */
  typed: string;
  absolute: string;
  stats?: Stats;
}

export interface Options
  extends
    Omit<Required<Flags>, 'patterns' | 'about' | 'boundary' | 'maxDepth' | 'maxBytes' | 'replacement'>,
    Pick<Flags, 'boundary' | 'replacement'> {
  patterns: string[];
  roots: Operand[];
  filter: Filter;
  colored: boolean;
  /** What ends the lines that are made up in the output. */
  eol: string;
  /** Whether ripgrep would search with several threads, where it parts files a little differently. */
  parallel: boolean;
  /** Whether ripgrep would map the files into memory, where it looks for NULs a little differently. */
  mapped: boolean;
}

const MAX_MAPPED_FILES = 10;

function patternsIn(file: string, { cwd, stdin }: Host): string[] {
  try {
    const text = readFileSync(file === '-' ? stdin : absoluteOf(cwd, file), 'utf8');
    return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
  } catch (cause) {
    throw new DowserError('invalid_input', `${file}: ${describeFailure(cause)}`, { cause });
  }
}

/** `..` is left to the system, which follows links first. */
const absoluteOf = (cwd: string, path: string): string =>
  isAbsolute(path) || path === '' ? path : cwd + sep + path;

function rootsOf(paths: string[], { mode, patterns }: Flags, { cwd, piped }: Host): Operand[] {
  const inputTaken = patterns.some((source) => 'file' in source && source.file === '-');
  if (inputTaken && paths.includes('-')) {
    throw new DowserError(
      'invalid_input',
      'Standard input cannot give both the patterns and the text. Name a file.',
    );
  }
  if (paths.length === 0 && (!piped || inputTaken || mode === 'files'))
    return [{ typed: '', absolute: cwd, stats: statSync(cwd) }];
  return (paths.length > 0 ? paths : ['-']).map((typed) => {
    const absolute = absoluteOf(cwd, typed);
    return { typed, absolute, stats: typed === '-' ? undefined : attempt(() => statSync(absolute)) };
  });
}

function isColored({ color }: Flags, { terminal, env }: Host): boolean {
  if (color !== 'auto') return color !== 'never';
  const able = env.TERM === undefined ? process.platform === 'win32' : env.TERM !== 'dumb';
  return terminal && able && env.NO_COLOR === undefined;
}

function modeOf({ mode, invert, onlyMatching }: Flags): Flags['mode'] {
  if (mode === 'countMatches' && invert) return 'count';
  return mode === 'count' && onlyMatching ? 'countMatches' : mode;
}

export function optionsOf(flags: Flags, host: Host): Options {
  const { positionals, vimgrep, hidden, noIgnore, maxDepth, maxBytes } = flags;
  const patternFirst = flags.mode !== 'files' && flags.patterns.length === 0;
  if (patternFirst && positionals.length === 0) {
    throw new DowserError('invalid_input', 'A pattern is needed: dowser grep [FLAGS] PATTERN [PATH...]');
  }
  const patterns = patternFirst
    ? [positionals[0]]
    : flags.patterns.flatMap((source) => ('file' in source ? patternsIn(source.file, host) : source.text));
  const roots = rootsOf(positionals.slice(Number(patternFirst)), flags, host);
  const oneFile = roots.length === 1 && !roots[0].stats?.isDirectory();
  const numbered = (host.terminal && !(oneFile && roots[0].typed === '-')) || flags.column || vimgrep;
  const globs = [
    ...flags.globs.map((text) => ({ text })),
    ...flags.anyCaseGlobs.map((text) => ({ text, ignoreCase: true })),
  ];
  return {
    ...flags,
    patterns: [...new Set(patterns)],
    roots,
    filter: { globs, ...typeFilter(flags), hidden, noIgnore, maxDepth, maxBytes },
    mode: modeOf(flags),
    lineNumbers: flags.lineNumbers ?? (flags.mode === 'json' || numbered),
    withPath: flags.withPath ?? (vimgrep || !oneFile),
    column: flags.column || vimgrep,
    heading: !vimgrep && (flags.heading ?? host.terminal),
    before: flags.before ?? flags.context,
    after: flags.after ?? flags.context,
    colored: isColored(flags, host),
    eol: flags.crlf ? '\r\n' : '\n',
    parallel: flags.sort === 'none' && !oneFile,
    mapped:
      process.platform !== 'darwin' &&
      roots.length <= MAX_MAPPED_FILES &&
      roots.every(({ stats }) => stats?.isFile()),
  };
}
