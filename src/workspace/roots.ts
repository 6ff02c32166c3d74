// Which of several roots a path belongs to. Each root is a top folder that bears its name: `api/src/x.ts`.
import paths from 'node:path';
import { sameName } from '../config/roots.js';
import type { Roots } from '../config/settings.js';
import { isForeignShare, pathInside } from './path-rules.js';
import { realPath } from './real-path.js';

export interface RootSettings {
  /** The real path of the root, where there is only one. */
  workspace: string;
  roots?: Roots;
  clusterUrls?: string[];
}

export interface Root {
  /** `''` for a workspace that is served alone. */
  name: string;
  folder: string;
}

/** What makes a path start elsewhere than in the workspace, though it is not absolute. */
export const ANCHOR = /^(?:~|[a-z]:|file:)(?=[\\/])/i;

/** The local ones. Beside a cluster there may be none. */
export function rootsOf({ workspace, roots = {}, clusterUrls = [] }: RootSettings): Root[] {
  const named = Object.entries(roots).map(([name, folder]) => ({ name, folder }));
  return named.length + clusterUrls.length > 0 ? named : [{ name: '', folder: workspace }];
}

export function foldersOf(settings: RootSettings): string[] {
  return rootsOf(settings).map(({ folder }) => folder);
}

/** All that is served, in words. */
export function describeRoots(settings: RootSettings): string {
  const published = settings.clusterUrls?.length ? ["the cluster's repositories"] : [];
  return [...foldersOf(settings), ...published].join(', ');
}

export function hasRoots(settings: RootSettings): boolean {
  return rootsOf(settings).at(0)?.name !== '';
}

/** The first name of a relative path, and the rest. Both are empty for the top itself. */
export function splitTop(path: string): [name: string, rest: string] {
  const [, name, rest] = /^(?:\.(?:[\\/]+|$))*([^\\/]*)[\\/]*(.*)$/s.exec(path)!;
  return [name, rest];
}

/** Whether a path names the list of roots, which is no folder on the disk. */
export function isTop(settings: RootSettings, path: string): boolean {
  return hasRoots(settings) && splitTop(path.trim()).join('') === '';
}

/** Whether a path can only be a published repository's: it is relative, and starts with no local root's name. */
export function isPublished(settings: RootSettings, path: string): boolean {
  const [name] = splitTop(path);
  const relative = !paths.isAbsolute(path) && !ANCHOR.test(path) && name.trim() !== '' && name !== '..';
  return Boolean(settings.clusterUrls?.length) && relative && !named(rootsOf(settings), name);
}

export function named<Item extends { name: string }>(items: readonly Item[], name: string): Item | undefined {
  return items.find((item) => sameName(item.name, name));
}

/** The first root that an absolute path enters. Where its links lead from there is for the guard to judge. */
export function rootEntered(roots: readonly Root[], absolute: string): Root | undefined {
  const near = roots.filter(({ folder }) => !isForeignShare(paths, folder, absolute));
  if (near.length === 0) return undefined;
  let at = paths.parse(absolute).root;
  for (const name of absolute.slice(at.length).split(paths.sep)) {
    at = paths.join(at, name);
    const real = realPath(near[0].folder, at, false);
    if (real === undefined) break;
    const root = near.find(({ folder }) => pathInside(paths, folder, real) !== undefined);
    if (root) return root;
  }
  return undefined;
}

/** A root's own path as clients know it. */
export function underName(name: string, path: string): string {
  return name && path ? `${name}/${path}` : name || path;
}
