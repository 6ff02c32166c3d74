// Gathers output and hands it on in pieces. All of it is raw text, with one unit for each byte, so that what a file
// holds is printed unchanged, be it UTF-8 or not.
import { isAsciiText } from '../../text/fold.js';

const PIECE_BYTES = 64 * 1024;
/** Between files, output waits no longer than this, so that a picker shows the first lines early. */
const PATIENCE_MS = 20;

export const toRaw = (text: string): string =>
  Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString('latin1');
export const fromRaw = (raw: string): string =>
  isAsciiText(raw) ? raw : Buffer.from(raw, 'latin1').toString();

/** V8 caches the text of each number that it converts. A million line numbers in that cache would grow its heap. */
export const decimal = (whole: number): string =>
  whole < 1000 ? `${whole}` : decimal(Math.floor(whole / 1000)) + `${1000 + (whole % 1000)}`.slice(1);

export const RESET = '\x1b[0m';
/** ripgrep's colours. */
export const STYLES = {
  path: `${RESET}\x1b[${process.platform === 'win32' ? 36 : 35}m`,
  line: `${RESET}\x1b[32m`,
  column: RESET,
  match: `${RESET}\x1b[1m\x1b[31m`,
};

export class Output {
  /** The bytes so far. */
  size = 0;
  /** Used again and again. Strings that waited would outlive collections, and V8 would grow its heap for them. */
  readonly #piece = Buffer.allocUnsafe(PIECE_BYTES);
  #held = 0;
  #flushedAt = 0;

  constructor(
    private readonly sink: (bytes: Buffer) => void,
    readonly colored = false,
  ) {}

  write(raw: string): void {
    this.size += raw.length;
    if (this.#held + raw.length > PIECE_BYTES) this.flush();
    if (raw.length > PIECE_BYTES) this.sink(Buffer.from(raw, 'latin1'));
    else this.#held += this.#piece.write(raw, this.#held, 'latin1');
  }

  styled(style: keyof typeof STYLES, raw: string): string {
    return this.colored ? STYLES[style] + raw + RESET : raw;
  }

  flushIfLate(): void {
    if (this.#held > 0 && Date.now() - this.#flushedAt > PATIENCE_MS) this.flush();
  }

  flush(): void {
    const held = this.#held;
    if (held === 0) return;
    this.#held = 0;
    this.sink(this.#piece.subarray(0, held));
    this.#flushedAt = Date.now();
  }
}
