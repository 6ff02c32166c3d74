// Brings the index up to date on request, trusting nothing that the watcher said.
import type { CallOptions } from '../base/call.js';
import { parentOf } from '../base/sorted-paths.js';
import type { ReindexReply } from '../search/api.js';
import { capNotes } from '../search/page/coverage.js';
import type { Searchable } from '../search/verify/query.js';
import { Scope } from '../catalog/scope.js';

export async function reindex(
  engine: Searchable,
  { subdir, full = false }: { subdir?: string; full?: boolean },
  { onProgress, signal }: CallOptions,
): Promise<ReindexReply> {
  const { catalog, indexer } = engine;
  const started = performance.now();
  onProgress?.({ done: 0, message: 'Looking for changes' });
  const walkedNow = catalog.firstWalk;
  const scope = await Scope.resolve(catalog, { subdir }, signal);
  if (!walkedNow && !catalog.sweeps) {
    catalog.distrust(catalog.folders.has(scope.realSubdir) ? scope.realSubdir : parentOf(scope.realSubdir));
    await catalog.fresh();
  }
  // The old segments go on serving searches until their files are in new ones.
  const read = await indexer.reindex(() => (full ? catalog.files.under(scope.realSubdir) : []), onProgress);
  return {
    files: catalog.files.under(scope.realSubdir).length,
    files_indexed: read.length,
    bytes_indexed: read.reduce((sum, { size }) => sum + size, 0),
    index_bytes: indexer.store.bytes,
    seconds: Math.round(performance.now() - started) / 1000,
    notes: [
      ...(scope.live && subdir && scope.subdir === scope.realSubdir
        ? [`${subdir} is ignored, so it is never indexed. Searches that name it scan it live.`]
        : []),
      ...capNotes(engine),
      ...(indexer.store.trouble ? [indexer.store.trouble] : []),
    ],
  };
}
