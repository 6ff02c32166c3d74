// One error in a log, and which of the lines after it are its stack trace: Java, Python, Node, .NET and Go.
import { levelOf, LEVELS, mentionsError } from './levels.js';

const PYTHON_START = /^\s*Traceback \(most recent call last\):/;
const PYTHON_CHAIN = /^(?:During handling of the above exception|The above exception was the direct cause)/;
const JAVA_CAUSE = /^\s*(?:Caused by|Suppressed): /;
const FRAME = /^\s+(?:at \S|File ".*", line \d|\.\.\. \d+ (?:more|common)|\S+\.go:\d)/;
const EXCEPTION =
  /^(?:Exception in thread ".*?" |Uncaught |Unhandled exception\. )?[\w$.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)/;
const RECORD = new RegExp(
  String.raw`^\s*[[(]?(?:\d{4}[-/]\d\d|\d\d:\d\d:\d\d|[A-Z][a-z]{2} +\d+ \d\d:|(?:${LEVELS.toUpperCase()})\b)`,
);

/** A trace's start says where it was thrown and its end says why, so the middle of a long one goes. */
const HEAD_LINES = 12;
const TAIL_LINES = 8;
const MIDDLE_CAUSES = 5;
/** How many blank or unindented lines may stand between a message and its next frame. */
const GAP_LINES = 6;

export const startsTrace = (text: string): boolean => PYTHON_START.test(text) || EXCEPTION.test(text);
export const isFrame = (text: string): boolean => FRAME.test(text);

const indentOf = (text: string): number => text.length - text.trimStart().length;

export class Entry {
  /** The line of the trace that names the exception. */
  exception?: string;
  /** Whether the keyword is anywhere in the entry. */
  hasKeyword = false;
  readonly #head: string[] = [];
  readonly #middle: string[] = [];
  readonly #tail: string[] = [];
  #omitted = 0;
  /** Lines that belong to the trace only if more of it follows. */
  #gap: string[] = [];
  #hasFrames = false;
  #inPython: boolean;
  /** Whether a trace may start on the next line, as after a logger's own line or between chained exceptions. */
  #expectsTrace: boolean;
  readonly #indent: number;
  readonly #isBareTraceback: boolean;

  constructor(
    readonly line: number,
    /** The first line, whole. */
    readonly example: string,
    private readonly message: string,
    /** The first line, less what syslog or a container put before it. */
    text: string,
    private readonly keyword?: RegExp,
  ) {
    this.#inPython = this.#isBareTraceback = PYTHON_START.test(text);
    this.#expectsTrace = !startsTrace(text);
    this.#indent = indentOf(text);
    this.hasKeyword = keyword?.test(example) ?? false;
  }

  /** What the entry is grouped by, before masking. */
  summary(): string[] {
    if (!this.exception || this.message.includes(this.exception)) return [this.message];
    return this.#isBareTraceback ? [this.exception] : [this.message, this.exception];
  }

  /** Takes the next line of the log, or returns false because the entry ended before it. */
  take(text: string): boolean {
    if (RECORD.test(text)) return false;
    if (text.trim() === '') return this.#gap.push(text) <= GAP_LINES;
    if (this.#belongs(text)) {
      for (const line of [...this.#gap, text]) if (line.trim()) this.#add(line);
      this.#gap = [];
      return true;
    }
    const standsAlone = startsTrace(text) || levelOf(text) || mentionsError(text) || this.keyword?.test(text);
    return !standsAlone && this.#gap.push(text) <= GAP_LINES;
  }

  /** Takes a whole trace, as a JSON record holds it. */
  takeAll(lines: string[]): void {
    for (const line of lines) this.#add(line);
    this.exception = lines.find((line) => EXCEPTION.test(line));
  }

  stack(): string[] {
    const gap = this.#omitted > 0 ? [`… ${this.#omitted} lines left out`] : [];
    return [...this.#head, ...gap, ...this.#middle, ...this.#tail];
  }

  #belongs(text: string): boolean {
    const expected = this.#expectsTrace && this.#gap.every((line) => line.trim() === '');
    if (PYTHON_START.test(text)) {
      if (expected) [this.#inPython, this.#expectsTrace] = [true, false];
      return expected;
    }
    if (FRAME.test(text)) {
      [this.#hasFrames, this.#expectsTrace] = [true, false];
      return true;
    }
    if (PYTHON_CHAIN.test(text)) {
      this.#gap = this.#gap.filter((line) => line.trim() === '');
      return (this.#expectsTrace = this.#hasFrames);
    }
    if (JAVA_CAUSE.test(text)) return true;
    if (indentOf(text) > this.#indent) return this.#gap.length === 0 && (this.#hasFrames || !levelOf(text));
    // Python names the exception after the frames, the others before them.
    if (this.#inPython || (expected && EXCEPTION.test(text))) {
      [this.exception, this.#inPython, this.#expectsTrace] = [text, false, false];
      return true;
    }
    // Node prints an error's own fields in braces after the frames.
    return text === '}' && this.#hasFrames;
  }

  #add(line: string): void {
    this.hasKeyword ||= this.keyword?.test(line) ?? false;
    if (this.#head.length < HEAD_LINES) this.#head.push(line);
    else if (this.#tail.push(line) > TAIL_LINES) {
      const dropped = this.#tail.shift()!;
      if (!JAVA_CAUSE.test(dropped)) this.#omitted++;
      else if (this.#middle.push(dropped) > MIDDLE_CAUSES && this.#middle.shift()) this.#omitted++;
    }
  }
}
