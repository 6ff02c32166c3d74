// Turns found lines into a page of results: context added, and cut to the reply's budget.
import { join } from 'node:path';
import { REPLY_CHARS } from '../../base/call.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import type { Snapshot } from '../../index/ngram/layers.js';
import type { LineResult, SearchRequest } from '../api.js';
import { addBlock, readsByOffset } from '../plan/candidates.js';
import { readLines, type LinesWanted } from '../verify/context-job.js';
import type { Searchable } from '../verify/query.js';

/** What is left of a reply once its cursor, coverage and notes are in. */
const RESULT_CHARS = REPLY_CHARS - 4500;
const INLINE_BYTES = 4 * 1024 * 1024;

/** The first results that fit a reply as JSON. Their text is shorter still. */
export function withinReply<Result>(results: Result[]): Result[] {
  let room = RESULT_CHARS;
  const over = results.findIndex((result) => (room -= JSON.stringify(result).length + 1) < 0);
  return over < 0 ? results : results.slice(0, Math.max(1, over));
}

/** The blocks of an indexed file that hold these lines. */
function rangesOf({ segments, epoch }: Snapshot, file: FileEntry, lines: number[]): number[] | undefined {
  for (const segment of segments) {
    const slot = segment.slotOf(file, epoch);
    if (slot < 0) continue;
    const { firstBlock, blockLine } = segment.data;
    const ranges: number[] = [];
    for (
      let block = firstBlock[slot], next = 0;
      block < firstBlock[slot + 1] && next < lines.length;
      block++
    ) {
      const end = block + 1 < firstBlock[slot + 1] ? blockLine[block + 1] : Infinity;
      if (lines[next] < end) addBlock(ranges, segment.data, block);
      while (lines[next] < end) next++;
    }
    return ranges;
  }
  return undefined;
}

function numbers(from: number, to: number): number[] {
  return Array.from({ length: to - from + 1 }, (_, index) => from + index);
}

async function withContext(engine: Searchable, results: LineResult[], request: SearchRequest): Promise<void> {
  const { context = 0, encoding, whole_lines: whole = false } = request;
  const { catalog, indexer, lanes } = engine;
  const wanted = new Map<string, Set<number>>();
  for (const { path, line } of results) {
    const lines = wanted.get(path) ?? new Set();
    for (const near of numbers(Math.max(1, line - context), line + context)) lines.add(near);
    wanted.set(path, lines);
  }
  const snapshot = indexer.layers.snapshot();
  let bytes = 0;
  const files = [...wanted].map(([path, unsorted]): LinesWanted => {
    const lines = [...unsorted].sort((a, b) => a - b);
    const file = catalog.files.get(path);
    const ranges = file && readsByOffset(file, encoding) ? rangesOf(snapshot, file, lines) : undefined;
    bytes += ranges ? lines.length * 100 : (file?.size ?? Infinity);
    return { path: join(catalog.root, path), size: file?.size ?? 0, lines, ranges };
  });
  const task = { files, encoding, whole };
  const read =
    bytes < INLINE_BYTES ? readLines(task) : await lanes.quick({ servedMs: 0 }, 'readLines', () => task);
  const byPath = new Map([...wanted.keys()].map((path, index) => [path, read[index]]));
  for (const result of results) {
    const texts = (from: number, to: number): string[] =>
      numbers(from, to).flatMap((line) => byPath.get(result.path)!.get(line) ?? []);
    result.before = texts(result.line - context, result.line - 1);
    result.after = texts(result.line + 1, result.line + context);
  }
}

export async function present(
  engine: Searchable,
  results: LineResult[],
  request: SearchRequest,
): Promise<LineResult[]> {
  const fit = (page: LineResult[]): LineResult[] => (request.whole_lines ? page : withinReply(page));
  const page = fit(results);
  if (!request.context || page.length === 0) return page;
  await withContext(engine, page, request);
  const [first] = page;
  while (!request.whole_lines && JSON.stringify(first).length > RESULT_CHARS) {
    first.before?.shift();
    first.after?.pop();
  }
  return fit(page);
}
