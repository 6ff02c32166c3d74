// Prints ripgrep's JSON Lines: `begin`, `match`, `context` and `end` for each file that matches, and a `summary`.
import { isUtf8 } from 'node:buffer';
import { isAsciiText } from '../../text/fold.js';
import type { Matcher } from './matcher.js';
import type { Options } from './options.js';
import { decimal, type Output } from './output.js';
import type { MatchedLines, Searched, Sink } from './sink.js';

const newStats = (): Record<
  | 'elapsed'
  | 'searches'
  | 'searches_with_match'
  | 'bytes_searched'
  | 'bytes_printed'
  | 'matched_lines'
  | 'matches',
  number
> => ({
  elapsed: 0,
  searches: 0,
  searches_with_match: 0,
  bytes_searched: 0,
  bytes_printed: 0,
  matched_lines: 0,
  matches: 0,
});

/** Raw text stays raw: JSON escapes nothing above ASCII. */
function dataOf(raw: string): string {
  const isText = isAsciiText(raw) || isUtf8(Buffer.from(raw, 'latin1'));
  return isText ? `{"text":${JSON.stringify(raw)}}` : `{"bytes":"${btoa(raw)}"}`;
}

function durationOf(ms: number): object {
  return {
    secs: Math.floor(ms / 1000),
    nanos: Math.floor((ms % 1000) * 1e6),
    human: `${(ms / 1000).toFixed(6)}s`,
  };
}

/** The summary alone has its keys in order. */
const withSortedKeys = (_: string, value: unknown): unknown =>
  typeof value === 'object'
    ? Object.fromEntries(Object.entries(value!).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export class JsonPrinter implements Sink {
  readonly #began = performance.now();
  readonly #total = newStats();
  #stats = newStats();
  #file!: Searched;
  #fileBegan = 0;
  #path = '';

  constructor(
    private readonly options: Options,
    private readonly matcher: Matcher,
    private readonly out: Output,
  ) {}

  begin(file: Searched): void {
    this.#file = file;
    this.#stats = newStats();
    this.#fileBegan = performance.now();
  }

  take(found: MatchedLines): boolean {
    const { invert, lineNumbers, quiet } = this.options;
    const { text, isContext } = found;
    const matches = !isContext || invert ? this.matcher.matchesIn(found) : [];
    if (!isContext) {
      this.#stats.matches += Math.max(matches.length, Number(quiet));
      this.#stats.matched_lines += this.matcher.pattern.spansLines ? text.slice(0, -1).split('\n').length : 1;
    }
    if (quiet) return true;
    const replaced = this.matcher.replaced(found, matches);
    // Objects for JSON.stringify would take most of the time.
    const submatches = matches.map(({ start, end }, index) => {
      const place = replaced?.matches[index];
      const replacement = place
        ? `"replacement":${dataOf(replaced.text.slice(place.start, place.end))},`
        : '';
      return `{"match":${dataOf(text.slice(start, end))},${replacement}"start":${start},"end":${end}}`;
    });
    if (this.#stats.bytes_printed === 0) {
      this.#path = dataOf(this.#file.path);
      this.#print('begin', '');
    }
    this.#print(
      isContext ? 'context' : 'match',
      `,"lines":${dataOf(text)},"line_number":${lineNumbers ? decimal(found.line) : 'null'}` +
        `,"absolute_offset":${decimal(found.offset)},"submatches":[${submatches.join()}]`,
    );
    return true;
  }

  end(): boolean {
    const { bytes, binary, binaryAt } = this.#file;
    const matched = this.#stats.matched_lines > 0;
    const stats = {
      ...this.#stats,
      elapsed: performance.now() - this.#fileBegan,
      searches: 1,
      searches_with_match: Number(matched),
      bytes_searched: bytes,
    };
    for (const key of Object.keys(stats) as (keyof typeof stats)[]) this.#total[key] += stats[key];
    if (stats.bytes_printed > 0) {
      const figures = JSON.stringify({ ...stats, elapsed: durationOf(stats.elapsed) });
      this.#print('end', `,"binary_offset":${binaryAt ?? 'null'},"stats":${figures}`);
    }
    return matched && !(this.options.quiet && binary === 'skip' && binaryAt !== undefined);
  }

  close(passed: { files: number; bytes: number }): void {
    const total = this.#total;
    const stats = {
      ...total,
      elapsed: durationOf(total.elapsed),
      searches: total.searches + passed.files,
      bytes_searched: total.bytes_searched + passed.bytes,
    };
    const data = { elapsed_total: durationOf(performance.now() - this.#began), stats };
    this.out.write(`${JSON.stringify({ data, type: 'summary' }, withSortedKeys)}\n`);
  }

  #print(type: string, fields: string): void {
    const line = `{"type":"${type}","data":{"path":${this.#path}${fields}}}\n`;
    this.#stats.bytes_printed += line.length;
    this.out.write(line);
  }
}
