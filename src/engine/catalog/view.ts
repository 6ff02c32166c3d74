// The catalog as the engine's other services see it.
import { parentOf } from '../../base/sorted-paths.js';
import type { CatalogView } from '../service.js';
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

function whyNotIndexed({ files, tree }: Catalog, path: string): string | undefined {
  const file = files.get(path);
  if (file)
    return file.content === 'binary'
      ? 'it is binary'
      : file.content === 'too_large'
        ? 'it is too large'
        : undefined;
  if (tree.isListed(path)) return undefined;
  for (let at = path; at !== ''; at = parentOf(at)) {
    const reason = files.leftOut.get(at);
    if (reason)
      return at !== path && reason === 'ignored_dirs'
        ? `it lies in the ignored folder ${at}`
        : REASONS[reason];
  }
  return 'it is not part of the workspace';
}

export function viewOf(catalog: Catalog): CatalogView {
  const { files } = catalog;
  let ignored = { version: -1, folders: [] as string[] };
  return {
    fresh: () => catalog.fresh(),
    files: (under = '') => files.under(under),
    file: (path) => files.get(path),
    ignoredFolders() {
      if (ignored.version !== files.version) {
        const folders = [...files.leftOut]
          .filter(([, reason]) => reason === 'ignored_dirs')
          .map(([path]) => path);
        ignored = { version: files.version, folders: folders.sort() };
      }
      return ignored.folders;
    },
    whyNotIndexed: (path) => whyNotIndexed(catalog, path),
    onChange: (listener) =>
      catalog.onChange((changes) => listener(changes.map(({ before, after }) => (after ?? before)!.path))),
  };
}
