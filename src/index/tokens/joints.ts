// Finds the places in a pattern where a match must have a joint: one punctuation mark between two digits (format.ts).
import type { CharSet } from '../../regex/tree.js';
import { factsOf, hasWideMembers } from './char-kinds.js';
import { KIND } from './format.js';
import { isRepeat, type Repeat, type Step } from './steps.js';

/** As in kernel/joints.ts. */
const [LONGEST_RUN, UNKNOWN_LENGTH] = [9, 'x'.charCodeAt(0)];

const isDecimal = (code: number): boolean => code >= 48 && code <= 57;
const isHexDigit = (code: number): boolean => isDecimal(code) || ((code | 32) >= 97 && (code | 32) <= 102);

/** A step that matches the character for each length from `least` to `most`. */
function lengthStep(least: number, most: number): Repeat {
  const set: CharSet = { ascii: [], wide: [] };
  for (let length = Math.min(least, LONGEST_RUN); length <= Math.min(most, LONGEST_RUN); length++)
    set.ascii.push(48 + length);
  set.ascii.push(UNKNOWN_LENGTH);
  return { set, min: 1, max: 1 };
}

/** The lengths that a run of some characters can have in a match, going by the steps from `from` in a direction. */
function runOf(
  steps: Step[],
  from: number,
  direction: number,
  isInRun: (code: number) => boolean,
): [least: number, most: number] {
  let [least, most] = [0, 0];
  for (let at = from; ; at += direction) {
    const step = steps[at] as Step | undefined;
    if (!isRepeat(step)) return [least, Infinity];
    if (!step.set.ascii.every(isInRun))
      return [least, step.min > 0 && !step.set.ascii.some(isInRun) ? most : Infinity];
    least += step.min;
    most += step.max;
  }
}

/** For each joint that every match has, the five steps that match its token, and how many digits it has at least. */
export function jointsOf(steps: Step[]): { steps: Repeat[]; digits: number }[] {
  return steps.flatMap((mark, at) => {
    if (!isRepeat(mark) || mark.min !== 1 || mark.max !== 1) return [];
    if (factsOf(mark.set).kinds !== 1 << KIND.punctuation || hasWideMembers(mark.set)) return [];
    const runs = [-1, 1].flatMap((side) =>
      [isHexDigit, isDecimal].map((is) => runOf(steps, at + side, side, is)),
    );
    const [[before], , [after]] = runs;
    if (before === 0 || after === 0) return [];
    return { steps: [mark, ...runs.map((run) => lengthStep(...run))], digits: before + after };
  });
}
