// Builds one segment of the token index from the text of its files, which are known here by number only.
import { isAscii } from 'node:buffer';
import { forEachDefinition, type LineMatcher } from '../../languages/definitions.js';
import type { SegmentContents } from '../segment-file.js';
import { BLOCK_LINES, FILTER_ROWS, type TokenTables } from './format.js';
import { TokenKernel } from './kernel.js';
import { nameKey, NameTableBuilder } from './names.js';

/**
 * The most that a segment holds. It takes no further file once half of any is used, so a file can always use the other
 * half. A segment of the Linux kernel's sources has up to 0.7 million tokens, 10 million occurrences and 2 million lines.
 */
const LIMITS = { tokens: 2_500_000, textBytes: 128_000_000, occurrences: 32_000_000, lines: 16_000_000 };

/** A thread builds one segment at a time, and keeps the memory for the next. */
let kernel: TokenKernel | undefined;

/**
 * @example
 * const builder = new SegmentBuilder(text.length, 1);
 * builder.startFile();
 * builder.addLines(text, 0);
 * builder.endFile();
 * const { tables, sections } = builder.finish();
 */
export class SegmentBuilder {
  readonly #kernel = (kernel ??= new TokenKernel());
  readonly #firstBlocks = [0];
  readonly #scannedFiles: number[] = [];
  readonly #hashes: bigint[] = [];
  readonly #names = new NameTableBuilder();
  #rules?: LineMatcher;
  #fits = true;

  /** The sizes only keep a small segment from reserving the memory of a large one. */
  constructor(bytes: number, files: number) {
    // Twice for the half that is kept free, and twice for UTF-16, which grows when decoded.
    const most = 4 * (bytes + BLOCK_LINES * files) + 65_536;
    const room = (name: keyof typeof LIMITS): number => Math.min(LIMITS[name], most);
    this.#kernel.api.startSegment(room('tokens'), room('textBytes'), room('occurrences'), room('lines'));
  }

  /** Whether further files should go to another segment. */
  get isFull(): boolean {
    return this.#kernel.api.isHalfFull() !== 0;
  }

  /** With `rules`, the names that the file defines are recorded. */
  startFile(rules?: LineMatcher): void {
    [this.#rules, this.#fits] = [rules, true];
    this.#kernel.api.startFile();
  }

  /** Adds whole lines of UTF-8, which start at `offset` in the current file. */
  addLines(lines: Buffer, offset: number): void {
    if (!this.#fits || lines.length === 0) return;
    const { api } = this.#kernel;
    const [start, firstLine] = [api.workArea.value, api.line.value];
    api.growTo(start + lines.length);
    this.#kernel.bytes.set(lines, start);
    this.#fits = api.addLines(lines.length, offset) !== 0;
    if (this.#fits && this.#rules) this.#addNames(lines, offset, firstLine, this.#rules);
  }

  /** `hash` stands for the file's contents. With `keep` false, the text that was added is taken out again. */
  endFile(hash = 0n, keep = true): void {
    const { api } = this.#kernel;
    const stored = keep && this.#fits;
    if (stored) api.endFile();
    else {
      api.dropFile();
      this.#names.dropFrom(this.#firstBlocks.at(-1)!);
    }
    if (keep && !stored) this.#scannedFiles.push(this.#hashes.length);
    this.#hashes.push(hash);
    this.#firstBlocks.push(api.line.value / BLOCK_LINES);
  }

  /** The sections are views of the kernel's memory, and are good until the next builder is made. */
  finish(): SegmentContents<TokenTables> {
    const kernel = this.#kernel;
    const { api } = kernel;
    api.finishSegment();
    const between = (start: { value: number }, end: { value: number }): Uint8Array =>
      kernel.bytes.subarray(start.value, end.value);
    const filter = between(api.filter, api.filterEnd);
    const names = this.#names.finish();
    return {
      tables: {
        firstBlocks: Uint32Array.from(this.#firstBlocks),
        scannedFiles: this.#scannedFiles,
        groups: kernel.words(api.groups.value, 2 * api.groupCount.value + 2).slice(),
        kindStarts: [...kernel.words(api.KIND_STARTS.value, 6)],
        filterRowBytes: filter.length / FILTER_ROWS,
        unstoredBytes: api.unstoredBytes.value,
        names: names.table,
      },
      sections: [
        between(api.postings, api.postingsEnd),
        between(api.dictionary, api.dictionaryEnd),
        filter,
        between(api.blockOffsets, { value: api.blockOffsets.value + 4 * this.#firstBlocks.at(-1)! }),
        names.section,
        new Uint8Array(BigInt64Array.from(this.#hashes).buffer),
      ],
    };
  }

  /** Runs the line rules over the lines that were just added, block by block. */
  #addNames(lines: Buffer, offset: number, firstLine: number, rules: LineMatcher): void {
    const { api } = this.#kernel;
    const lastBlock = Math.floor((api.line.value - 1) / BLOCK_LINES);
    const offsets = this.#kernel.words(api.blockOffsets.value, lastBlock + 1);
    const isPlain = isAscii(lines);
    let block = Math.floor(firstLine / BLOCK_LINES);
    const add = (name: string): void => this.#names.add(block, nameKey(name));
    for (let start = 0, end; block <= lastBlock; block++, start = end) {
      end = block < lastBlock ? offsets[block + 1] - offset : lines.length;
      const encoding = isPlain || isAscii(lines.subarray(start, end)) ? 'latin1' : 'utf8';
      forEachDefinition(lines.toString(encoding, start, end), rules, add);
    }
  }
}
