// Cuts a file into passages, and scores those that hold a term: symbols, sections of Markdown, and runs of lines.
import { DowserError } from '../../base/errors.js';
import { qualifiedName, type ParsedSymbol, type SymbolKind } from '../../index/symbols/symbol.js';
import { clip, codePointBoundary } from '../../text/clip.js';
import type { Passage } from '../api.js';
import type { MatchedLine, Matcher } from './matcher.js';
import type { Question } from './question.js';
import { evidenceOf, isImport, USUAL_BYTES, type TextScorer } from './scoring.js';

/** Lines count from 1. */
export interface Span {
  startLine: number;
  endLine: number;
  /** The line that says what it is: a signature or a heading. */
  line?: number;
  /** Its own name, and the one to show. */
  name?: string;
  symbol?: string;
  grade: number;
}

const GRADES: Partial<Record<SymbolKind, number>> = { variable: 0.6, constant: 0.6, module: 0.6, macro: 0.8 };
const DECLARATION = 0.6;
/** What lies between a file's symbols is mostly its licence and its imports. */
const BETWEEN_SYMBOLS = 0.6;
/** A run ends at the first blank line after the least, or else at the most. */
const RUN_LINES = { least: 12, most: 40 };
const PREVIEW_LINE_CHARS = 100;
const MARKDOWN = /\.(?:md|mdx|markdown)$/i;

/** A field is too small to stand alone, and is a part of its type. */
export function symbolSpans(symbols: readonly ParsedSymbol[]): Span[] {
  return symbols
    .filter(({ kind, visibility }) => kind !== 'field' && visibility !== 'local')
    .map((symbol) => ({
      ...symbol,
      symbol: qualifiedName(symbol),
      grade: (GRADES[symbol.kind] ?? 1) * (symbol.declaration ? DECLARATION : 1),
    }));
}

/** Each section up to the next heading of any level. */
export async function sectionSpans(path: string, lines: string[]): Promise<Span[]> {
  if (!MARKDOWN.test(path)) return [];
  const { outlineOf } = await import('../../text/markdown/outline.js');
  try {
    return outlineOf(lines).map(({ title, line }, at, all) => ({
      startLine: line,
      endLine: (all[at + 1]?.line ?? lines.length + 1) - 1,
      line,
      name: title,
      grade: 1,
    }));
  } catch (error) {
    if (error instanceof DowserError) return [];
    throw error;
  }
}

/** Gives each line, from 0, its innermost span, with runs for the lines that are in none. */
function ownersOf(lines: readonly string[], spans: readonly Span[]): (Span | undefined)[] {
  const owners = new Array<Span | undefined>(lines.length).fill(undefined);
  for (const span of spans) owners.fill(span, span.startLine - 1, span.endLine);
  let run: Span | undefined;
  lines.forEach((text, at) => {
    const blank = !owners[at] && text.trim() === '';
    if (owners[at] || (run && at + 1 - run.startLine >= (blank ? RUN_LINES.least : RUN_LINES.most)))
      run = undefined;
    if (owners[at] || blank) return;
    run ??= { startLine: at + 1, endLine: 0, grade: spans.length > 0 ? BETWEEN_SYMBOLS : 1 };
    run.endLine = at + 1;
    owners[at] = run;
  });
  return owners;
}

function previewLine(text: string, offset = 0): string {
  const indent = text.length - text.trimStart().length;
  const late = offset - indent > PREVIEW_LINE_CHARS - 20 && text.trim().length > PREVIEW_LINE_CHARS;
  const shown = late ? `…${text.slice(codePointBoundary(text, offset - 30))}` : text;
  return clip(shown.trim(), PREVIEW_LINE_CHARS);
}

/** Two lines: the one that says what the passage is, and the one that has most of the question. */
function previewOf(span: Span, lines: readonly string[], matched: MatchedLine[], scorer: TextScorer): string {
  const worth = (line: MatchedLine): number => (isImport(line) ? 0 : scorer.coverage(line.terms));
  const best = matched.filter(({ line }) => line !== span.line).sort((a, b) => worth(b) - worth(a));
  const head = span.line ?? (best.length === 0 ? span.startLine : undefined);
  const shown = [...(head ? [{ line: head, text: lines[head - 1], offset: 0 }] : []), ...best].slice(0, 2);
  return shown
    .sort((a, b) => a.line - b.line)
    .map(({ text, offset }) => previewLine(text, offset))
    .join('\n');
}

/** At most `wanted` passages that do not overlap, the best first. A file with no term in its text gives its first. */
export function bestPassages(
  { question, matcher, scorer }: { question: Question; matcher: Matcher; scorer: TextScorer },
  file: { path: string; text: string; lines: readonly string[]; spans: readonly Span[] },
  wanted: number,
): Passage[] {
  const owners = ownersOf(file.lines, file.spans);
  const matched = new Map<Span, MatchedLine[]>();
  for (const line of matcher.lines(file.text)) {
    const span = owners[line.line - 1]!;
    (matched.get(span) ?? matched.set(span, []).get(span)!).push(line);
  }
  const first = file.spans[0] ?? owners.find(Boolean);
  if (matched.size === 0 && first) matched.set(first, []);
  const bytes = new Map<Span | undefined, number>();
  owners.forEach((span, at) => bytes.set(span, (bytes.get(span) ?? 0) + file.lines[at].length));

  const scored = Array.from(matched, ([span, lines]) => {
    const names = new Set([span.name, span.symbol].filter((name) => name !== undefined));
    const definitions = [...names].map((name) => ({ name, grade: 1 }));
    const length = (bytes.get(span) ?? 0) / USUAL_BYTES.passage;
    return {
      span,
      score: span.grade * scorer.score(evidenceOf(question, matcher, { lines, definitions, length })),
    };
  });
  const passages: Passage[] = [];
  for (const { span, score } of scored.sort((a, b) => b.score - a.score)) {
    if (passages.length === wanted) break;
    if (passages.some(({ line, end_line }) => line <= span.endLine && span.startLine <= end_line)) continue;
    passages.push({
      path: file.path,
      line: span.startLine,
      end_line: span.endLine,
      ...(span.symbol && { symbol: span.symbol }),
      preview: previewOf(span, file.lines, matched.get(span)!, scorer),
      score,
    });
  }
  return passages;
}
