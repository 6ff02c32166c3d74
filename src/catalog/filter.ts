// The `glob` and `extensions` arguments as a test on paths.
import picomatch from 'picomatch';
import { DowserError, messageOf } from '../base/errors.js';
import { nameOf } from '../base/sorted-paths.js';

export interface PathTest {
  (path: string): boolean;
  /** A text that every passing path holds, where a line feed stands for its end. */
  holds?: string;
}

const MAX_GLOB_CHARS = 2000;
/** With more wildcards than this in one name, matching could backtrack for minutes. */
const MAX_STARS = 5;

function badGlob(glob: string, reason: string): DowserError {
  return new DowserError(
    'invalid_input',
    `The glob ${JSON.stringify(glob)} is not valid: ${reason}. Write it like *.ts, src/**/*.{c,h} or !**/test/**.`,
  );
}

/** `*.ts,*.js` is two globs; `*.{ts,js}` is one. */
function splitAtCommas(globs: string): string[] {
  return globs.split(/,(?![^{]*\})(?![^[]*\])/).map((glob) => glob.trim());
}

function matcher(typed: string, subdir: string, withContents: boolean): PathTest {
  // A backslash is a Windows separator unless it escapes a bracket.
  const slashed = typed.replace(/\\(?![[\]{}()!])/g, '/').replace(/(?:\*\*\/){2,}/g, '**/');
  const rooted = /^\.?\//.test(slashed);
  const glob = slashed.replace(/^\.?\//, '').replace(/\/$/, '/**');
  const stars = (part: string): number => part.match(/\*+/g)?.length ?? 0;
  if (
    glob.split('/').some((part) => stars(part) > MAX_STARS) ||
    (glob.match(/\*\*/g)?.length ?? 0) > MAX_STARS
  ) {
    throw badGlob(typed, `it has more than ${MAX_STARS} wildcards in a name, or of **`);
  }
  if (glob.split('/').includes('..')) throw badGlob(typed, 'it cannot go up with ..');
  const anyDepth = /^(?:\*\*\/)?([^/]+)$/.exec(glob);
  const name = anyDepth && (!rooted || anyDepth[1] !== glob) ? anyDepth[1] : undefined;

  let regex: RegExp;
  try {
    const plain = (name ?? glob).replace(/(?<!\\)[()|]/g, '\\$&').replace(/\[!/g, '[^');
    const options = {
      dot: true,
      strictBrackets: true,
      noextglob: true,
      nonegate: true,
      fastpaths: false,
      debug: true,
    };
    regex = picomatch.makeRe(plain, { ...options, windows: false, flags: 's' });
  } catch (error) {
    throw badGlob(typed, messageOf(error).replace(/ - use .*/, ''));
  }

  // Most paths fail a plain comparison, which is far cheaper than the regex.
  const literals = (name ?? glob).replace(/\[.*\]|\{.*\}|\\./g, '*').split(/\/?\*\*\/?|[*?]/);
  const longest = literals.reduce((a, b) => (b.length > a.length ? b : a));
  const ending = literals.at(-1)!;
  const prefix = subdir && `${subdir}/`;
  const matches: PathTest = name
    ? name === `*${ending}`
      ? (path) => path.endsWith(ending)
      : (path) => path.endsWith(ending) && regex.test(nameOf(path))
    : (path) =>
        path.endsWith(ending) &&
        path.includes(longest) &&
        (regex.test(path) || (prefix !== '' && regex.test(path.slice(prefix.length))));
  if (!withContents) return Object.assign(matches, { holds: longest === ending ? `${ending}\n` : longest });
  return (path) => {
    if (!path.includes(longest)) return false;
    for (let end = path.length; end > subdir.length; end = path.lastIndexOf('/', end - 1)) {
      if (matches(path.slice(0, end))) return true;
    }
    return false;
  };
}

/** A glob with a slash is tried from the root and from `subdir`. As in ripgrep, `!name` drops folders of that name too. */
export function globTest(globs: string | string[] | undefined, subdir: string): PathTest | undefined {
  const typed = [globs ?? []].flat();
  if (typed.join().length > MAX_GLOB_CHARS) {
    throw new DowserError('limit', `The glob is over ${MAX_GLOB_CHARS} characters. Use a shorter one.`);
  }
  const all = typed.flatMap(splitAtCommas).filter((glob) => glob !== '');
  if (all.length === 0 || (all.length === 1 && /^(?:\*\*\/)?\*+$/.test(all[0]))) return undefined;
  const wanted = all.filter((glob) => !glob.startsWith('!')).map((glob) => matcher(glob, subdir, false));
  const unwanted = all
    .filter((glob) => glob.startsWith('!'))
    .map((glob) => matcher(glob.slice(1), subdir, true));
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
