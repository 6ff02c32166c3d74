// Requests and replies of the engine's methods for files.

/** `path` is relative to the root, and has been through the guard. */
export interface FileMethods {
  projectTree(request: { path: string; max_depth: number }): string;
  indexStatus(request: { path: string }): { indexed: boolean; reason?: string };
  closestPaths(request: { path: string }): string[];
}
