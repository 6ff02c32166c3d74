// The folders of the workspace, each with its rules and its watch. Applies what listings found to the file set.
import { childOf, nameOf, parentOf } from '../base/sorted-paths.js';
import { rulesAbove, stampOf, type FoundRules } from './ignore-files.js';
import type { IgnoreRules } from './ignore-rules.js';
import { eachEntry, inspectEntries, type Entries, type FolderRequest, type Listing } from './listing.js';
import type { Watcher } from './watcher.js';
import { FileEntry } from './file-entry.js';
import type { FileSet } from './file-set.js';

interface Folder {
  /** Undefined until it has been listed. */
  rules?: IgnoreRules;
  children: Set<string>;
}

export class Folders {
  /** Folders without a working watch, or whose listing failed for now. Each is listed before every answer. */
  readonly blind = new Set<string>();
  /** Inodes that changed under one of their several names, so that the other names need a look. */
  readonly changedLinks = new Set<number>();
  readonly #folders = new Map<string, Folder>([['', { children: new Set() }]]);
  /** By folder, the unwatched files that its rules came from. */
  readonly #outside = new Map<string, FoundRules['outside']>();
  #above?: FoundRules;

  constructor(
    private readonly root: string,
    private readonly files: FileSet,
    private readonly watcher: Watcher,
    private readonly maxFiles: number,
  ) {}

  has(folder: string): boolean {
    return this.#folders.has(folder);
  }

  isListed(folder: string): boolean {
    return this.#folders.get(folder)?.rules !== undefined;
  }

  /** How to list a folder whose parent is in the tree. */
  request(path: string): FolderRequest {
    if (path) return { path, inherited: this.#folders.get(parentOf(path))?.rules };
    this.#above = rulesAbove(this.root);
    return { path, inherited: this.#above.rules };
  }

  /** The folders whose rules came from a file that has changed since. */
  outdatedFolders(): string[] {
    const sources = [...this.#outside, ['', this.#above?.outside ?? []] as const];
    return sources
      .filter(([, files]) => files.some(([path, stamp]) => stampOf(path) !== stamp))
      .map(([path]) => path);
  }

  watch(folder: string): void {
    if (this.watcher.watch(folder)) this.blind.delete(folder);
    else this.blind.add(folder);
  }

  /** Takes a folder's listing. Gives the folders in it that need one too: all with `deep`, else new or changed ones. */
  accept(listing: Listing, deep: boolean): FolderRequest[] {
    const { path, fault, rules, outside } = listing;
    const folder = this.#folders.get(path);
    if (!folder) return [];
    if (fault || (path && !folder.rules && this.files.size >= this.maxFiles)) {
      this.#fail(path, folder, fault);
      return [];
    }
    const rulesChanged = !deep && JSON.stringify(rules) !== JSON.stringify(folder.rules);
    folder.rules = rules;
    if (outside?.length) this.#outside.set(path, outside);
    else this.#outside.delete(path);
    this.files.remove(path);

    const before = folder.children;
    folder.children = new Set();
    const further = this.#update(path, folder, listing, deep || rulesChanged);
    for (const child of before) if (!folder.children.has(child)) this.#drop(child);
    return further;
  }

  /** Looks at some entries of a listed folder. Gives those that are folders, which may have been replaced. */
  inspect(path: string, names: string[]): FolderRequest[] {
    const folder = this.#folders.get(path);
    if (!folder?.rules) return [];
    const paths = names.map((name) => childOf(path, name));
    for (const child of paths) folder.children.delete(child);
    const further = this.#update(path, folder, inspectEntries(this.root, path, names, folder.rules), true);
    for (const child of paths) if (!folder.children.has(child)) this.#drop(child);
    return further;
  }

  #update(parent: string, folder: Folder, entries: Entries, deep: boolean): FolderRequest[] {
    const further: FolderRequest[] = [];
    eachEntry(parent, entries, (path, kind, stamp) => {
      const known = this.files.get(path);
      // The entry's own string, so that each path is kept once.
      folder.children.add(known?.path ?? path);
      if (kind === 'folder') {
        if (known) this.files.remove(path);
        if (deep || !this.has(path)) further.push({ path, inherited: folder.rules });
        if (!this.has(path)) this.#folders.set(path, { children: new Set() });
        return;
      }
      if (!known && this.has(path)) this.#drop(path);
      if (kind !== 'file') return this.files.leaveOut(path, kind);
      if (known?.matches(stamp)) return;
      if (stamp.linked && (known || stamp.young)) this.changedLinks.add(stamp.ino);
      this.files.put(new FileEntry(known?.path ?? path, stamp));
    });
    return further;
  }

  #fail(path: string, folder: Folder, fault: Listing['fault']): void {
    for (const child of folder.children) this.#drop(child);
    folder.children.clear();
    folder.rules = undefined;
    // The root may come back, a passing fault may pass, and a work tree may become a plain folder, all unseen.
    if (path === '' || fault === 'failed' || fault === 'work_tree') this.blind.add(path);
    else this.#drop(path);
    if (fault === 'gone') this.files.remove(path);
    else
      this.files.leaveOut(path, !fault ? 'overflow' : fault === 'work_tree' ? 'ignored_dirs' : 'unreadable');
  }

  #drop(path: string): void {
    this.files.remove(path);
    const folder = this.#folders.get(path);
    if (!folder) return;
    for (const child of folder.children) this.#drop(child);
    this.#folders.delete(path);
    this.#outside.delete(path);
    this.blind.delete(path);
    this.watcher.unwatch(path);
  }
}

/** Groups paths by their folder. */
export function namesByFolder(paths: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const names = groups.get(parentOf(path));
    if (names) names.push(nameOf(path));
    else groups.set(parentOf(path), [nameOf(path)]);
  }
  return groups;
}
