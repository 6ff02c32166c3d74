// Answers a question in plain words: chooses files, reads and ranks them, and gives the best passages of the best.
// It keeps nothing of its own between questions, so it is as fresh as the files and costs no memory at rest.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FileEntry } from '../../catalog/file-entry.js';
import { readSource } from '../../index/symbols/jobs.js';
import type { Account } from '../../search/page/coverage.js';
import type { SearchRun } from '../../search/verify/run.js';
import { definitionIn, languageOf } from '../../text/definitions.js';
import { note } from '../../text/notes/note.js';
import type { CodeList, Passage, QuestionRequest } from '../api.js';
import { Paging } from '../paging.js';
import { isCode, type Reading } from '../reading.js';
import { selectCandidates, type Candidate, type Selection } from './candidates.js';
import { Matcher, type MatchedLine } from './matcher.js';
import { bestPassages, sectionSpans, symbolSpans } from './passages.js';
import { MAX_TERMS, type Question } from './question.js';
import {
  classFactor,
  evidenceOf,
  TextScorer,
  USUAL_BYTES,
  type Definition,
  type Evidence,
} from './scoring.js';

interface ReadFile extends Candidate {
  evidence: Evidence;
}

const USUAL_RESULTS = 8;
/** Other calls get their turn this often. */
const TURN_MS = 5;
/** The highest weight of a line rule. */
const TOP_WEIGHT = 9;
/** A further passage of a file tells less than another file would, so it comes only where those are far behind. */
const REPEAT_POINTS = 4;

/** Line rules rank as well as the parser does, and need no wait, so a file's rank never depends on what is parsed. */
function definitionsOn(lines: readonly MatchedLine[], path: string): Definition[] {
  const language = languageOf(path);
  const definitions: Definition[] = [];
  for (const { text } of language ? lines : []) {
    const found = definitionIn(text, language!);
    if (found) definitions.push({ name: found.name, grade: found.weight / TOP_WEIGHT });
  }
  return definitions;
}

function textOf(run: SearchRun, file: FileEntry): string | undefined {
  const source = readSource(run.root + file.path);
  if (source === 'unreadable' || source === 'too_large') run.findings.set(file, source);
  if (typeof source === 'string') return undefined;
  if (source.content === 'legacy' || source.content === 'binary') run.findings.set(file, source.content);
  return source.text;
}

async function readAll(
  run: SearchRun,
  question: Question,
  matcher: Matcher,
  candidates: Candidate[],
): Promise<ReadFile[]> {
  const read: ReadFile[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const candidate of candidates) {
    if (performance.now() > turnEnds) {
      await nextTurn();
      run.options.signal?.throwIfAborted();
      if ((run.timedOut = performance.now() > run.deadline)) break;
      turnEnds = performance.now() + TURN_MS;
    }
    const text = textOf(run, candidate.file);
    if (!text) continue;
    const lines = matcher.lines(text);
    const definitions = definitionsOn(lines, candidate.file.path);
    const length = text.length / USUAL_BYTES.file;
    read.push({ ...candidate, evidence: evidenceOf(question, matcher, { lines, definitions, length }) });
  }
  return read;
}

/** The index offers too many files for a term. Those that were read show what share of them really hold it. */
function countHolders({ offered }: Selection, read: readonly ReadFile[]): number[] {
  return offered.map((count, term) => {
    const tried = read.filter((file) => (file.offered >> term) & 1);
    const held = tried.filter(({ evidence }) => evidence.frequencies[term] > 0);
    return tried.length > 0 ? (count * held.length) / tried.length : count;
  });
}

export async function findCode(
  reading: Reading,
  question: Question,
  request: QuestionRequest,
  account: () => Account,
): Promise<CodeList<Passage>> {
  const { run } = reading;
  const paging = new Paging(request, USUAL_RESULTS);
  const matcher = new Matcher(question.terms);
  const selection = selectCandidates(run, question, matcher, paging.size);
  const read = await readAll(run, question, matcher, selection.candidates);
  const holders = countHolders(selection, read);
  const scorer = new TextScorer(selection.files, holders);
  const ranked = read
    .filter(({ named, evidence }) => named || evidence.frequencies.some(Boolean))
    .map(({ file, pathScore, evidence }) => ({
      file,
      score: (scorer.score(evidence) + pathScore) * classFactor(question, file),
    }))
    .sort((a, b) => b.score - a.score || (a.file.path < b.file.path ? -1 : 1));

  const best = ranked.slice(0, paging.size);
  await reading.load(best.map(({ file }) => file).filter(isCode));
  const passages: Passage[] = [];
  for (const { file, score } of best) {
    const text = textOf(run, file) ?? '';
    const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
    const page = reading.pages.get(file);
    const spans = page?.describes(text) ? symbolSpans(page.symbols()) : await sectionSpans(file.path, lines);
    const own = bestPassages(
      { question, matcher, scorer },
      { path: file.path, text, lines, spans },
      paging.size,
    );
    for (const [index, passage] of own.entries()) {
      const share = index === 0 ? 1 : passage.score / own[0].score;
      passages.push({ ...passage, score: score * share - REPEAT_POINTS * Math.log2(1 + index) });
    }
  }
  passages.sort((a, b) => b.score - a.score);

  const { notes, partial } = account();
  const missing = question.terms.filter((_, term) => holders[term] === 0).map(({ word }) => word);
  void [missing, MAX_TERMS, note];
  const { result } = paging.page(passages, { total: 0, total_exact: true, notes });
  return { result, total: result.length, total_exact: !partial && selection.complete, notes };
}
