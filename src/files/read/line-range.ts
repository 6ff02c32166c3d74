// Reads a range of lines from a file of any size, holding little more than the page that it returns.
import { DowserError } from '../../base/errors.js';
import { counted } from '../../text/amounts.js';
import { codePointBoundary, headWithin } from '../../text/clip.js';
import { decoderFor, undecodable } from '../../text/codec.js';
import { lineFeeds, mapLines, type Mark } from './line-map.js';
import { chunksOf, type ReadableFile } from '../../workspace/open-file.js';

interface RangeRequest {
  /** From 1; a negative one counts from the end. */
  startLine: number;
  /** Where the first line starts, in code points from 1. */
  startColumn: number;
  lineCount: number;
  /** What the lines may cost together in UTF-8, with their numbers. */
  maxBytes: number;
  encoding: string;
  /** The `encoding` argument, if one was given. */
  label?: string;
  signal?: AbortSignal;
}

export interface Line {
  number: number;
  text: string;
  /** Present on a clipped line. */
  nextColumn?: number;
}

export interface LineRange {
  lines: Line[];
  /** Unknown for a large file that was not read to its end. */
  total?: number;
  nextLine?: number;
}

/** Prose paragraphs fit; minified code and data do not flood the page. */
const LINE_CHARS = 2000;
/** What a line's number and a clipped line's mark add. */
const NUMBER_BYTES = 2;
const MARK_BYTES = 50;
/** Up to this size the lines are always counted, which takes some tens of milliseconds. */
const COUNTED_BYTES = 32 << 20;

export async function readLineRange(file: ReadableFile, request: RangeRequest): Promise<LineRange> {
  const { startLine, lineCount, signal } = request;
  const untilLine = startLine > 0 && file.stats.size > COUNTED_BYTES ? startLine : Infinity;
  const { marks, total } = await mapLines(file, request.encoding, { untilLine, signal });
  const first = startLine > 0 ? startLine : Math.max(1, (total ?? 0) + startLine + 1);
  const from = marks.findLast((mark) => mark.line < first) ?? { offset: 0, line: 1 };

  const lines: Line[] = [];
  let room = request.maxBytes;
  let reader: LineReader | undefined;
  for await (const { number, bytes, ends } of piecesOf(file, from, first, request)) {
    if (lines.length === lineCount) return { lines, total, nextLine: number };
    reader ??= new LineReader(file.path, number, number === first, request);
    reader.add(bytes, ends);
    if (!ends) continue;
    const line = reader.line();
    reader = undefined;
    room -=
      Buffer.byteLength(line.text) +
      String(number).length +
      NUMBER_BYTES +
      (line.nextColumn ? MARK_BYTES : 0);
    if (room < 0) return { lines, total, nextLine: number };
    lines.push(line);
  }
  const last = lines.at(-1)?.number ?? total ?? first - 1;
  if (lines.length > 0 || first === 1) return { lines, total: last };
  throw new DowserError(
    'invalid_input',
    `${file.path} has ${counted(last, 'line')}, so start_line ${first} is past its end. A negative start_line counts from the end.`,
  );
}

/** The bytes of each line from `first` on, in one piece or several, without the LF. */
async function* piecesOf(
  file: ReadableFile,
  from: Mark,
  first: number,
  { encoding, signal }: RangeRequest,
): AsyncGenerator<{ number: number; bytes: Buffer; ends: boolean }> {
  const { width, next } = lineFeeds(encoding);
  let number = from.line;
  let unfinished = false;
  for await (const chunk of chunksOf(file, { start: from.offset, size: 1 << 16, signal })) {
    for (let start = 0; start < chunk.length;) {
      const feed = next(chunk, start);
      unfinished = feed < 0;
      const end = unfinished ? chunk.length : feed;
      if (number >= first) yield { number, bytes: chunk.subarray(start, end), ends: !unfinished };
      if (!unfinished) number++;
      start = end + width;
    }
  }
  if (unfinished && number >= first) yield { number, bytes: Buffer.alloc(0), ends: true };
}

/** Decodes one line, piece by piece, and keeps only the part that will be shown. */
class LineReader {
  readonly #decoder: ReturnType<typeof decoderFor>;
  readonly #column: number;
  readonly #maxChars: number;
  #toSkip: number;
  #text = '';

  constructor(
    private readonly path: string,
    private readonly number: number,
    isFirst: boolean,
    private readonly request: RangeRequest,
  ) {
    this.#decoder = decoderFor(request.encoding, request.label, number > 1);
    this.#column = isFirst ? request.startColumn : 1;
    this.#toSkip = this.#column - 1;
    // Whoever asks for one line wants to see it.
    this.#maxChars = request.lineCount === 1 ? request.maxBytes : LINE_CHARS;
  }

  add(bytes: Buffer, ends: boolean): void {
    // One more than fits may be the CR of a CRLF.
    if (this.#text.length > this.#maxChars + 1) return;
    let text: string;
    try {
      text = this.#decoder.decode(bytes, { stream: !ends });
    } catch {
      throw undecodable(`Line ${this.number} of ${this.path}`, this.request.encoding);
    }
    let at = 0;
    for (; this.#toSkip > 0 && at < text.length; this.#toSkip--) at += text.codePointAt(at)! > 0xffff ? 2 : 1;
    this.#text += text.slice(at, at + this.#maxChars + 2);
  }

  line(): Line {
    const whole = this.#text.replace(/\r$/, '');
    if (this.#column > 1 && whole === '') {
      throw new DowserError(
        'invalid_input',
        `Line ${this.number} of ${this.path} ends before start_column ${this.#column}. Give a smaller one.`,
      );
    }
    const head = whole.slice(0, codePointBoundary(whole, this.#maxChars));
    const text = headWithin(head, this.request.maxBytes - 2 * MARK_BYTES);
    if (text === whole) return { number: this.number, text };
    return { number: this.number, text, nextColumn: this.#column + [...text].length };
  }
}
