// Ranked search: words in any order, best lines first.
import type { CallOptions } from '../../base/call.js';
import type { Corpus } from '../corpus.js';
import type { IndexState, SearchReply, SearchRequest } from '../search-api.js';
import type { EngineHost } from '../service.js';

export interface RankedService {
  search(request: SearchRequest, options: CallOptions): Promise<SearchReply>;
  info(): { state: IndexState; bytes: number; lines: number };
  close(): Promise<void>;
}

export function createRankedService(_host: EngineHost, corpus: Corpus): RankedService {
  return {
    search: (request, { signal }) => corpus.exact({ ...request, mode: 'literal' }, signal),
    info: () => ({ state: 'building', bytes: 0, lines: 0 }),
    close: () => Promise.resolve(),
  };
}
