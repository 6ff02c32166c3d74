// The lines of one stack trace: what is shown of a long one, and what tells it from others.
import { CAUSE, isOwnFrame, linesOfFrame, ownFrames } from './frames.js';

/** A trace's start says where it was thrown and its end says why. Of its middle, causes and own frames are kept. */
const FULL = { head: 12, tail: 8, causes: 5, own: 10 };
/** For a reply that is short of room. */
const BRIEF = { head: 1, tail: 1, causes: 1, own: 3 };
/** A longer trace is thinned while it is read, so that one without end takes no more memory. */
const MAX_CHARS = 1 << 20;
const MAX_LINE_CHARS = 2000;

const OMITTED = /^… (\d+) lines left out$/;

/** Leaves one line in the place of the first that goes. `lines` may have been shortened before. */
function shorten(lines: string[], { head, tail, causes, own }: typeof FULL): string[] {
  if (lines.length <= head + tail) return lines;
  const [first, middle, last] = [lines.slice(0, head), lines.slice(head, -tail), lines.slice(-tail)];
  const places = new Set([
    ...middle.flatMap((line, at) => (CAUSE.test(line) ? at : [])).slice(-causes),
    ...ownFrames(middle, [...first, ...last], own).flatMap((at) => linesOfFrame(middle, at)),
  ]);
  const omitted = middle.reduce(
    (sum, line, at) => sum + (places.has(at) ? 0 : Number(OMITTED.exec(line)?.[1] ?? 1)),
    0,
  );
  if (omitted === 0) return lines;
  return [...first, `… ${omitted} lines left out`, ...middle.filter((_, at) => places.has(at)), ...last];
}

export const briefly = (stack: string[]): string[] => shorten(stack, BRIEF);

export class Trace {
  lines: string[] = [];
  #chars = 0;

  add(line: string): void {
    this.lines.push(line.slice(0, MAX_LINE_CHARS));
    if ((this.#chars += line.length) > MAX_CHARS) [this.lines, this.#chars] = [this.shown(), 0];
  }

  shown(): string[] {
    return shorten(this.lines, FULL);
  }
}

/**
 * The same for two traces of one fault: their own frames, or all if none is. Numbers are left out, since lines
 * move between releases, and so are repeats, since recursion ends at any depth.
 */
export function fingerprint(frames: string[]): string {
  const own = frames.filter(isOwnFrame);
  const telling = own.length > 0 ? own : frames.filter((frame) => !/^\s+\.\.\. /.test(frame));
  // PHP prints a call's arguments, and Java the names of generated classes.
  const plain = telling.map((frame) =>
    frame
      .replace(/^(#.*?\): [^(]*).*/, '$1')
      .replace(/0x[\da-f]+|\$\$[\da-f]+\b|\d+/g, '')
      .trim(),
  );
  return [...new Set(plain)].join('\n');
}
