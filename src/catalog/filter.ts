// The `glob` and `extensions` arguments as a test on paths.
import { DowserError } from '../base/errors.js';
import { nameOf } from '../base/sorted-paths.js';
import { GlobSet } from './glob-set.js';
import { characters, CLOSE, GlobError, OPEN, parseGlob, STAR, type Token } from './glob-syntax.js';
import { readingsOf, splitList } from './typed-globs.js';

export interface PathTest {
  (path: string): boolean;
  /** A text that every passing path contains, where a line feed stands for its end. */
  literal?: string;
}

interface Glob {
  tokens: Token[];
  /** Whether it is matched against names, at any depth, and not against paths. */
  byName: boolean;
}

const MAX_GLOB_CHARS = 2000;
const SYNTAX = { emptyBranches: true, classesInName: true };

function parse(reading: string): Glob {
  const anchored = reading.replace(/(?:\*\*\/){2,}/g, '**/');
  // `src/**{.js,.ts}` reaches any depth.
  const glob = anchored
    .replace(/\/\*\*\{(?![^}]*\/)/g, '/**/*{')
    .replace(/\/$/, '/**')
    .replace(/^\.?\//, '');
  if (glob.split('/').includes('..')) throw new GlobError('it cannot go up with ..');
  const name = /^(?:\*\*\/)?([^/]+)$/.exec(glob)?.[1];
  const byName = name !== undefined && (name !== glob || !/^\.?\//.test(anchored));
  return { tokens: parseGlob(byName ? name : glob, characters, SYNTAX), byName };
}

function parseReadings(root: string, typed: string): Glob[] {
  try {
    return readingsOf(root, typed).map(parse);
  } catch (error) {
    if (!(error instanceof GlobError)) throw error;
    throw new DowserError(
      'invalid_input',
      `The glob ${JSON.stringify(typed)} is not valid: ${error.message}. Write it like *.ts, src/**/*.{c,h} or !**/test/**.`,
    );
  }
}

/** The longest text that every match contains, and the one that it ends with. */
function literalsOf(tokens: Token[]): { longest: string; ending: string } {
  let [longest, ending, depth] = ['', '', 0];
  for (const token of tokens) {
    depth += token === OPEN ? 1 : token === CLOSE ? -1 : 0;
    ending = depth === 0 && token.length === 1 ? ending + token : '';
    if (ending.length >= longest.length) longest = ending;
  }
  return { longest, ending };
}

/** Tests a file's own path. `prefix` is the subdir, with its slash. */
function fileTest({ tokens, byName }: Glob, prefix: string): PathTest {
  const set = new GlobSet([tokens], characters);
  const matches = (text: string): boolean => set.after(set.start, text).matches.length > 0;
  // Most paths fail a plain comparison, which is cheaper still.
  const { longest, ending } = literalsOf(tokens);
  const test: PathTest = byName
    ? tokens[0] === STAR && tokens.length === ending.length + 1
      ? (path) => path.endsWith(ending)
      : (path) => path.endsWith(ending) && matches(nameOf(path))
    : (path) =>
        path.endsWith(ending) &&
        path.includes(longest) &&
        (matches(path) || (prefix !== '' && matches(path.slice(prefix.length))));
  return Object.assign(test, { literal: longest === ending ? `${ending}\n` : longest });
}

/** Tests a file's path and those of its folders below `prefix`. */
function fileOrFolderTest({ tokens, byName }: Glob, prefix: string): PathTest {
  const set = new GlobSet([tokens], characters);
  const { longest } = literalsOf(tokens);
  const starts = byName || !prefix ? [set.start] : [set.start, set.after(set.start, prefix)];
  return (path) =>
    path.includes(longest) &&
    starts.some((start) => {
      let state = start;
      for (const name of path.slice(prefix.length).split('/')) {
        state = set.after(state, name);
        if (state.matches.length > 0) return true;
        state = byName ? start : set.after(state, '/');
      }
      return false;
    });
}

/** A glob with a slash is tried from the root and from `subdir`. As in ripgrep, `!name` drops folders of that name too. */
export function globTest(
  root: string,
  globs: string | string[] | undefined,
  subdir: string,
): PathTest | undefined {
  const typed = [globs ?? []].flat();
  if (typed.join().length > MAX_GLOB_CHARS) {
    throw new DowserError('limit', `The glob is over ${MAX_GLOB_CHARS} characters. Use a shorter one.`);
  }
  const all = typed.flatMap((list) => splitList(root, list));
  if (all.length === 0 || (all.length === 1 && /^(?:\*\*\/)?\*+$/.test(all[0]))) return undefined;
  const prefix = subdir && `${subdir}/`;
  const wanted = all
    .flatMap((glob) => (glob.startsWith('!') ? [] : parseReadings(root, glob)))
    .map((glob) => fileTest(glob, prefix));
  const unwanted = all
    .flatMap((glob) => (glob.startsWith('!') ? parseReadings(root, glob.slice(1)) : []))
    .map((glob) => fileOrFolderTest(glob, prefix));
  if (wanted.length === 1 && unwanted.length === 0) return wanted[0];
  return (path) =>
    (wanted.length === 0 || wanted.some((test) => test(path))) && !unwanted.some((test) => test(path));
}

export function extensionTest(extensions: string | undefined): PathTest | undefined {
  const endings = (extensions ?? '')
    .toLowerCase()
    .split(/[\s,;|，；、]+/)
    .map((extension) => extension.replace(/^\*?\.?/, '.'))
    .filter((ending) => ending !== '.');
  if (endings.length === 0 || endings.includes('.*')) return undefined;
  return (path) => endings.some((ending) => path.slice(-ending.length).toLowerCase() === ending);
}
