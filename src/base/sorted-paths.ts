// Helpers for relative paths with `/`, and for lists that are sorted by path. The order is plain string order, in which
// all the files below a folder are next to each other.

/**
 * Separates paths that are joined into one string. No path contains it, and unlike NUL it needs no escaping in JSON.
 */
export const BETWEEN = '//';

export interface HasPath {
  readonly path: string;
}

/** The paths from `from` up to but not including `to`. Without `to`, the range has no end. */
export interface PathRange {
  from: string;
  to?: string;
}

export function byPath(a: HasPath, b: HasPath): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

/** In a list sorted by path, the index of the first item whose path is equal to `path` or comes after it. */
export function lowerBound(items: readonly HasPath[], path: string): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (items[middle].path < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The start and end indexes, as for `slice`, of the items of a sorted list that lie in a range. */
export function boundsOf(items: readonly HasPath[], { from, to }: PathRange): [number, number] {
  return [from ? lowerBound(items, from) : 0, to === undefined ? items.length : lowerBound(items, to)];
}

/** The range of all paths below a folder. The empty folder name stands for the root. */
export function folderRange(folder: string): PathRange {
  // `0` follows `/` in ASCII, so `src0` is the first string after all that start with `src/`.
  return folder ? { from: `${folder}/`, to: `${folder}0` } : { from: '' };
}

/** The range that contains exactly one path. */
export function fileRange(path: string): PathRange {
  return { from: path, to: `${path}\0` };
}

export function inRange({ from, to }: PathRange, path: string): boolean {
  return path >= from && (to === undefined || path < to);
}

/** The folder that contains a path, or `''` for a path directly in the root. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** The number of a path's parts. The root, which is '', has none. */
export function depthOf(path: string): number {
  return path ? path.split('/').length : 0;
}
