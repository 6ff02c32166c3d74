// All paths as one string. Searching that is far quicker than following a pointer to each path.
import type { FileEntry } from './file-entry.js';

export class JoinedPaths {
  readonly #text: string;
  /** Where each path's line feed stands. */
  readonly #ends: Uint32Array;

  /** Entries of `files` may be replaced later, as long as their paths stay. */
  constructor(readonly files: readonly FileEntry[]) {
    this.#text = [...files.map(({ path }) => path), ''].join('\n');
    let end = -1;
    this.#ends = Uint32Array.from(files, ({ path }) => (end += path.length + 1));
  }

  /** It may give more files than hold the text, when a name has a line feed in it. */
  containing(text: string): FileEntry[] {
    const found: FileEntry[] = [];
    for (let at = this.#text.indexOf(text), index = 0; at >= 0;) {
      while (this.#ends[index] < at) index++;
      found.push(this.files[index]);
      at = this.#text.indexOf(text, this.#ends[index] + 1);
    }
    return found;
  }
}
