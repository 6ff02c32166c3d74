// A file as text, in partitions that end at line ends, so that each partition can be decoded and read alone.
import { isUtf8 } from 'node:buffer';
import type { Bytes } from '../../workspace/file-bytes.js';
import { DowserError } from '../../base/errors.js';
import { hasUtf16Bom, hasUtf8Bom, SNIFF_BYTES } from '../../text/binary.js';
import { fileEncoding, isUtf16, TextDecoder } from '../../text/codec.js';
import { MAX_ROW_SIZE, rowTooLong } from './limits.js';
import type { Lines } from './syntax.js';

const WINDOW = 16_384;

/** The encoding that a BOM names, or else `label`, and the offset of the text. */
export function chooseEncoding(bytes: Bytes, label: string | undefined): { encoding: string; start: number } {
  const head = bytes.read(0, SNIFF_BYTES);
  const encoding = fileEncoding(head, label);
  if (encoding) return { encoding, start: hasUtf8Bom(head) ? 3 : hasUtf16Bom(head) ? 2 : 0 };
  throw new DowserError(
    'invalid_input',
    'The file is binary, not CSV. Save a workbook as CSV or .xlsx, and unpack any archive but .gz first; ' +
      'for UTF-16 without a BOM, pass `encoding`: "utf-16le".',
  );
}

export class Source {
  /** Bytes in a code unit. No encoding uses the unit of CR or LF inside another character. */
  readonly #unit: number;

  constructor(
    private readonly bytes: Bytes,
    private readonly encoding: string,
  ) {
    this.#unit = isUtf16(encoding) ? 2 : 1;
  }

  /** The offset after the first `count` line ends at or after `offset`. `line` is for the refusal. */
  nextLine(offset: number, line: number, count = 1): number {
    if (count === 0) return offset;
    const unit = this.#unit;
    for (let start = offset - (offset % unit); start < this.bytes.size; start += WINDOW) {
      if (start - offset >= MAX_ROW_SIZE) throw rowTooLong(line);
      const window = this.bytes.read(start, WINDOW + unit);
      for (let at = 0; at < Math.min(WINDOW, window.length); at += unit) {
        const code = this.#codeAt(window, at);
        if (code !== 10 && (code !== 13 || this.#codeAt(window, at + unit) === 10)) continue;
        offset = start + at + unit;
        if (--count === 0) return offset;
        line++;
      }
    }
    return this.bytes.size;
  }

  /** The text between two line starts, in UTF-8. */
  utf8(start: number, end: number): Buffer {
    const bytes = this.bytes.read(start, Math.max(0, end - start));
    if (this.encoding === 'utf-8' && isUtf8(bytes)) return bytes;
    try {
      return Buffer.from(new TextDecoder(this.encoding, { fatal: true }).decode(bytes));
    } catch (cause) {
      throw new DowserError(
        'invalid_input',
        `The file is not ${this.encoding.toUpperCase()} text. Pass \`encoding\`, such as "gb18030" ` +
          '(Chinese Excel, GBK), "big5", "shift_jis" or "windows-1252" (Western Excel).',
        { cause },
      );
    }
  }

  /** The lines that start in the `length` bytes from `start`, which starts a line. */
  lines(start: number, length: number, firstLine: number): Lines {
    const end = this.nextLine(start + length, firstLine);
    return { bytes: this.utf8(start, end), final: end >= this.bytes.size, firstLine };
  }

  #codeAt(window: Buffer, at: number): number {
    if (this.#unit === 1) return window[at];
    const [first, second] = [window[at], window[at + 1]];
    return this.encoding === 'utf-16le' ? first + second * 256 : first * 256 + second;
  }
}
