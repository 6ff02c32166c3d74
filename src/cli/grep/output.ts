// Gathers output and hands it on in pieces. All of it is raw text, with one unit for each byte, so that what a file
// holds is printed unchanged, be it UTF-8 or not.
import { isAsciiText } from '../../text/fold.js';

const PIECE_BYTES = 64 * 1024;
/** Between files, output waits no longer than this, so that a picker shows the first lines early. */
const PATIENCE_MS = 20;

export const toRaw = (text: string): string =>
  isAsciiText(text) ? text : Buffer.from(text).toString('latin1');
export const fromRaw = (raw: string): string =>
  isAsciiText(raw) ? raw : Buffer.from(raw, 'latin1').toString();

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
  #held = '';
  #flushedAt = 0;

  constructor(
    private readonly sink: (bytes: Buffer) => void,
    readonly colored = false,
  ) {}

  write(raw: string): void {
    this.size += raw.length;
    this.#held += raw;
    if (this.#held.length >= PIECE_BYTES) this.flush();
  }

  styled(style: keyof typeof STYLES, raw: string): string {
    return this.colored ? STYLES[style] + raw + RESET : raw;
  }

  flushIfLate(): void {
    if (this.#held !== '' && Date.now() - this.#flushedAt > PATIENCE_MS) this.flush();
  }

  flush(): void {
    const held = this.#held;
    if (held === '') return;
    this.#held = '';
    this.sink(Buffer.from(held, 'latin1'));
    this.#flushedAt = Date.now();
  }
}
