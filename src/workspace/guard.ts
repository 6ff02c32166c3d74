// The one gate between a path that a client typed and the file system.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { DowserError } from '../base/errors.js';

export interface GuardedPath {
  /** The real path, for system calls. It need not exist. */
  absolute: string;
  /** The real path from the root, with `/`; `''` for the root itself. */
  relative: string;
}

export interface GuardRules {
  /** The real path of the root. */
  workspace: string;
  allowSecrets: boolean;
}

/** Resolves `path` inside the workspace, or throws a refusal that says why not. */
export function guardPath(rules: GuardRules, path: string): GuardedPath {
  const absolute = resolve(rules.workspace, path.replaceAll('\\', '/'));
  const inside = relative(rules.workspace, absolute);
  if (inside.split(sep)[0] === '..' || isAbsolute(inside)) {
    throw new DowserError('refused', `${path} is outside the workspace. Give a path inside it.`);
  }
  return { absolute, relative: inside.split(sep).join('/') };
}
