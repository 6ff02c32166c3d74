// Lists the files of a scope from the catalog.
import { extname } from 'node:path/posix';
import { lowerBound } from '../../base/sorted-paths.js';
import { clip } from '../../text/clip.js';
import type { Catalog } from '../../catalog/catalog.js';
import { openCursor, sealCursor, staleCursor } from '../../base/cursor.js';
import { matchNames } from './fuzzy.js';
import type { ListReply, ListRequest } from '../api.js';
import { ignoredAdvice } from '../page/coverage.js';
import { withinReply } from '../page/present.js';
import { Scope } from '../../catalog/scope.js';
import type { FileEntry } from '../../catalog/file-entry.js';

const DEFAULT_RESULTS = 50;

function ordered(files: readonly FileEntry[], { query, sort }: ListRequest): readonly FileEntry[] {
  const matching = query?.trim() ? matchNames(files, query) : files;
  if (sort === 'size') return matching.toSorted((a, b) => b.size - a.size);
  return sort === 'modified' ? matching.toSorted((a, b) => b.mtimeMs - a.mtimeMs) : matching;
}

function emptyNote({ pattern = '*', query }: ListRequest): string {
  const asked = [
    pattern !== '*' && `the pattern ${clip(pattern, 300)}`,
    query && `the query ${clip(query, 300)}`,
  ].filter(Boolean);
  if (asked.length === 0) return 'There are no files here.';
  const advice = /[*?[{]/.test(pattern) ? '' : ' For a part of a name, use query.';
  return `No file matches ${asked.join(' and ')}.${advice}`;
}

export async function listFiles(
  catalog: Catalog,
  request: ListRequest,
  signal?: AbortSignal,
): Promise<ListReply> {
  const { subdir = '.', pattern = '*', query, sort = 'path', include_ignored = false, cursor } = request;
  const identity = [subdir, pattern, query, sort, include_ignored];
  const state = cursor ? openCursor(identity, cursor) : undefined;
  const scope = await Scope.resolve(catalog, { ...request, glob: pattern }, signal);
  const files = ordered(scope.files(), request);

  let first = 0;
  if (state) {
    const [offset, lastPath] = state;
    // In path order the last path is a place of its own. In any other, it has to be where it was.
    first = sort === 'path' && !query ? lowerBound(files, `${lastPath}\0`) : Number(offset);
    if ((sort !== 'path' || query) && files[first - 1]?.path !== lastPath) throw staleCursor();
  }
  const result = withinReply(
    files.slice(first, first + (request.max_results ?? DEFAULT_RESULTS)).map(({ path, size }) => ({
      path,
      size_kb: Math.round((size / 1024) * 100) / 100,
      suffix: extname(path),
    })),
  );
  const end = first + result.length;
  return {
    result,
    total: files.length,
    next_cursor: end < files.length ? sealCursor(identity, [end, files[end - 1].path]) : undefined,
    notes: files.length === 0 ? [emptyNote(request) + ignoredAdvice(scope.tally().skipped)] : [],
  };
}
