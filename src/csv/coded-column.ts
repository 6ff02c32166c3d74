// One column of one piece, with each distinct text kept once, so that it is also read only once.
import { addExample, EXAMPLES, noFinding, type Finding } from './findings.js';

export class CodedColumn {
  /** Trimmed. Two entries are equal if the cells differed only in padding. */
  readonly texts: string[] = [];
  /** For each text, how many rows hold it, and the line of the first. */
  readonly counts: number[] = [];
  readonly firstLines: number[] = [];
  /** For each row, the index of its text. */
  readonly codes: number[] = [];
  readonly #codeOf = new Map<string, number>();

  /** `lines` has the line of each row, and is shared by the columns of a piece. */
  constructor(private readonly lines: number[]) {}

  push(cell: string, line: number): void {
    let code = this.#codeOf.get(cell);
    if (code === undefined) {
      code = this.texts.push(cell.trim()) - 1;
      this.#codeOf.set(cell, code);
      this.counts.push(0);
      this.firstLines.push(line);
    }
    this.counts[code]++;
    this.codes.push(code);
  }

  /** The rows whose text passes `test`. */
  find(test: (code: number) => boolean): Finding {
    const finding = noFinding();
    for (let code = 0; code < this.counts.length; code++) if (test(code)) finding.count += this.counts[code];
    const wanted = Math.min(finding.count, EXAMPLES);
    for (let row = 0; finding.examples.length < wanted; row++) {
      if (test(this.codes[row])) addExample(finding, this.lines[row], this.texts[this.codes[row]]);
    }
    return finding;
  }
}
