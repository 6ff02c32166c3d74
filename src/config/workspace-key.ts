// Where one workspace's files go inside the cache and data folders.
import { createHash } from 'node:crypto';
import { join } from 'node:path';

/** A workspace's own folder under `base`, which is the cache folder or the data folder. */
export function workspaceFolder(base: string, workspace: string): string {
  return join(base, 'workspaces', createHash('sha256').update(workspace).digest('hex').slice(0, 16));
}
