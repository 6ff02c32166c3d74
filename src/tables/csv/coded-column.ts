// One column of one piece, with each distinct text kept once, so that it is also read only once.
import { addExample, EXAMPLES, noFinding, type Finding } from './findings.js';
import type { RecordView } from './records.js';

/** Random, so that no file can be made to collide. Codes go by first appearance, and do not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;

export class CodedColumn {
  /** Trimmed. Two entries are equal if the cells differed only in padding. */
  readonly texts: string[] = [];
  /** For each text, how many rows hold it, and the line of the first. */
  readonly counts: number[] = [];
  readonly firstLines: number[] = [];
  /** For each row, the index of its text. */
  readonly codes: number[] = [];
  /**
   * A hash table with open addressing: pairs of a code plus one, and its hash. A `Map` would need a string
   * for every cell, and took three times as long.
   */
  #slots = new Int32Array(32);
  readonly #untrimmed: string[] = [];

  /** `lines` has the line of each row, and is shared by the columns of a piece. */
  constructor(private readonly lines: number[]) {}

  push({ text, ends, first, width, line }: RecordView, column: number): void {
    const start = column < width ? ends[first + 2 * column] : 0;
    const end = column < width ? ends[first + 2 * column + 1] : 0;
    let hash = SEED;
    for (let at = start; at < end; at++)
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x5bd1e995) ^ (hash >>> 15);
    const slots = this.#slots;
    let slot = slotOf(hash, slots);
    for (; slots[slot] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      const code = slots[slot] - 1;
      if (slots[slot + 1] === hash && standsAt(this.#untrimmed[code], text, start, end)) {
        this.counts[code]++;
        this.codes.push(code);
        return;
      }
    }
    const cell = text.slice(start, end);
    this.codes.push(this.texts.length);
    this.#untrimmed.push(cell);
    this.counts.push(1);
    this.firstLines.push(line);
    slots[slot] = this.texts.push(cell.trim());
    slots[slot + 1] = hash;
    if (4 * this.texts.length > slots.length) this.#grow();
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(4 * old.length));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let slot = slotOf(old[from + 1], slots);
      while (slots[slot] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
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

function slotOf(hash: number, slots: Int32Array): number {
  return ((hash ^ (hash >>> 16)) << 1) & (slots.length - 1);
}

function standsAt(cell: string, text: string, start: number, end: number): boolean {
  if (cell.length !== end - start) return false;
  for (let at = 0; at < cell.length; at++)
    if (cell.charCodeAt(at) !== text.charCodeAt(start + at)) return false;
  return true;
}
