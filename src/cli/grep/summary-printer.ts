// Prints a count or a path for each file, or with -q nothing.
import type { Matcher } from './matcher.js';
import type { Options } from './options.js';
import type { Output } from './output.js';
import type { MatchedLines, Searched, Sink } from './sink.js';

export class SummaryPrinter implements Sink {
  readonly #counts: boolean;
  #file!: Searched;
  #count = 0;

  constructor(
    private readonly options: Options,
    private readonly matcher: Matcher,
    private readonly out: Output,
  ) {
    this.#counts = !options.quiet && (options.mode === 'count' || options.mode === 'countMatches');
  }

  begin(file: Searched): void {
    this.#file = file;
    this.#count = 0;
  }

  take(found: MatchedLines): boolean {
    if (found.isContext) return true;
    // With -U, -c counts matches too.
    const eachMatch =
      this.#counts && (this.options.mode === 'countMatches' || this.matcher.pattern.spansLines);
    this.#count += eachMatch ? Math.max(1, this.matcher.matchesIn(found).length) : 1;
    // A NUL further on withdraws the matches, but only where ripgrep reads on to it.
    return this.#counts || (this.options.mode === 'withoutMatch' && !this.options.quiet);
  }

  end(): boolean {
    const { mode, quiet, withPath, nul, eol } = this.options;
    const { binary, binaryAt, path } = this.#file;
    const skipped = binary === 'skip' && binaryAt !== undefined;
    const wanted = (this.#count > 0 && !skipped) !== (mode === 'withoutMatch');
    if (!wanted || skipped || quiet) return wanted;
    const styled = this.out.styled('path', path);
    if (!this.#counts) this.out.write(styled + (nul ? '\0' : eol));
    else this.out.write(`${withPath ? styled + (nul ? '\0' : ':') : ''}${this.#count}${eol}`);
    return true;
  }
}
