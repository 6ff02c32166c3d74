// Reads the lines around matches.
import { clip } from '../../text/clip.js';
import { readChunks, readRanges, type ChunkVisitor } from '../../text/chunks.js';
import { threadKernel } from '../../text/kernel.js';
import { PREVIEW_CHARS } from '../../text/preview.js';
import { faultOf } from '../../workspace/failures.js';

export interface LinesWanted {
  /** Absolute. */
  path: string;
  size: number;
  /** In rising order. */
  lines: number[];
  /** The blocks that hold them, where the index knows. */
  ranges?: number[];
}

export interface LinesTask {
  files: LinesWanted[];
  encoding?: string;
  whole: boolean;
}

function linesOf(
  { path, size, lines, ranges }: LinesWanted,
  { encoding, whole }: LinesTask,
): Map<number, string> {
  const kernel = threadKernel();
  const found = new Map<number, string>();
  let line = 1;
  const visit: ChunkVisitor = (start, end) => {
    const chunk = kernel.bytes.subarray(start, end);
    const feeds = kernel.api.countNewlines(start, end);
    const next = line + feeds;
    for (let at = 0; at < chunk.length && lines[found.size] <= next; line++) {
      const feed = chunk.indexOf(10, at);
      const stop = feed < 0 ? chunk.length : feed;
      if (line === lines[found.size]) {
        const text = chunk.toString('utf8', at, stop).replace(/\r$/, '');
        found.set(line, whole ? text : clip(text.trim(), PREVIEW_CHARS));
      }
      at = stop + 1;
    }
    line = next;
    return found.size < lines.length;
  };
  try {
    if (ranges) readRanges(path, ranges, (first) => (line = first), visit);
    else readChunks(path, { size, encoding }, visit);
  } catch (error) {
    // The file was there for the search a moment ago. Its match is shown without context.
    faultOf(error);
  }
  return found;
}

export function readLines(task: LinesTask): Map<number, string>[] {
  return task.files.map((file) => linesOf(file, task));
}
