// The engine's methods for files: those that need the catalog or a worker.
import { readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { WorkerPool } from '../../pool/worker-pool.js';
import { clip } from '../../text/clip.js';
import { clearLitter } from '../../workspace/edit/litter.js';
import { guardPath, protection } from '../../workspace/guard.js';
import { isScratchName } from '../../workspace/scratch-name.js';
import type { CatalogView, EngineHost, Service } from '../service.js';
import { LOG_SECONDS, type FileMethods } from './api.js';
import { closest, withFolders } from './closest.js';
import type { summariseLog } from './log-job.js';
import { drawTree } from './tree.js';

/** About 1,500 tokens. */
const TREE_CHARS = 5900;
const IGNORED_CHARS = 200;

export function createFileService({ settings, catalog, background }: EngineHost): Service<FileMethods> {
  const pool = new WorkerPool<{ summariseLog: typeof summariseLog }>('logs', { maxThreads: 2 });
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
        const reason = catalog.whyNotIndexed(path);
        return { indexed: reason === undefined, reason };
      },
      async closestPaths({ path }) {
        await catalog.fresh();
        return closest(path, [
          ...(await siblings(settings.workspace, path)),
          ...withFolders(catalog.files()),
        ]);
      },
      async summariseLog({ path, allow_secrets, ...request }, options) {
        const file = guardPath({ workspace: settings.workspace, allowSecrets: allow_secrets }, path);
        return pool.run(
          'summariseLog',
          { ...request, file, deadline: Date.now() + LOG_SECONDS * 1000 },
          options,
        );
      },
    },
    async close() {
      closing.abort();
      await Promise.all([pool.close(), tidying]);
    },
  };
}

function projectTree(catalog: CatalogView, folder: string, maxDepth: number): string {
  const prefix = folder && `${folder}/`;
  const paths = catalog.files(folder).map((file) => file.path.slice(prefix.length));
  if (paths.length === 0) {
    const reason = folder && catalog.whyNotIndexed(folder);
    return `${folder || '.'}/ holds no searchable files${reason ? ` (${reason})` : ''}. list_directory shows what is in it.`;
  }
  const ignored = catalog.ignoredFolders().filter((path) => path.startsWith(prefix));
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
