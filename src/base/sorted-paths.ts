// Path order, and look-ups in lists that are in it. It is plain string order, which keeps a folder's files together.

/** Between paths. No path holds it, and JSON need not escape it. */
export const BETWEEN = '//';

export interface HasPath {
  readonly path: string;
}

/** The paths from `from` up to but not including `to`. */
export interface PathRange {
  from: string;
  to?: string;
}

export function byPath(a: HasPath, b: HasPath): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

/** The index of the first item whose path is not before `path`. */
export function lowerBound(items: readonly HasPath[], path: string): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (items[middle].path < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function boundsOf(items: readonly HasPath[], { from, to }: PathRange): [number, number] {
  return [from ? lowerBound(items, from) : 0, to === undefined ? items.length : lowerBound(items, to)];
}

export function folderRange(folder: string): PathRange {
  // `0` is the character after `/`.
  return folder ? { from: `${folder}/`, to: `${folder}0` } : { from: '' };
}

export function fileRange(path: string): PathRange {
  return { from: path, to: `${path}\0` };
}

export function inRange({ from, to }: PathRange, path: string): boolean {
  return path >= from && (to === undefined || path < to);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}
