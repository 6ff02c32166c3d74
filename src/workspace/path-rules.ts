// What a path's spelling alone tells. Nothing here touches the disk, so each platform's rules run anywhere.
import type { PlatformPath } from 'node:path';

/** `absolute` as seen from `root`, with `/`; undefined when it lies outside. */
export function pathInside(paths: PlatformPath, root: string, absolute: string): string | undefined {
  const inside = paths.relative(root, absolute);
  const names = inside.split(paths.sep);
  return names[0] === '..' || paths.isAbsolute(inside) ? undefined : names.join('/');
}

/** Code points that macOS's HFS+ leaves out when it compares names. */
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/**
 * A relative path as the most forgiving file system reads it: `.GIT.` and `.env::$DATA` open `.git` and
 * `.env` on NTFS. Linux mounts such disks too, so the rules for `.git` and secrets use this form everywhere.
 */
export function loosely(relative: string): string {
  return relative
    .replace(INVISIBLE, '')
    .split('/')
    .map((name) => name.replace(/:[^]*/, '').replace(/(?<![. ])[. ]+$/, ''))
    .join('/')
    .toUpperCase()
    .toLowerCase();
}

/** Whether a relative path is, or lies in, a `.git` at any depth. `git~1` is its short name on Windows. */
export function isInGit(relative: string): boolean {
  return /(?:^|\/)(?:\.git|git~1)(?:\/|$)/.test(loosely(relative));
}

const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)/i;

/** Why an absolute path cannot name an ordinary file on this platform, if it cannot. */
export function nameFault(paths: PlatformPath, absolute: string): string | undefined {
  if (absolute.includes('\0')) return 'it holds a NUL character';
  if (paths.sep === '/') return undefined;
  if (/^\\\\[.?]\\/.test(absolute)) return 'it is a device path';
  for (const name of absolute.slice(paths.parse(absolute).root.length).split(paths.sep)) {
    if (name.includes(':')) return 'a colon names an alternate data stream';
    if (/[<>"|?*]|[^ -\uffff]/.test(name)) return 'Windows allows none of < > " | ? * in a name';
    if (/[. ]$/.test(name)) return 'Windows drops a dot or a space that ends a name';
    if (WINDOWS_DEVICE.test(name)) return `${name} names a device on Windows`;
  }
  return undefined;
}

/**
 * The usual form of what other programs on Windows give for a whole path: `\\?\C:\a`, `\\?\UNC\nas\a`, an editor's
 * `/C:/a`, and Git Bash's `/c/a`.
 */
export function usualForm(paths: PlatformPath, path: string): string {
  if (paths.sep === '/') return path;
  return path
    .replace(/^\\\\\?\\UNC\\/i, '\\\\')
    .replace(/^(?:\\\\\?\\([a-z]):|\/([a-z]):?)(?=[\\/])/i, '$1$2:');
}

/** Whether the path is on a network share other than the root's. Even a look would send that host a login. */
export function isForeignShare(paths: PlatformPath, root: string, absolute: string): boolean {
  const share = (path: string): string => paths.parse(path).root.toLowerCase().replace(/\\$/, '');
  return absolute.startsWith('\\\\') && share(absolute) !== share(root);
}

/** The same for names that look alike but are stored differently: NFD and NFC, or any kind of space. */
export function asTyped(name: string): string {
  return name.normalize('NFC').replace(/\p{Zs}/gu, ' ');
}
