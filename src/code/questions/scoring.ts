// How well a file or a passage answers a question: a sum of six signals. docs/performance.md gives each one's worth.
import { DOCS, SOURCE, TEST } from '../../catalog/file-class.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import { isProse } from '../reading.js';
import type { TermHits, MatchedLine, MatchedName, TermMatcher } from './matcher.js';
import type { Interest, Question } from './question.js';

/** Fitted so that one point makes a file about e times as likely to be the answer, then rounded. */
export const WEIGHTS = {
  /** The terms come often for its size. */
  frequency: 3,
  /** One line has many of them. */
  line: 3,
  /** Its path has them. */
  path: 3,
  /** Its own name says little else. */
  fileName: 2,
  /** It defines a name that is made of them. */
  definition: 5,
  /** It defines a name that the question spells out. */
  exactName: 6,
  /** The share of its score that a file loses for not being source code. */
  notSource: 0.45,
  /** What a word counts for that only starts with a term. */
  akin: 0.7,
  /** What an import counts for, since it points to the answer and is not it. */
  imports: 0.1,
};

/** The size at which a file's length neither helps nor harms. */
export const USUAL_BYTES = 10_000;
const BY_INTEREST: Record<Interest, number> = { none: 1, mentions: 0.4, asks: -0.6 };

const TEST_SUITE =
  /(?:^|src\/)(?:test|spec)\/|(?:^|\/)(?:__)?(?:tests|specs)(?:__)?\/|(?:[._](?:test|spec)|Tests?)\.\w+$/;

export interface DefinedName {
  name: string;
  /** Up to 1: a public type or function counts for more than a variable or a prototype. */
  grade: number;
}

/** What a text holds of the question. It is gathered before the terms' weights are known. */
export interface Evidence {
  /** For each term, the lines that hold it, against what is usual for this length. */
  frequencies: number[];
  /** The sets of terms that share a line. */
  together: Set<number>;
}

function strength({ terms, same }: TermHits, term: number): number {
  return (same >> term) & 1 ? 1 : ((terms >> term) & 1) * WEIGHTS.akin;
}

/** `length` is a multiple of the usual one. */
export function evidenceOf({ terms }: Question, lines: readonly MatchedLine[], length: number): Evidence {
  const counts = terms.map(() => 0);
  const together = new Set<number>();
  for (const line of lines) {
    const weight = line.isImport ? WEIGHTS.imports : 1;
    for (let term = 0; line.terms >> term; term++) counts[term] += weight * strength(line, term);
    if (!line.isImport) together.add(line.terms);
  }
  return { frequencies: counts.map((count) => count / usualCount(length)), together };
}

/** BM25's length norm, with k1 at 1.2 and b at 0.5. */
export function usualCount(length: number): number {
  return 0.6 * (1 + length);
}

function shares(values: number[]): number[] {
  const total = values.reduce((a, b) => a + b);
  return values.map((value) => value / total);
}

/** Scores text, once it is known how many of the files hold each term. */
export class TextScorer {
  /** They add up to 1. */
  readonly weights: number[];

  /** A question's rarest word is often mere English that the code does not use, so the root of IDF serves better. */
  constructor(
    private readonly question: Question,
    private readonly matcher: TermMatcher,
    files: number,
    holders: number[],
  ) {
    const idf = (count: number): number => Math.log(1 + (Math.max(0, files - count) + 0.5) / (count + 0.5));
    this.weights = shares(holders.map((count) => Math.sqrt(idf(Math.max(1, count)))));
  }

  /** The share of the question that a set of terms makes up. */
  coverage(terms: number): number {
    let sum = 0;
    for (let term = 0; terms >> term; term++) if ((terms >> term) & 1) sum += this.weights[term];
    return sum;
  }

  words({ frequencies, together }: Evidence): number {
    let [frequency, line] = [0, 0];
    // A logarithm, unlike BM25's ceiling, tells the file that is about a thing from those that use it.
    frequencies.forEach((count, term) => (frequency += this.weights[term] * Math.log1p(count)));
    for (const terms of together) line = Math.max(line, this.coverage(terms));
    return WEIGHTS.frequency * frequency + WEIGHTS.line * line;
  }

  definitions(definitions: readonly DefinedName[]): number {
    let [madeOfTerms, exact] = [0, 0];
    for (const { name, grade } of definitions) {
      exact = Math.max(exact, grade * (this.question.names.get(name) ?? 0));
      const matched = this.matcher.name(name);
      let [ofQuestion, ofName] = [0, 0];
      for (let term = 0; matched && matched.terms >> term; term++) {
        ofQuestion += this.weights[term] * strength(matched, term);
        ofName += matched.shares[term] * strength(matched, term);
      }
      madeOfTerms = Math.max(madeOfTerms, grade * ofQuestion * Math.min(1, ofName));
    }
    return WEIGHTS.definition * madeOfTerms + WEIGHTS.exactName * exact;
  }
}

/** Scores the paths of the files in scope. A term that is in many paths, such as the project's name, says little. */
export function scorePaths(
  { terms }: Question,
  matcher: TermMatcher,
  files: readonly FileEntry[],
): { scores: Float32Array; named: Set<FileEntry> } {
  const holders = terms.map(() => 0);
  const named = new Set<FileEntry>();
  const matched: { at: number; whole: TermHits; own?: MatchedName }[] = [];
  let [folder, inFolder]: [string, TermHits | undefined] = ['', undefined];
  files.forEach((file, at) => {
    const { path } = file;
    const [slash, dot] = [path.lastIndexOf('/') + 1, path.lastIndexOf('.')];
    if (slash !== folder.length || !path.startsWith(folder))
      inFolder = matcher.name((folder = path.slice(0, slash)));
    const own = matcher.name(path.slice(slash, dot > slash ? dot : undefined));
    if (!own && !inFolder) return;
    const whole = {
      terms: (own?.terms ?? 0) | (inFolder?.terms ?? 0),
      same: (own?.same ?? 0) | (inFolder?.same ?? 0),
    };
    for (let term = 0; whole.terms >> term; term++) holders[term] += (whole.terms >> term) & 1;
    if (own?.same) named.add(file);
    matched.push({ at, whole, own });
  });
  const rarity = holders.map((count) => Math.log1p(files.length / (count + 1)) / Math.log1p(files.length));
  const weights = shares(rarity);
  const scores = new Float32Array(files.length);
  for (const { at, whole, own } of matched) {
    let [path, fileName] = [0, 0];
    for (let term = 0; whole.terms >> term; term++) {
      path += weights[term] * strength(whole, term);
      if (own) fileName += own.shares[term] * strength(own, term) * rarity[term];
    }
    scores[at] = WEIGHTS.path * path + WEIGHTS.fileName * Math.min(1, fileName);
  }
  return { scores, named };
}

/** What a file's score is multiplied by. A factor keeps a page that answers well above code that barely does. */
export function classFactor({ tests, docs }: Question, file: FileEntry): number {
  const { rank } = file;
  if (rank === SOURCE && !isProse(file)) return 1;
  const interest = rank === TEST ? tests : rank === DOCS ? docs : 'none';
  // Who speaks of testing without asking for tests means the tools for it, such as django/test/runner.py.
  if (rank === TEST && interest === 'mentions') return TEST_SUITE.test(file.path) ? 1 - WEIGHTS.notSource : 1;
  return 1 - WEIGHTS.notSource * BY_INTEREST[interest];
}
