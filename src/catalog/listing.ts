// Lists folders and sorts their entries by the rules of what is in the workspace. Any thread can run this.
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { faultOf } from '../workspace/failures.js';
import { childOf } from '../base/sorted-paths.js';
import { isLinkedWorkTree, rulesIn, type FoundRules } from './ignore-files.js';
import { ignoreTest, type IgnoreRules } from './ignore-rules.js';
import { isInGit } from '../workspace/path-rules.js';
import { isScratchName } from '../workspace/scratch-name.js';
import { isSecret } from '../workspace/secrets.js';

const KINDS = [
  'file',
  'folder',
  'ignored_files',
  'ignored_dirs',
  'secret',
  'ignored_secret',
  'symlink',
  'special',
  'unreadable',
] as const;
export type EntryKind = (typeof KINDS)[number];

/** What tells one state of a file from another. Size and mtime alone can survive an edit. */
export interface Stamp {
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  ino: number;
  /** The file changed so lately that a further write could leave the same stamp. */
  young: boolean;
  /** It has other names, through which it can change without an event for this one. */
  linked: boolean;
}

export interface FolderRequest {
  path: string;
  /** The parent's rules; without them nothing is ignored. */
  inherited?: IgnoreRules;
}

export interface Entries {
  /** Joined by `/`: one string crosses between threads much faster than many. */
  names: string;
  /** FIELDS numbers for each name. */
  fields: number[];
}

export interface Listing extends Entries, Partial<FoundRules> {
  path: string;
  /** `failed` may pass, as when descriptors run out; `unreadable` stays until the folder changes. */
  fault?: 'gone' | 'unreadable' | 'failed' | 'work_tree';
}

const FIELDS = 6;
/** The kernel's clock ticks at least this often. Whole seconds betray a file system that ticks in one or two. */
const [FINE_TICK_MS, COARSE_TICK_MS] = [25, 2000];

/** Looks at some entries of a folder. Those that are gone, or are never shown, are left out. */
export function inspectEntries(root: string, folder: string, names: string[], rules?: IgnoreRules): Entries {
  const ignored = rules && ignoreTest(rules, folder);
  const prefix = join(root, folder, '/');
  const kept: string[] = [];
  const fields: number[] = [];
  for (const name of names) {
    if (isScratchName(name) || (name.startsWith('.') && isInGit(name))) continue;
    let stats;
    try {
      stats = lstatSync(prefix + name, { throwIfNoEntry: false });
      // A name that is not UTF-8 was listed with U+FFFD, under which it cannot be found.
      if (!stats && !name.includes('\ufffd')) continue;
    } catch (error) {
      if (faultOf(error) === 'gone') continue;
    }
    let kind: EntryKind;
    if (!stats) kind = 'unreadable';
    else if (stats.isDirectory()) kind = ignored?.(name, true) ? 'ignored_dirs' : 'folder';
    else if (!stats.isFile()) kind = stats.isSymbolicLink() ? 'symlink' : 'special';
    else if (isSecret(childOf(folder, name))) kind = ignored?.(name, false) ? 'ignored_secret' : 'secret';
    else kind = ignored?.(name, false) ? 'ignored_files' : 'file';
    const { size = 0, mtimeMs = 0, ctimeMs = 0, ino = 0, nlink = 1 } = stats ?? {};
    const young = Math.abs(Date.now() - ctimeMs) < (ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
    kept.push(name);
    fields.push(KINDS.indexOf(kind), size, mtimeMs, ctimeMs, ino, Number(young) + (nlink > 1 ? 2 : 0));
  }
  return { names: kept.join('/'), fields };
}

export function eachEntry(
  folder: string,
  { names, fields }: Entries,
  visit: (path: string, kind: EntryKind, stamp: Stamp) => void,
): void {
  if (names === '') return;
  const prefix = folder && `${folder}/`;
  names.split('/').forEach((name, index) => {
    const at = index * FIELDS;
    const flags = fields[at + 5];
    // Joining gives a flat string, which takes less memory and compares faster than a concatenation.
    visit([prefix, name].join(''), KINDS[fields[at]], {
      size: fields[at + 1],
      mtimeMs: fields[at + 2],
      ctimeMs: fields[at + 3],
      ino: fields[at + 4],
      young: (flags & 1) !== 0,
      linked: (flags & 2) !== 0,
    });
  });
}

function listFolder(root: string, { path, inherited }: FolderRequest): Listing {
  const empty = { path, names: '', fields: [] };
  try {
    const names = readdirSync(join(root, path));
    if (inherited && path && names.includes('.git') && isLinkedWorkTree(join(root, path))) {
      return { ...empty, fault: 'work_tree' };
    }
    const found = inherited && rulesIn(root, path, inherited, names);
    return { path, ...found, ...inspectEntries(root, path, names, found?.rules) };
  } catch (error) {
    return { ...empty, fault: faultOf(error) };
  }
}

export function listFolders({ root, folders }: { root: string; folders: FolderRequest[] }): Listing[] {
  return folders.map((folder) => listFolder(root, folder));
}
