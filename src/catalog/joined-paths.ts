// All paths as one string. Searching or cutting that is far quicker than following a pointer to each path.
import { BETWEEN, lowerBound } from '../base/sorted-paths.js';
import type { FileEntry } from './file-entry.js';

export class JoinedPaths {
  /** Each path stands between two slashes of its own, so that `BETWEEN` follows it. */
  readonly #text: string;
  /** Where each path's first slash stands, and then the last one of the text. */
  readonly #starts: Uint32Array;

  /** Entries of `files` may be replaced later, as long as their paths stay. */
  constructor(readonly files: readonly FileEntry[]) {
    this.#text = ['', ...files.map(({ path }) => path), ''].join(BETWEEN).slice(1);
    this.#starts = new Uint32Array(files.length + 1);
    files.forEach(({ path }, at) => (this.#starts[at + 1] = this.#starts[at] + path.length + 2));
  }

  /** The files that hold the text, with a slash before the path and `BETWEEN` after it. */
  containing(text: string): FileEntry[] {
    const found: FileEntry[] = [];
    for (let at = this.#text.indexOf(text), next = 0; at >= 0 && at < this.#text.length - 1;) {
      while (this.#starts[next] <= at) next++;
      found.push(this.files[next - 1]);
      at = this.#text.indexOf(text, this.#starts[next]);
    }
    return found;
  }

  /** The paths of the other files, joined by `BETWEEN`. `except` is in path order. */
  without(except: readonly FileEntry[]): string {
    const gaps = [...except.map(({ path }) => lowerBound(this.files, path)), this.files.length];
    return gaps
      .map((gap, at) => this.#text.slice(this.#starts[at > 0 ? gaps[at - 1] + 1 : 0], this.#starts[gap]))
      .join('')
      .slice(1, -1);
  }
}
