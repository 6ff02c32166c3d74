// Dowser's own folders, where they lie inside the workspace. They hold the daemon's key and copies of files.
import paths from 'node:path';
import { DowserError } from '../base/errors.js';
import { loosely, pathInside } from './path-rules.js';
import { realPath } from './real-path.js';
import { rootsOf, underName, type RootSettings } from './roots.js';

export interface OwnFolderSettings extends RootSettings {
  cacheDir?: string;
  dataDir?: string;
}

/** As real paths from the root. They need not exist yet. */
export function ownFolders(settings: OwnFolderSettings): string[] {
  return rootsOf(settings).flatMap(({ name, folder: root }) =>
    [settings.cacheDir, settings.dataDir].flatMap((folder) => {
      const real = folder && realPath(root, folder, false);
      const inside = real ? pathInside(paths, root, real) : undefined;
      // Where the folder is the root itself, only the part that Dowser writes is its own.
      return inside === undefined ? [] : [underName(name, inside || 'workspaces')];
    }),
  );
}

export function isOwn(own: readonly string[], relative: string): boolean {
  return own.some((folder) => `${loosely(relative)}/`.startsWith(`${loosely(folder)}/`));
}

export function ownFolderRefusal(path: string): DowserError {
  return new DowserError(
    'refused',
    `${path} belongs to Dowser's own cache or data folder, which no tool reads or changes. Name other files.`,
  );
}
