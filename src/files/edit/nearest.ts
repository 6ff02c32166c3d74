// When `old_text` is not in a file, finds the lines that the caller most likely meant.
import { distance } from 'fastest-levenshtein';
import { BARE_CR_NOTE, endsLinesInCr } from '../../text/bare-cr.js';
import { clip } from '../../text/clip.js';

const SHOWN_LINES = 20;
const SHOWN_CHARS = 300;
/** Lines are compared by this many characters, and by this many of the longest lines, which bounds the work. */
const COMPARED_CHARS = 160;
const COMPARED_LINES = 3;
/** Below this share of equal characters, showing a line would mislead. */
const MIN_LIKENESS = 0.5;

/** What `read_file` puts before each line. */
const LINE_NUMBER = /^\d+\t/gm;

const squeeze = (text: string): string => text.replace(/\s+/g, '');

/** A sentence and numbered lines to follow "not found", or advice when nothing is near. */
export function describeNearest(text: string, wanted: string): string {
  if (wanted.includes('\n') && endsLinesInCr(text)) return BARE_CR_NOTE;
  const unnumbered = squeeze(wanted.replace(LINE_NUMBER, ''));
  if (unnumbered && squeeze(text).includes(unnumbered) && !squeeze(text).includes(squeeze(wanted))) {
    return 'It has the line numbers that read_file shows. Leave them, and the tab after each, out.';
  }
  const lines = text.split(/\r?\n/);
  const squeezed = lines.map(squeeze);
  const wantedLines = wanted.trim().split('\n').map(squeeze);
  const show = (first: number, count: number): string =>
    lines
      .slice(first, first + Math.min(count, SHOWN_LINES))
      .map((line, index) => `${first + index + 1}\t${clip(line, SHOWN_CHARS)}`)
      .join('\n');

  const bare = wantedLines.join('');
  const at = bare ? squeezed.join('').indexOf(bare) : -1;
  if (at >= 0) {
    const lineAt = (offset: number): number => squeezed.findIndex((line) => (offset -= line.length) < 0);
    const first = lineAt(at);
    const shown = show(first, lineAt(at + bare.length - 1) - first + 1);
    return `The nearest text differs only in indentation or other white space. Copy it exactly:\n${shown}`;
  }
  const first = likeliestStart(squeezed, wantedLines);
  if (first === undefined) return 'Nothing there is like it. Read the file again, and copy the text exactly.';
  return `The nearest text is:\n${show(first, wantedLines.length)}`;
}

function likeliestStart(lines: string[], wanted: string[]): number | undefined {
  const probes = wanted
    .map((line, offset) => ({ line: line.slice(0, COMPARED_CHARS), offset }))
    .sort((a, b) => b.line.length - a.line.length)
    .slice(0, COMPARED_LINES);
  let best: number | undefined;
  let bestScore = MIN_LIKENESS * probes.reduce((sum, probe) => sum + probe.line.length, 0);
  for (let start = 0; start < lines.length; start++) {
    // Short lines cannot win, and a huge file has many.
    if (probes.reduce((sum, { offset }) => sum + (lines[start + offset]?.length ?? 0), 0) <= bestScore)
      continue;
    let score = 0;
    for (const { line, offset } of probes) {
      const other = lines[start + offset]?.slice(0, COMPARED_CHARS) ?? '';
      // The text wanted may be only a part of a line, so what the line has beyond it costs little.
      const extra = Math.max(0, other.length - line.length);
      score += line.length - distance(line, other) + 0.8 * extra;
    }
    if (score > bestScore) [best, bestScore] = [start, score];
  }
  return best;
}
