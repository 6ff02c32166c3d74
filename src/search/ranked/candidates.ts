// Gathers the lines that answer a ranked query from the line index and the n-gram index, and scores them.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { languageOf } from '../../text/definitions.js';
import { fileClass } from '../../catalog/file-class.js';
import { LineScorer, type LineScore, type RankedQuery } from './line-score.js';
import type { Corpus, FoundLine, Scope, WordsRequest } from '../corpus.js';
import type { SearchRequest } from '../api.js';
import type { Catalog } from '../../catalog/catalog.js';
import type { LineKeeper } from '../../index/words/line-keeper.js';

export type Candidate = FoundLine & LineScore;

/** How far one gathering goes. */
export interface Reach {
  lines: number;
  /** Of files, read for the n-gram index's candidates. */
  bytes: number;
}

export interface Pool {
  /** By `placeOf`. */
  lines: Map<string, Candidate>;
  /** No other line matches. */
  complete: boolean;
}

export interface Sources {
  catalog: Catalog;
  corpus: Corpus;
  keeper: LineKeeper;
  scope: Scope;
}

/** With more words than this, dropping each in turn would cost too many lookups. */
const MAX_SUBSETS = 6;
/** Lines scored between two turns of the event loop: a few milliseconds. */
const SLICE = 1000;

export function placeOf({ path, line }: FoundLine): string {
  return `${line}:${path}`;
}

/** Serves one request. */
export class Gatherer {
  filesRead = 0;
  /** Whether the line index alone gave the last pool. */
  covered = false;
  /** The pool being filled, which is what there is to show when a deadline passes. */
  current: Pool = { lines: new Map(), complete: false };

  constructor(
    private readonly sources: Sources,
    private readonly request: SearchRequest,
    private readonly signal: AbortSignal,
  ) {}

  /** Whether the line index can speak for this request. It holds the catalog's files, read as UTF-8. */
  get usesLineIndex(): boolean {
    return this.request.encoding === undefined || /^utf-?8$/i.test(this.request.encoding);
  }

  /** The lines with every word; or with `partial`, those that have the most. */
  async gather(query: RankedQuery, partial: boolean, reach: Reach): Promise<Pool> {
    const { keeper, scope } = this.sources;
    const { subdir = '.', extensions, glob } = this.request;
    const pool: Pool = (this.current = { lines: new Map(), complete: false });
    const filtered = subdir !== '.' || extensions !== undefined || glob !== undefined;
    const includes = filtered ? (path: string): boolean => scope.includes(path) : undefined;
    const least = partial ? 1 : query.words.length;

    const indexed = this.usesLineIndex
      ? await keeper.lookUp({ ...query, partial, limit: reach.lines, includes })
      : undefined;
    await this.#add(indexed?.lines ?? [], query, least);
    this.covered = indexed?.covered === true && !scope.live;
    pool.complete =
      indexed && this.covered ? indexed.complete : await this.#draw(query, partial, least, reach);

    const most = [...pool.lines.values()].reduce((max, { matched }) => Math.max(max, matched), 0);
    for (const [place, { matched }] of pool.lines) if (matched < most) pool.lines.delete(place);
    return pool;
  }

  /** Adds lines from the n-gram index, and says whether those were all. */
  async #draw(query: RankedQuery, partial: boolean, least: number, reach: Reach): Promise<boolean> {
    const { corpus, scope } = this.sources;
    const ask = async (request: Pick<WordsRequest, 'words' | 'naming'>, share = 1): Promise<boolean> => {
      const { lines, complete, filesRead } = await corpus.linesWithWords(scope, {
        ...request,
        limit: Math.ceil(reach.lines / share),
        maxBytes: reach.bytes / share,
        encoding: this.request.encoding,
        signal: this.signal,
      });
      this.filesRead = Math.max(this.filesRead, filesRead);
      await this.#add(lines, query, least);
      return complete;
    };
    const askAll = async (sets: string[][]): Promise<boolean> => {
      let complete = true;
      for (const words of sets) {
        await ask({ words, naming: true }, sets.length);
        if (!(await ask({ words }, sets.length))) complete = false;
      }
      return complete;
    };
    if (!partial) return askAll([query.words]);

    const rarestFirst = query.words
      .map((word) => ({ word, blocks: corpus.estimate(word) }))
      .sort((a, b) => a.blocks - b.blocks);
    const words = rarestFirst.map(({ word }) => word);
    const have = (count: number): boolean =>
      [...this.current.lines.values()].some(({ matched }) => matched >= count);
    // An absent word is sure to be the one to drop.
    const present = query.words.filter((word) => rarestFirst[words.indexOf(word)].blocks > 0 || scope.live);
    if (present.length > 1) {
      const complete = await askAll([present]);
      if (have(present.length)) return complete;
    }
    if (present.length > 2 && present.length <= MAX_SUBSETS) {
      const complete = await askAll(present.map((_, index) => present.toSpliced(index, 1)));
      if (have(present.length - 1)) return complete;
    }
    return askAll(words.map((word) => [word]));
  }

  async #add(lines: FoundLine[], query: RankedQuery, least: number): Promise<void> {
    const scorer = new LineScorer(query);
    let [path, language, rank] = ['', languageOf(''), 0];
    for (const [index, line] of lines.entries()) {
      if (index % SLICE === SLICE - 1) await nextTurn();
      if (line.path !== path) {
        path = line.path;
        language = languageOf(path);
        rank = fileClass(path, this.sources.catalog.files.get(path)?.size ?? 0);
      }
      const score = scorer.score(line.text, language, rank, least);
      if (score) this.current.lines.set(placeOf(line), { path, line: line.line, text: line.text, ...score });
    }
    this.signal.throwIfAborted();
  }
}
