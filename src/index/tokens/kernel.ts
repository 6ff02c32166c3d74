// An instance of the token index's WebAssembly kernel. Its source, in kernel/, describes each function.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

type Variables<Name extends string> = Record<Name, { value: number }>;

interface BuildExports
  extends
    Variables<'workArea' | 'blockOffsets' | 'line' | 'KIND_STARTS' | 'unstoredBytes'>,
    Variables<
      | 'postings'
      | 'postingsEnd'
      | 'dictionary'
      | 'dictionaryEnd'
      | 'filter'
      | 'filterEnd'
      | 'groups'
      | 'groupCount'
    > {
  startSegment(tokens: number, textBytes: number, occurrences: number, lines: number): void;
  isHalfFull(): number;
  startFile(): void;
  addLines(length: number, offset: number): number;
  endFile(): void;
  dropFile(): void;
  finishSegment(): void;
}

interface SearchExports extends Variables<
  | 'PROGRAM'
  | 'spent'
  | 'exactFiles'
  | 'exactLines'
  | 'groupTable'
  | 'fileList'
  | 'fileListEnd'
  | 'blockList'
  | 'blockListEnd'
> {
  openSegment(groups: number, files: number, blocks: number): void;
  fillSet(set: number, full: boolean): void;
  intersectSets(target: number, other: number): void;
  uniteSets(target: number, other: number): void;
  widenToFiles(set: number): void;
  readingCost(set: number): number;
  markUnstored(length: number, set: number): void;
  compileProgram(): void;
  filterGroups(first: number, end: number, rowBytes: number, heldRows: number): number;
  markMatches(
    first: number,
    end: number,
    offered: number,
    set: number,
    confirms: boolean,
    budget: number,
  ): number;
  listLines(offered: number, sure: number): void;
  checksum(start: number, end: number, seed: number): number;
}

interface Exports extends BuildExports, SearchExports {
  memory: { buffer: ArrayBuffer };
  growTo(end: number): void;
}

/** What the kernel calls back during a search. */
export interface SearchHost {
  read(section: number, offset: number, length: number, address: number): number;
  confirm(text: number, length: number): boolean;
}

// Node's type declarations leave WebAssembly to the DOM library, which does not apply here.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

const NO_SEARCH: SearchHost = { read: () => 0, confirm: () => false };

let module: object | undefined;

/** One instance can either build or search, since both use the same memory. */
export class TokenKernel {
  readonly api: Exports;
  #bytes = Buffer.alloc(0);

  constructor(search = NO_SEARCH) {
    module ??= new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve('#token-kernel')));
    this.api = new WebAssembly.Instance(module, { search }).exports;
  }

  /** The whole memory. When the kernel grows it, the old view becomes empty, so do not keep it across a call. */
  get bytes(): Buffer {
    if (this.#bytes.length === 0) this.#bytes = Buffer.from(this.api.memory.buffer);
    return this.#bytes;
  }

  /** A view of so many 32-bit words, under the same rule. */
  words(address: number, count: number): Uint32Array {
    return new Uint32Array(this.bytes.buffer, address, count);
  }
}
