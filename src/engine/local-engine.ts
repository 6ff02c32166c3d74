// The engine that owns one workspace, in this process.
import type { CallOptions, Handlers } from '../base/call.js';
import type { Logger } from '../base/log.js';
import type { EngineSettings } from '../config/settings.js';
import { workspaceFolder } from '../config/workspace-key.js';
import { Activity } from '../index/activity.js';
import type { Engine, EngineMethods, Method, ReplyOf, RequestOf } from './api.js';
import { Catalog } from '../catalog/catalog.js';
import { createLogService } from '../logs/service.js';
import { createFileService } from '../files/service.js';
import { Indexer } from '../index/ngram/indexer.js';
import { workspaceInfo } from './info.js';
import { listFiles } from '../search/paths/list-files.js';
import { zeroResultHints } from '../search/hints/hints.js';
import { createRankedService } from '../search/ranked/service.js';
import { reindex } from './reindex.js';
import type { SearchReply, SearchRequest } from '../search/api.js';
import { emptyScopeNote, ignoredAdvice } from '../search/page/coverage.js';
import { createCorpus } from '../search/corpus-adapter.js';
import { Lanes } from '../search/verify/lanes.js';
import { createTableService } from '../tables/service.js';

export interface LocalEngineOptions {
  log: Logger;
  /** Whether to watch and build indexes for later calls. False in a process that makes one call and ends. */
  background: boolean;
  /** Given by a daemon: how many fronts are attached. */
  clients?: () => number;
}

/** Returns at once; loading and indexing go on behind the first calls. */
export function createLocalEngine(
  settings: EngineSettings,
  { log, background, clients }: LocalEngineOptions,
): Engine {
  const root = settings.workspace;
  const cacheFolder = workspaceFolder(settings.cacheDir, root);
  const lanes = new Lanes();
  const catalog = new Catalog({
    root,
    cacheDir: settings.cacheDir,
    dataDir: settings.dataDir,
    maxFiles: settings.maxFiles,
    watch: background,
    offload: (folders) => lanes.quick({ servedMs: 0 }, 'listFolders', () => ({ root, folders })),
    log,
  });
  const indexer = new Indexer(catalog, { cacheFolder, maxBytes: settings.indexBytes, background, log });
  const searchable = { catalog, indexer, lanes };
  const activity = new Activity();
  const idle = (): Promise<void> => indexer.settled().then(() => activity.idle());
  const shared = { catalog, log, background, idle };
  const corpus = createCorpus(searchable);
  const ranked = createRankedService({ ...shared, maxBytes: settings.rankedIndexBytes }, corpus);
  const files = createFileService(catalog, settings, background);
  const logs = createLogService(settings);
  const tables = createTableService({ ...shared, cacheFolder, cacheBytes: settings.csvCacheBytes });

  async function search(request: SearchRequest, options: CallOptions): Promise<SearchReply> {
    const reply = await (request.mode === 'ranked'
      ? ranked.search(request, options)
      : corpus.exact(request, options.signal));
    if (reply.coverage.files_in_scope === 0) {
      reply.notes.unshift(emptyScopeNote(request) + ignoredAdvice(reply.coverage.skipped));
    }
    if (reply.total === 0 && !reply.partial && !request.cursor) {
      reply.notes.push(...(await zeroResultHints(catalog, corpus, request, options.signal)));
    }
    return reply;
  }

  const handlers: Handlers<EngineMethods> = {
    ...files.handlers,
    ...logs.handlers,
    ...tables.handlers,
    search: (request, options) => activity.during(search(request, options)),
    listFiles: (request, { signal }) => activity.during(listFiles(catalog, request, signal)),
    info: () => workspaceInfo(searchable, settings, ranked, clients?.()),
    reindex: (request, options) => reindex(searchable, request, options),
    touch({ paths }) {
      // The catalog takes a path at its word, and an empty, `.` or `..` part would corrupt it.
      for (const path of paths) if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(path)) catalog.touch(path);
      return Promise.resolve(null);
    },
  };

  return {
    call<M extends Method>(method: M, request: RequestOf<M>, options: CallOptions = {}): Promise<ReplyOf<M>> {
      return (handlers[method] as (request: RequestOf<M>, options: CallOptions) => Promise<ReplyOf<M>>)(
        request,
        options,
      );
    },
    async close() {
      await Promise.all([
        catalog.close(),
        ranked.close(),
        files.close(),
        logs.close(),
        tables.close(),
        indexer.close(),
      ]);
      await lanes.close();
    },
  };
}
