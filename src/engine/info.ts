// What `workspace_info` reports.
import { extname } from 'node:path/posix';
import { clip } from '../text/clip.js';
import type { Catalog } from '../catalog/catalog.js';
import type { RankedService } from '../search/ranked/service.js';
import type { WorkspaceInfo } from '../search/api.js';
import { capNotes } from '../search/page/coverage.js';
import type { Searchable } from '../search/verify/query.js';
import type { FileEntry } from '../catalog/file-entry.js';
import type { EngineSettings } from '../config/settings.js';

const MAX_LISTED = 15;
const MAX_IGNORED = 40;
const MAX_RULE_PROBLEMS = 5;

/** The commonest keys, each with its number of files. */
function commonest(files: readonly FileEntry[], keyOf: (path: string) => string): [string, number][] {
  const counts = new Map<string, number>();
  for (const { path } of files) {
    const key = keyOf(path);
    if (key) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_LISTED);
}

function watcherHealth({ sweeps, watcher, folders }: Catalog): WorkspaceInfo['watcher'] {
  const { advice } = watcher;
  if (sweeps)
    return {
      state: 'sweeping',
      freshness: 'Every finished write is seen: all files are checked before each answer.',
      advice,
    };
  if (advice && folders.unwatched.size > 0) {
    const freshness = `Every finished write is seen: ${folders.unwatched.size} folders have no watch, and are checked before each answer.`;
    return { state: 'sweeping', freshness, advice };
  }
  const late =
    "Dowser's own changes are seen at once, and others as soon as the system reports them, usually within 100 ms.";
  return {
    state: 'watching',
    freshness: watcher.events === 'ordered' ? 'Every finished write is seen.' : late,
  };
}

export async function workspaceInfo(
  engine: Searchable,
  settings: EngineSettings,
  ranked: RankedService,
  clients: number | undefined,
): Promise<WorkspaceInfo> {
  const { catalog, indexer } = engine;
  await indexer.restored;
  await catalog.fresh();
  const files = catalog.files.sorted();
  const ignored = catalog.files.ignoredFolders().toSorted((a, b) => a.length - b.length);
  const { ruleProblems } = catalog;
  const { layers, store } = indexer;
  const lines = ranked.info();
  const { workspace, ...own } = settings;
  return {
    workspace,
    file_count: files.length,
    total_bytes: catalog.files.bytes,
    ignored_dirs: ignored
      .slice(0, MAX_IGNORED)
      .map((path) => clip(path, 300))
      .sort(),
    languages: commonest(files, (path) => extname(path).toLowerCase()).map(([suffix, count]) => ({
      suffix,
      files: count,
    })),
    top_folders: commonest(files, (path) => path.slice(0, Math.max(0, path.indexOf('/')))).map(
      ([path, count]) => ({ path, files: count }),
    ),
    index: {
      state: indexer.state,
      ranked_state: lines.state,
      bytes: store.bytes,
      memory_bytes: layers.memoryBytes,
      files_indexed: files.length - layers.pending.size,
      files_pending: layers.pending.size,
      segments: layers.segments.length,
      ranked_bytes: lines.bytes,
      ranked_lines: lines.lines,
    },
    watcher: watcherHealth(catalog),
    settings: {
      cache_dir: own.cacheDir,
      index_bytes: own.indexBytes,
      ranked_index_bytes: own.rankedIndexBytes,
      csv_cache_bytes: own.csvCacheBytes,
      max_files: own.maxFiles,
    },
    daemon: {
      pid: process.pid,
      clients: clients ?? 1,
      rss_bytes: process.memoryUsage.rss(),
      shared: clients !== undefined,
    },
    notes: [
      ...(catalog.rootExists ? [] : ['The workspace folder is gone.']),
      ...(ignored.length > MAX_IGNORED ? [`ignored_dirs shows ${MAX_IGNORED} of ${ignored.length}.`] : []),
      ...ruleProblems.slice(0, MAX_RULE_PROBLEMS).map((problem) => clip(problem, 500)),
      ...(ruleProblems.length > MAX_RULE_PROBLEMS
        ? [`${ruleProblems.length} ignore files have such faults.`]
        : []),
      ...capNotes(engine),
      ...(store.trouble ? [store.trouble] : []),
    ],
  };
}
