// Runs a plan against segments of the token index, to find the lines that match it or that it cannot rule out.
import { unlessDamaged } from '../segment-file.js';
import { BUDGET_SHARE, CHEAP_BUDGET, Credit } from './credit.js';
import { HELD_ROWS, SECTION, type TokenSegment } from './format.js';
import { FoundLines, NO_LINES } from './found-lines.js';
import { TokenKernel } from './kernel.js';
import { blocksDefining } from './names.js';
import type { Piece, TokenPlan } from './plan.js';
import { programsFor, type Program } from './program.js';

/** Has the last word on a token that a program matched. The bytes are good only during the call. */
type Confirm = (token: Buffer) => boolean;

// The kernel's four sets of lines.
/** The lines that are known to match. */
const SURE = 0;
/** The lines that may match. */
const OFFERED = 1;
/** The lines with a token for every piece so far of one alternative, and those with one for the piece at hand. */
const [REMAINING, OF_PIECE] = [2, 3];

/** Looking a piece up takes at least this many microseconds. */
const LEAST_BUDGET = 10;
/** The microseconds for each block of a segment that it takes to clear, intersect and measure a set of its lines. */
const SET_COST = 0.0006;
/** Reading this many blocks in vain costs less than the look-up that would rule them out. */
const FEW_BLOCKS = 2;

let instance: TokenKernel | undefined;
/** What the kernel's calls to its host concern. A look-up never waits, so there is only one at a time. */
const current: {
  segment?: TokenSegment;
  /** Whether the kernel has the segment's tables. Most look-ups end at the filter, and never need them. */
  hasTables?: boolean;
  program?: Program;
  confirm?: Confirm;
  /** An estimate of the microseconds that `mark` has taken since this was last set. */
  spent: number;
} = { spent: 0 };

function searchKernel(): TokenKernel {
  return (instance ??= new TokenKernel({
    read: (section, offset, length, address) =>
      current.segment!.readInto(instance!, address, section, offset, length),
    confirm: (text, length) => current.confirm!(instance!.bytes.subarray(text, text + length)),
  }));
}

function open(segment: TokenSegment): TokenKernel {
  const kernel = searchKernel();
  const { groups, firstBlocks } = segment.tables;
  const files = firstBlocks.length - 1;
  current.segment = segment;
  current.hasTables = false;
  kernel.api.openSegment(groups.length / 2 - 1, files, firstBlocks[files]);
  return kernel;
}

function loadTables(): void {
  if (current.hasTables) return;
  const kernel = searchKernel();
  const { groups, firstBlocks } = current.segment!.tables;
  // The second table lies straight after the first.
  const tables = kernel.words(kernel.api.groupTable.value, groups.length + firstBlocks.length);
  tables.set(groups);
  tables.set(firstBlocks, groups.length);
  current.hasTables = true;
}

/** Adds the lines of a program's tokens to a set. Returns how many tokens matched, or -1 if it ran out of microseconds. */
function mark(program: Program, set: number, budget: number, confirm?: Confirm): number {
  const kernel = searchKernel();
  const { api } = kernel;
  const segment = current.segment!;
  const { kindStarts, filterRowBytes } = segment.tables;
  const first = kindStarts[program.firstKind];
  const end = kindStarts[program.lastKind + 1];
  if (first === end) return 0;
  if (current.program !== program) {
    current.program = program;
    kernel.words(api.PROGRAM.value, program.code.length).set(program.code);
    api.compileProgram();
  }
  const heldRows = segment.hold(SECTION.filter, HELD_ROWS * filterRowBytes) ? HELD_ROWS : 0;
  const groups = api.filterGroups(first, end, filterRowBytes, heldRows);
  if (groups === 0) return 0;
  loadTables();
  current.confirm = confirm;
  const tokens = api.markMatches(first, end, groups, set, confirm !== undefined, budget);
  current.spent += api.spent.value;
  return tokens;
}

/** The blocks that may define a name with one of these `nameKey`s. Undefined if the segment is damaged. */
export function definitionsIn(segment: TokenSegment, keys: number[]): FoundLines | undefined {
  const { names, firstBlocks } = segment.tables;
  const blocks = blocksDefining(names, (offset, length) => segment.read(SECTION.names, offset, length), keys);
  return blocks && FoundLines.inBlocks(blocks, firstBlocks);
}

/**
 * @example
 * const found = new Lookup(planFor(pattern)).lines(segment);
 */
export class Lookup {
  readonly #pieces = new Map<Piece, { programs: Program[]; credit: Credit }>();
  /** A search may go over the same segment more than once. */
  readonly #found = new Map<TokenSegment, FoundLines | undefined>();
  readonly #confirm?: Confirm;

  constructor(readonly plan: TokenPlan) {
    const { pattern, exact } = plan;
    // The pattern can judge a token alone only if no match leaves a token. Without loops, it cannot run away either.
    if (exact && pattern.whole) this.#confirm = (token) => pattern.matches(token.toString(), () => token);
  }

