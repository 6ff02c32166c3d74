// Draws a tree of files that fits a budget. Every folder and list of names competes for room, large and shallow
// folders first, and whatever loses is folded into a count.
import { counted } from '../text/amounts.js';
import type { TreeRequest } from './api.js';

interface Folder {
  name: string;
  depth: number;
  parent?: Folder;
  folders: Map<string, Folder>;
  files: string[];
  /** Files at any depth. */
  total: number;
  shown: boolean;
  childrenShown: number;
  /** The files whose names are shown. */
  named: string[];
}

/** Something that can be shown: a folder's own line, or more of the names in it. */
interface Claim {
  folder: Folder;
  files?: string[];
  worth: number;
}

/** A level down is worth as much as being this many times smaller. */
const DEPTH_PENALTY = 8;
/** The first names in the root (README, package.json) say more than any folder does. */
const ROOT_FILES = 25;
/** The most that the line which counts what a folder leaves out can take. */
const FOLD_CHARS = 32;

const newFolder = (name: string, parent?: Folder): Folder => {
  const depth = parent ? parent.depth + 1 : 0;
  return {
    name,
    depth,
    parent,
    folders: new Map(),
    files: [],
    total: 0,
    shown: !parent,
    childrenShown: 0,
    named: [],
  };
};

/** Quoted if it could be taken for two names or two lines. */
const label = (name: string): string => (/, |\p{Cc}|^\s/u.test(name) ? JSON.stringify(name) : name);
const indent = (depth: number): string => '  '.repeat(depth);
const heading = (folder: Folder): string => `${indent(folder.depth)}${label(folder.name)}/ (${folder.total})`;

/** `paths` are sorted, and relative to the folder at the top. */
export function drawTree(
  paths: string[],
  { title, indent: margin = 0, max_depth: maxDepth, max_chars: maxChars }: TreeRequest,
): { text: string; folded: boolean } {
  const root = { ...newFolder(title), depth: margin };
  for (const path of paths) {
    const names = path.split('/');
    const file = names.pop()!;
    let folder = root;
    root.total++;
    for (const next of names.slice(0, maxDepth)) {
      if (!folder.folders.has(next)) folder.folders.set(next, newFolder(next, folder));
      folder = folder.folders.get(next)!;
      folder.total++;
    }
    if (names.length < maxDepth) folder.files.push(file);
  }

  const folded = grant(root, maxChars - heading(root).length);
  return { text: [...linesOf(root)].join('\n'), folded };
}

/** Marks what is shown, and returns whether anything did not fit. */
function grant(root: Folder, room: number): boolean {
  let folded = false;
  for (const { folder, files } of [...claimsIn(root)].sort((a, b) => b.worth - a.worth)) {
    const holder = files ? folder : folder.parent!;
    const margin = indent(holder.depth + 1).length;
    const names = files?.reduce((sum, file) => sum + label(file).length + 2, 0);
    const own =
      names === undefined ? heading(folder).length + 1 : names + (folder.named.length > 0 ? 0 : margin);
    // A folder that is partly shown pays for the line that counts the rest, and is paid back once it is whole.
    const [size, taken] = [holder.folders.size + holder.files.length, files?.length ?? 1];
    const fold = (shown: number): number => (shown > 0 && shown < size ? margin + FOLD_CHARS : 0);
    const cost = own + fold(holder.childrenShown + taken) - fold(holder.childrenShown);
    if (!holder.shown || cost > room) {
      folded = true;
      continue;
    }
    room -= cost;
    holder.childrenShown += taken;
    if (files) folder.named = folder.named.concat(files);
    else folder.shown = true;
  }
  return folded;
}

function* claimsIn(folder: Folder): Generator<Claim> {
  const worth = folder.total / DEPTH_PENALTY ** folder.depth;
  if (folder.parent) {
    // Every top folder is named before anything inside one.
    yield { folder, worth: !folder.parent.parent ? 2 ** 32 + worth : worth };
    // A few names out of hundreds would tell nothing, so a folder's files come all together or not at all.
    const count = folder.files.length;
    if (count > 0) yield { folder, files: folder.files, worth: worth / DEPTH_PENALTY / count };
  } else {
    const dotted = (name: string): number => Number(name.startsWith('.'));
    for (const [rank, file] of folder.files.toSorted((a, b) => dotted(a) - dotted(b)).entries()) {
      yield { folder, files: [file], worth: rank < ROOT_FILES ? 2 ** 33 : worth / DEPTH_PENALTY ** 2 / rank };
    }
  }
  for (const child of folder.folders.values()) yield* claimsIn(child);
}

function* linesOf(folder: Folder): Generator<string> {
  yield heading(folder);
  if (folder.childrenShown === 0) return;
  const margin = indent(folder.depth + 1);
  if (folder.named.length > 0) yield margin + folder.named.map(label).join(', ');
  const shown = [...folder.folders.values()].filter((child) => child.shown);
  for (const child of shown) yield* linesOf(child);
  const [folders, files] = [folder.folders.size - shown.length, folder.files.length - folder.named.length];
  const rest = [folders && counted(folders, 'folder'), files && counted(files, 'file')].filter(Boolean);
  if (rest.length > 0) yield `${margin}+ ${rest.join(', ')}`;
}
