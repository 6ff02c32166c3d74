// A subfolder as a workspace, answered by the engine of the repository around it.
import { fileClass } from '../catalog/file-class.js';
import type { SearchRequest } from '../search/api.js';
import type { Engine, Method } from './api.js';
import { respellError, respellReply } from './respell.js';

/** These take a `base`. The others work on one file, which the repository's index would not speed up. */
const SCOPED: Method[] = [
  'search',
  'listFiles',
  'findSymbol',
  'findReferences',
  'outline',
  'reindex',
  'info',
];

/** `own` is the subfolder's own engine, for what the other would answer differently. It takes over both. */
export function createSubfolderEngine(repository: Engine, base: string, own: Engine): Engine {
  let indexed: Promise<{ indexed: boolean }> | undefined;
  // Below a folder such as test/, the repository ranks all files alike.
  const ranksAlike = fileClass(`${base}/x`, 0) === 0;
  const spelling = { path: (path: string): string => path.slice(base.length + 1) || '.', given: {} };
  return {
    async call(method, request, call) {
      const ranks = method === 'search' && (request as SearchRequest).order !== 'path';
      const fits = SCOPED.includes(method) && (ranksAlike || !ranks);
      // A folder that its repository ignores has rules of its own.
      if (!fits || !(await (indexed ??= repository.call('indexStatus', { path: base }))).indexed)
        return own.call(method, request, call);
      try {
        return respellReply(await repository.call(method, { ...request, base }, call), spelling);
      } catch (error) {
        throw respellError(error, spelling, {});
      }
    },
    async close() {
      await Promise.all([repository.close(), own.close()]);
    },
  };
}
