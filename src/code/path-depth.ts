// How deep a path lies in the workspace.

/** The number of a path's parts. The root, which is '', has none. */
export function depthOf(path: string): number {
  return path ? path.split('/').length : 0;
}
