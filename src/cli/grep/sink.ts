// What a search of one file tells a printer.
import type { Picked } from '../../search/grep/api.js';
import type { Excerpt } from './matcher.js';

/** One line, or with -U the adjacent lines that matches touch. */
export interface MatchedLines extends Excerpt {
  /** The number of the first line, where numbers are printed. */
  line: number;
  /** In the text as it is searched, which has no BOM. */
  offset: number;
  isContext: boolean;
}

/** One file, from the start of its search to the end. */
export interface Searched {
  /** Raw, as it is printed. */
  path: string;
  /** What a NUL does: it ends the search, it hides the lines, or nothing. */
  binary: 'skip' | 'hide' | 'text';
  /** The offset of the first NUL, once one has been met. */
  binaryAt?: number;
  /** How far the search got, once it has ended. */
  bytes: number;
}

export interface Sink {
  begin(file: Searched): void;
  /** Gives false to end the file's search. */
  take(found: MatchedLines): boolean;
  /** Some lines were left out before the next. */
  gap?(): void;
  /** Gives whether the file counts as a match. */
  end(): boolean;
  /** After the last file. `passed` tells of those that the index ruled out. */
  close?(passed: { files: number; bytes: number }): void;
}

/** Hands a sink the lines that the daemon picked. */
export function feed(sink: Sink, picked: Picked): void {
  const [all] = picked;
  for (let at = 1, start = 0; at < picked.length; at++) {
    const text = all.slice(start, (start = all.indexOf('\n', start) + 1 || all.length));
    if (!sink.take({ text, before: '', after: '', line: picked[at] as number, offset: 0, isContext: false }))
      return;
  }
}
