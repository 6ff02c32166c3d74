// Finds where a path really leads, even when it does not exist yet or passes through a dangling link.
import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import paths from 'node:path';
import { systemCode } from '../base/errors.js';
import { asTyped, isForeignShare, pathInside } from './path-rules.js';

/** Linux gives up after as many. */
export const MAX_LINKS = 40;

/** The result of a system call, or undefined if the system refuses it. */
export function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

/**
 * A path without links that leads where `absolute` does; undefined for a loop of links.
 * With `keepLink`, a link in the last place stands for itself.
 */
export function realPath(root: string, absolute: string, keepLink: boolean): string | undefined {
  const whole = keepLink ? undefined : attempt(() => realpathSync.native(absolute));
  if (whole !== undefined) return whole;

  let current = '';
  const ahead: string[] = [];
  const follow = (path: string): void => {
    const start = paths.parse(path).root;
    if (start) current = paths.resolve(current, start);
    ahead.push(...path.slice(start.length).split(paths.sep).filter(Boolean).reverse());
  };
  follow(absolute);
  for (let links = 0, name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    if (isForeignShare(paths, root, current)) break;
    const next = storedPath(root, current, name);
    const target = attempt(() => readlinkSync(next));
    if (target === undefined) {
      // The system's own spelling undoes letter case and Windows' short names.
      current = attempt(() => realpathSync.native(next)) ?? next;
    } else if (keepLink && ahead.length === 0) {
      current = next;
    } else {
      if (++links > MAX_LINKS) return undefined;
      follow(target);
    }
  }
  return current;
}

/** `name` in `folder`: that exact name if it exists, or else the only one that is typed the same way. */
function storedPath(root: string, folder: string, name: string): string {
  const exact = paths.join(folder, name);
  const hasOtherForms = /[^!-~]/.test(name);
  if (!hasOtherForms || pathInside(paths, root, folder) === undefined || attempt(() => lstatSync(exact))) {
    return exact;
  }
  const typed = asTyped(name);
  const alike = attempt(() => readdirSync(folder))?.filter((stored) => asTyped(stored) === typed);
  return alike?.length === 1 ? paths.join(folder, alike[0]) : exact;
}
