// The input of `dowser chat`: lines from stdin, and Ctrl-C, which stops the work in hand or else ends the input.
import { createInterface } from 'node:readline';
import { DowserError } from '../base/errors.js';

export class Keyboard {
  readonly #reader = createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: Boolean(process.stdin.isTTY && process.stderr.isTTY),
  });
  readonly #lines: string[] = [];
  #ended = false;
  #wake?: () => void;
  #work?: AbortController;

  constructor() {
    this.#reader
      .on('line', (line) => {
        this.#lines.push(line);
        this.#wake?.();
      })
      .on('close', () => {
        this.#ended = true;
        this.#wake?.();
      })
      .on('SIGINT', () => {
        if (this.#work) this.#work.abort(new DowserError('cancelled', 'Stopped.'));
        else this.close();
        this.#wake?.();
      });
  }

  /** Gives undefined at the end of the input, and after Ctrl-C. */
  async read(prompt: string): Promise<string | undefined> {
    // What a person typed or pasted ahead is no answer to a question that they had not seen.
    const ahead = this.#work && process.stdin.isTTY ? this.#lines.splice(0) : [];
    if (this.#lines.length === 0 && !this.#ended) {
      this.#reader.setPrompt(prompt);
      this.#reader.prompt();
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    const line = this.#lines.shift();
    this.#lines.unshift(...ahead);
    return line;
  }

  async interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.#work = new AbortController();
    try {
      return await work(this.#work.signal);
    } finally {
      this.#work = undefined;
    }
  }

  close(): void {
    this.#reader.close();
  }
}
