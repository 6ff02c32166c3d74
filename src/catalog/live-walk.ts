// Finds, for one request, the files that the catalog leaves out: ignored ones, secrets, and those past its cap.
import { DowserError } from '../base/errors.js';
import { byPath, nameOf, parentOf } from '../base/sorted-paths.js';
import { eachEntry, inspectEntries, type Entries, type FolderRequest } from './listing.js';
import type { IgnoreRules } from './ignore-rules.js';
import { walk } from './walk.js';
import type { Catalog } from './catalog.js';
import { FileEntry } from './file-entry.js';
import type { LeftOut } from './file-set.js';

export interface LiveRequest {
  /** Entries to take, whatever ignore rules say of them and of what they hold. */
  paths: string[];
  /** Folders to walk under the usual rules. */
  overflow: string[];
  /** Only this folder or file, and the way to it, is wanted. */
  subdir: string;
  allowSecrets: boolean;
  signal?: AbortSignal;
}

export interface LiveFiles {
  /** In path order. */
  files: FileEntry[];
  leftOut: [string, LeftOut][];
}

const MAX_LIVE_FILES = 5_000_000;

export function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

export async function walkLive(
  catalog: Catalog,
  { paths, overflow, subdir, allowSecrets, signal }: LiveRequest,
): Promise<LiveFiles> {
  const found: LiveFiles = { files: [], leftOut: [] };
  const take = (folder: string, entries: Entries, inherited?: IgnoreRules): FolderRequest[] => {
    const further: FolderRequest[] = [];
    eachEntry(folder, entries, (path, kind, stamp) => {
      if (!isWithin(path, subdir) && !isWithin(subdir, path)) return;
      if (kind === 'folder') further.push({ path, inherited });
      else if (kind === 'file' || (kind === 'secret' && allowSecrets))
        found.files.push(new FileEntry(path, stamp));
      else found.leftOut.push([path, kind]);
    });
    if (found.files.length <= MAX_LIVE_FILES) return further;
    throw new DowserError(
      'limit',
      `This would scan over ${MAX_LIVE_FILES} files outside the index. Name a subdir.`,
    );
  };
  const start = [
    ...paths.flatMap((path) =>
      take(parentOf(path), inspectEntries(catalog.root, parentOf(path), [nameOf(path)])),
    ),
    ...overflow.map((path) => catalog.folders.request(path)),
  ];
  await walk(start, {
    ...catalog.options,
    signal,
    visit: ({ path, fault, rules, ...entries }) => {
      if (fault && fault !== 'gone')
        found.leftOut.push([path, fault === 'work_tree' ? 'ignored_dirs' : 'unreadable']);
      return take(path, entries, rules);
    },
  });
  found.files.sort(byPath);
  return found;
}
