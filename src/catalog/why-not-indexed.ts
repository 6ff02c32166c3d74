// Says why a path is not searched, as a phrase for a reply.
import { parentOf } from '../base/sorted-paths.js';
import type { Catalog } from './catalog.js';
import type { LeftOut } from './file-set.js';

const REASONS: Record<LeftOut, string> = {
  ignored_files: 'an ignore rule names it',
  ignored_dirs: 'it is an ignored folder',
  secret: 'it holds secrets',
  ignored_secret: 'it holds secrets',
  symlink: 'it is a symbolic link',
  special: 'it is not a regular file',
  unreadable: 'it cannot be read',
  overflow: 'the workspace is past its cap on files',
};

/** Undefined when the path is indexed. */
export function whyNotIndexed({ files, folders }: Catalog, path: string): string | undefined {
  const file = files.get(path);
  if (file)
    return file.content === 'binary'
      ? 'it is binary'
      : file.content === 'too_large'
        ? 'it is too large'
        : undefined;
  if (folders.isListed(path)) return undefined;
  for (let at = path; at !== ''; at = parentOf(at)) {
    const reason = files.leftOut.get(at);
    if (reason)
      return at !== path && reason === 'ignored_dirs'
        ? `it lies in the ignored folder ${at}`
        : REASONS[reason];
  }
  return 'it is not part of the workspace';
}
