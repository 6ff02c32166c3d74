// Something that happened on some rows: how often, and the first few places.
import { clip } from '../../text/clip.js';

export interface Irregularity {
  count: number;
  examples: { line: number; text: string }[];
}

export const EXAMPLES = 5;

export function noFinding(): Irregularity {
  return { count: 0, examples: [] };
}

export function addExample(finding: Irregularity, line: number, text: string): void {
  if (finding.examples.length < EXAMPLES) finding.examples.push({ line, text: clip(text, 40) });
}

/** Adds the finding of a later partition of the file, whose lines count from `firstLine`. */
export function mergeFinding(total: Irregularity, partition: Irregularity, firstLine: number): void {
  total.count += partition.count;
  for (const { line, text } of partition.examples) addExample(total, firstLine + line, text);
}

/** @example 'line 5: "N/A", line 9: "?", …' */
export function places({ count, examples }: Irregularity): string {
  const shown = examples.map(({ line, text }) => `line ${line}${text && `: ${JSON.stringify(text)}`}`);
  return shown.join(', ') + (count > examples.length ? ', …' : '');
}
