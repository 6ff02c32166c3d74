// A `subdir` that leads through a link to a folder. Its files are shown, and matched by globs, as it was typed.
import { lstatSync } from 'node:fs';
import paths from 'node:path';
import { childOf, parentOf } from '../base/sorted-paths.js';
import { spell } from '../workspace/guard.js';
import { pathInside } from '../workspace/path-rules.js';
import { attempt } from '../workspace/real-path.js';
import { FileEntry } from './file-entry.js';
import type { LiveFiles } from './live-walk.js';

/** The typed path from the root, if it has such a link. Readers open no link to a file, so that keeps its target's name. */
export function linkedSpelling(root: string, subdir: string, isFile: boolean): string | undefined {
  const typed = pathInside(paths, root, spell(root, subdir));
  for (let path = typed; path; path = parentOf(path)) {
    const absolute = paths.join(root, path);
    if (attempt(() => lstatSync(absolute))?.isSymbolicLink())
      return isFile && path === typed ? undefined : typed;
  }
  return undefined;
}

/** The same files, with `spelled` for the `real` start of their paths. */
export function respell({ files, leftOut }: LiveFiles, real: string, spelled: string): LiveFiles {
  const rename = (path: string): string =>
    real ? spelled + path.slice(real.length) : childOf(spelled, path);
  return {
    files: files.map((file) => new FileEntry(rename(file.path), { ...file, linked: false })),
    leftOut: leftOut.map(([path, reason]) => [rename(path), reason]),
  };
}
