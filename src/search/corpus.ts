// What exact search offers to the parts of the engine that build on it: ranked search and hints.
import type { Coverage, LineResult, SearchReply, SearchRequest } from './api.js';
import type { FileEntry } from '../catalog/file-entry.js';
import type { ScopeRequest } from '../catalog/scope.js';

/** The files that one request may look at. */
export interface Scope {
  /** True when some of its files are outside the catalog (ignored or secret) and were found by a live walk. */
  readonly live: boolean;
  /** Whether a path of the catalog is in the scope. */
  includes(path: string): boolean;
  /** Sorted by path. */
  files(): readonly FileEntry[];
  /** Sizes of the scope and of what was left out of it, with `files_read` at 0. */
  coverage(): Coverage;
}

/** A whole line, without its line end. */
export interface FoundLine {
  path: string;
  line: number;
  text: string;
}

export interface WordsRequest {
  /** A line must hold every one of these as a substring, in any case. */
  words: string[];
  /** Keep only lines that define or declare a name made of exactly these words, in any order or case style. */
  naming?: boolean;
  /** Stop after this many lines. Source files come before tests and the rest, then path order. */
  limit: number;
  /** Stop after reading about this many bytes of candidates. */
  maxBytes?: number;
  encoding?: string;
  signal?: AbortSignal;
}

export interface Corpus {
  /** Waits for freshness, then checks and resolves the request's filters. */
  scope(request: ScopeRequest): Promise<Scope>;
  /** Draws lines from the n-gram index. `complete` is false when a limit stopped it. */
  linesWithWords(
    scope: Scope,
    request: WordsRequest,
  ): Promise<{ lines: FoundLine[]; complete: boolean; filesRead: number }>;
  /** A literal or regex search, with no hints. */
  exact(request: SearchRequest, signal?: AbortSignal): Promise<SearchReply>;
  /** How many blocks the index cannot rule out for holding all the literals: a cheap measure of how common they are. */
  estimate(...literals: string[]): number;
  /**
   * Turns lines, each with its match in UTF-16 units, into a page of results: previews, columns and context.
   * Gives fewer results than lines when the reply's character budget runs out.
   */
  present(
    lines: (FoundLine & { start: number; end: number; kind?: LineResult['kind'] })[],
    request: SearchRequest,
  ): Promise<LineResult[]>;
}