  /** The lines that match or may match. Undefined if the segment is damaged, so that any line may. */
  lines(segment: TokenSegment): FoundLines | undefined {
    if (!this.#found.has(segment))
      this.#found.set(
        segment,
        unlessDamaged(() => this.#find(segment)),
      );
    return this.#found.get(segment);
  }

  /** Whether `lines` has been asked for this segment. */
  has(segment: TokenSegment): boolean {
    return this.#found.has(segment);
  }

  /** The blocks that may match, and may define a name with one of these `nameKey`s. Undefined as for `lines`. */
  definitions(segment: TokenSegment, keys: number[]): FoundLines | undefined {
    // An exact plan goes on to count every segment, and most have no line of a rare name.
    if (this.plan.exact && this.lines(segment) === NO_LINES) return NO_LINES;
    const defining = definitionsIn(segment, keys);
    if (!defining || defining.blocks.length <= (this.has(segment) ? 0 : 2 * FEW_BLOCKS)) return defining;
    const found = this.lines(segment);
    return found && defining.within(found, segment.tables.firstBlocks);
  }

  /** Visits the tokens that may match the most telling piece of any alternative. A damaged segment gives fewer. */
  eachToken(segment: TokenSegment, visit: (token: string) => void): void {
    const passOn: Confirm = (token) => {
      visit(token.toString());
      return false;
    };
    unlessDamaged(() => {
      open(segment);
      for (const { pieces } of this.plan.alternatives)
        for (const program of pieces.length > 0 ? this.#stateOf(pieces[0]).programs : [])
          mark(program, OF_PIECE, Infinity, passOn);
    });
  }

  #stateOf(piece: Piece): { programs: Program[]; credit: Credit } {
    let state = this.#pieces.get(piece);
    if (!state) this.#pieces.set(piece, (state = { programs: programsFor(piece), credit: new Credit() }));
    return state;
  }

  #find(segment: TokenSegment): FoundLines {
    const kernel = open(segment);
    const { api } = kernel;
    const { unstoredBytes } = segment.tables;
    api.fillSet(SURE, false);
    api.fillSet(OFFERED, false);
    let hasLines = unstoredBytes > 0;
    if (hasLines) api.markUnstored(unstoredBytes, OFFERED);
    for (const { pieces, exact } of this.plan.alternatives)
      if (exact ? this.#markExact(pieces[0]) : this.#markPossible(pieces)) hasLines = true;
    if (!hasLines) return NO_LINES;
    loadTables();
    api.listLines(OFFERED, SURE);
    const copy = (start: number, end: number): Uint32Array => kernel.words(start, (end - start) / 4).slice();
    return new FoundLines(
      copy(api.fileList.value, api.fileListEnd.value),
      copy(api.blockList.value, api.blockListEnd.value),
      { files: api.exactFiles.value, lines: api.exactLines.value },
    );
  }

  /** Marks the lines of a piece that is the whole pattern. Returns whether there were any. */
  #markExact(piece: Piece): boolean {
    let tokens = 0;
    for (const program of this.#stateOf(piece).programs) {
      const confirm = program.precise ? undefined : this.#confirm;
      tokens += mark(program, program.precise || confirm ? SURE : OFFERED, Infinity, confirm);
    }
    return tokens > 0;
  }

  /** Offers the lines that have a token for each piece, passing over pieces that cost more than they could save. */
  #markPossible(pieces: Piece[]): boolean {
    const { api } = searchKernel();
    const { firstBlocks } = current.segment!.tables;
    const blocks = firstBlocks.at(-1)!;
    let cost = 8 * firstBlocks.length + blocks / 2;
    let isNarrowed = false;
    // A piece that is costly waits until the cheap ones have shown how much reading is left for it to save.
    const waiting = pieces.map((piece) => ({ piece, limit: pieces.length > 1 ? CHEAP_BUDGET : Infinity }));
    for (const { piece, limit } of waiting) {
      const { credit } = this.#stateOf(piece);
      const budget = Math.min(LEAST_BUDGET + BUDGET_SHARE * cost, isNarrowed ? credit.grant(cost) : Infinity);
      if (budget < (limit === Infinity && pieces.length > 1 ? CHEAP_BUDGET : LEAST_BUDGET)) continue;
      current.spent = 0;
      const tokens = this.#markPiece(piece, isNarrowed ? OF_PIECE : REMAINING, Math.min(budget, limit));
      if (tokens < 0) {
        if (isNarrowed) credit.settle(current.spent);
        if (budget > limit) waiting.push({ piece, limit: Infinity });
        continue;
      }
      if (tokens > 0 && isNarrowed) api.intersectSets(REMAINING, OF_PIECE);
      const left = tokens > 0 ? api.readingCost(REMAINING) : 0;
      if (isNarrowed) credit.settle(current.spent + SET_COST * blocks, cost - left);
      if (left === 0) return false;
      [isNarrowed, cost] = [true, left];
    }
    if (isNarrowed) api.uniteSets(OFFERED, REMAINING);
    else api.fillSet(OFFERED, true);
    return true;
  }

  /** Makes a set of the lines with a token for the piece. Returns as `mark` does. */
  #markPiece(piece: Piece, set: number, budget: number): number {
    const { api } = searchKernel();
    const { spansLines } = this.plan.pattern;
    api.fillSet(set, false);
    let total = 0;
    for (const program of this.#stateOf(piece).programs) {
      const tokens = mark(program, set, budget);
      if (tokens < 0) return tokens;
      total += tokens;
    }
    // The pieces of a match across lines need only be in one file. A file with an unstored token is offered anyway.
    if (spansLines && total > 0) api.widenToFiles(set);
    return total;
  }
}
