// Notes that help after a search found nothing.
import type { Corpus } from '../corpus.js';
import type { SearchRequest } from '../search-api.js';
import type { EngineHost } from '../service.js';

export function zeroResultHints(
  host: EngineHost,
  corpus: Corpus,
  request: SearchRequest,
  signal?: AbortSignal,
): Promise<string[]> {
  void [host, corpus, request, signal];
  return Promise.resolve([]);
}
