// Finds the numbers between punctuation marks that every match of a regex holds. text/kernel/fields.ts marks
// the same in blocks.
import type { CharSet, Node } from '../../text/pattern/tree.js';

/** Without a width, of any. `wide` stands for every field with digits beyond ASCII. */
export type Field = { before: number; after: number; width?: number; hex: boolean } | 'wide';

/** A set that is repeated, or a gap in what is known. */
type Step = { set: CharSet; min: number; max: number } | undefined;

const MAX_COPIES = 4;
const MAX_STEPS = 256;
const MAX_MARKS = 3;

/** What every match of a node consists of, from left to right. */
function stepsOf(node: Node): Step[] {
  switch (node.type) {
    case 'set':
      return [{ set: node.set, min: 1, max: 1 }];
    case 'sequence':
      return node.parts.flatMap(stepsOf);
    case 'repeat': {
      const body = stepsOf(node.body);
      const [only] = body;
      if (body.length === 1 && only?.min === 1 && only.max === 1)
        return [{ set: only.set, min: node.min, max: node.max }];
      const copies = Math.min(node.min, MAX_COPIES, Math.floor(MAX_STEPS / (body.length + 1)));
      return [
        ...Array.from({ length: copies }, () => body).flat(),
        ...(copies < node.max ? [undefined] : []),
      ];
    }
    case 'choice':
      return [undefined];
    case 'assert':
    case 'unchecked':
      return [];
  }
}

function allAre({ ascii }: CharSet, kind: RegExp): boolean {
  return ascii.every((code) => kind.test(String.fromCharCode(code)));
}

function marksOf(step: Step): number[] {
  if (!step || step.min === 0 || step.set.wide?.length !== 0 || step.set.ascii.length > MAX_MARKS) return [];
  return allAre(step.set, /[!-/:-@[-^`{-~]/) ? step.set.ascii : [];
}

function fieldsBetween(opening: Step, digits: NonNullable<Step>[], closing: Step): Field[] {
  const min = digits.reduce((sum, step) => sum + step.min, 0);
  const fixed = min >= 2 && digits.every((step) => step.min === step.max);
  const hex = !digits.every(({ set }) => allAre(set, /\d/));
  // Hexadecimal fields of one letter or of any width are as common as words.
  if (min === 0 || (hex && !fixed)) return [];
  const fields = marksOf(opening).flatMap((before) =>
    marksOf(closing).map((after) => ({ before, after, width: fixed ? min : undefined, hex })),
  );
  return fields.length > 0 && digits.some(({ set }) => set.wide?.length !== 0) ? [...fields, 'wide'] : fields;
}

/** Every match holds at least one field of each list. */
export function fieldsOf(root: Node): Field[][] {
  const lists: Field[][] = [];
  let opening: Step;
  let digits: NonNullable<Step>[] = [];
  for (const step of stepsOf(root)) {
    if (step && allAre(step.set, /[\da-f]/i)) digits.push(step);
    else {
      lists.push(fieldsBetween(opening, digits, step));
      [opening, digits] = [step, []];
    }
  }
  return lists.filter((fields) => fields.length > 0);
}
