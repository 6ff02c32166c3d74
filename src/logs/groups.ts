// Counts a log's entries by their masked message, in bounded memory.
import { clip } from '../text/clip.js';
import type { Entry } from './entry.js';
import { mask } from './mask.js';

export interface LogGroup {
  pattern: string;
  count: number;
  first_line: number;
  last_line: number;
  example: string;
  stack?: string[];
}

/** Real logs have some hundreds of patterns. With the two lengths below, this holds the groups to about 30 MB. */
export const MAX_GROUPS = 5000;
const MESSAGE_CHARS = 400;
const FRAME_CHARS = 200;

/** A slice of a string keeps the whole string alive, and ours are cut from large blocks of the log. */
const detached = (text: string): string => Buffer.from(text).toString();

export class Groups {
  total = 0;
  /** Entries that came after the table was full, and fit none of its patterns. */
  ungrouped = 0;
  readonly #groups = new Map<string, LogGroup>();

  add(entry: Entry): void {
    this.total++;
    // Cut after masking too, or ids of different lengths would move the cut.
    const parts = entry.summary().map((part) => clip(mask(clip(part, 4 * MESSAGE_CHARS)), MESSAGE_CHARS));
    const pattern = parts.join(' | ');
    const group = this.#groups.get(pattern);
    if (group) {
      group.count++;
      group.last_line = entry.line;
      if (!group.stack) exemplify(group, entry);
    } else if (this.#groups.size < MAX_GROUPS) {
      const [own, { line }] = [detached(pattern), entry];
      const fresh = { pattern: own, count: 1, first_line: line, last_line: line, example: '' };
      exemplify(fresh, entry);
      this.#groups.set(own, fresh);
    } else {
      this.ungrouped++;
    }
  }

  /** The most frequent first, then the earliest. */
  sorted(): LogGroup[] {
    return [...this.#groups.values()].sort((a, b) => b.count - a.count);
  }
}

/** The example is the first entry, or the first that has a trace. */
function exemplify(group: LogGroup, entry: Entry): void {
  const stack = entry.stack();
  if (group.example && stack.length === 0) return;
  group.example = detached(clip(entry.example.trim(), MESSAGE_CHARS));
  if (stack.length > 0) group.stack = stack.map((line) => detached(clip(line, FRAME_CHARS)));
}
