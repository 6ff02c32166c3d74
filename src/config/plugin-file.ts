// Tells whether a value of `--plugin` names a file or a package.
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as kinds from './kinds.js';

/** The full path of the file that `name` means, which may not exist. It is undefined for a package's name. */
export function pluginFile(name: string): string | undefined {
  const typed = name.startsWith('file:') ? fileURLToPath(name) : name;
  return isAbsolute(typed) || /^[.~]|^[^@].*\.[cm]?[jt]s$/.test(typed) ? kinds.path.parse(typed) : undefined;
}
