// The engine's methods for files: those that need the catalog.
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Service } from '../base/call.js';
import type { Catalog } from '../catalog/catalog.js';
import { whyNotIndexed } from '../catalog/why-not-indexed.js';
import type { EngineSettings } from '../config/settings.js';
import { clip } from '../text/clip.js';
import { clearLitter } from './edit/litter.js';
import { protection } from '../workspace/guard.js';
import { isOwn } from '../workspace/own-folders.js';
import { isScratchName } from '../workspace/scratch-name.js';
import type { FileMethods } from './api.js';
import { closest, withFolders } from '../catalog/closest.js';
import { drawTree } from './tree.js';

/** About 1,500 tokens. */
const TREE_CHARS = 5900;
const IGNORED_CHARS = 200;

export function createFileService(
  catalog: Catalog,
  settings: EngineSettings,
  background: boolean,
): Service<FileMethods> {
  const closing = new AbortController();
  const tidying = background ? clearLitter(settings, closing.signal) : undefined;
  return {
    handlers: {
      async projectTree({ path, max_depth }) {
        await catalog.fresh();
        return projectTree(catalog, path, max_depth);
      },
      async indexStatus({ path }) {
        await catalog.fresh();
        const reason = whyNotIndexed(catalog, path);
        return { indexed: reason === undefined, reason };
      },
      async closestPaths({ path }) {
        await catalog.fresh();
        return closest(path, [
          ...(await siblings(settings.workspace, path)).filter(
            (sibling) => !isOwn(catalog.ownFolders, sibling),
          ),
          ...withFolders(catalog.files.sorted()),
        ]);
      },
    },
    async close() {
      closing.abort();
      await tidying;
    },
  };
}

function projectTree(catalog: Catalog, folder: string, maxDepth: number): string {
  const prefix = folder && `${folder}/`;
  const paths = catalog.files.under(folder).map((file) => file.path.slice(prefix.length));
  if (paths.length === 0) {
    const reason = folder && whyNotIndexed(catalog, folder);
    return `${folder || '.'}/ holds no searchable files${reason ? ` (${reason})` : ''}. list_directory shows what is in it.`;
  }
  const ignored = catalog.files.ignoredFolders().filter((path) => path.startsWith(prefix));
  const notes = ['(n) counts the files at any depth.'];
  if (ignored.length > 0) notes.push(`Ignored, so left out: ${clip(ignored.join(', '), IGNORED_CHARS)}.`);
  const foldNote = 'Some names are folded into counts: pass a folder as subdir to open it.';
  const { text, folded } = drawTree(
    folder || '.',
    paths,
    maxDepth,
    TREE_CHARS - [...notes, foldNote].join(' ').length,
  );
  return `${text}\n${[...notes, ...(folded ? [foldNote] : [])].join(' ')}`;
}

/** What lies beside a missing path on the disk, which for a log or a data file is often outside the catalog. */
async function siblings(workspace: string, path: string): Promise<string[]> {
  const folder = posix.dirname(path);
  const names = await readdir(join(workspace, folder)).catch(() => []);
  return names
    .filter((name) => !isScratchName(name))
    .map((name) => posix.join(folder, name))
    .filter((sibling) => !protection(sibling, false));
}
