// Turns what a regex needs into texts that the index can look up.
// The index may offer blocks that do not match. It must never withhold one that does, so whatever is too
// hard to spell out is left out of the plan.
import { foldCase } from '../../text/fold.js';
import type { Need, Run } from '../../text/pattern/needs.js';
import type { Pattern } from '../../text/pattern/pattern.js';
import type { CharSet } from '../../text/pattern/tree.js';
import { fieldsOf, type Field } from './fields.js';

/** A case-folded text or a field that a block must hold, or a combination. `{ all: [] }` asks for nothing. */
export type Plan = string | { field: Field } | { all: Plan[] } | { any: Plan[] };

/** The shortest gram. */
const MIN_BYTES = 3;
/** Each alternative lets more false candidates through; past these, a class rules out nothing. */
const MAX_CLASS = 4;
const MAX_SPELLINGS = 16;

const EVERYTHING: Plan = { all: [] };

export function asksNothing(plan: Plan): boolean {
  return typeof plan !== 'string' && 'all' in plan && plan.all.length === 0;
}

function distinct(plans: Plan[]): Plan[] {
  return [...new Map(plans.map((plan) => [JSON.stringify(plan), plan])).values()];
}

function all(plans: Plan[]): Plan {
  const parts = distinct(
    plans.flatMap((plan) => (typeof plan !== 'string' && 'all' in plan ? plan.all : plan)),
  );
  return parts.length === 1 ? parts[0] : { all: parts };
}

function any(plans: Plan[]): Plan {
  if (plans.some(asksNothing)) return EVERYTHING;
  const parts = distinct(
    plans.flatMap((plan) => (typeof plan !== 'string' && 'any' in plan ? plan.any : plan)),
  );
  return parts.length === 1 ? parts[0] : { any: parts };
}

/** The folded members of a small set. A line feed breaks a run, since blocks end there. */
export function spellingsOf({ ascii, wide }: CharSet): string[] | undefined {
  if (!wide || ascii.length + wide.length > 4 * MAX_CLASS || ascii.includes(10)) return undefined;
  const folded = new Set([...ascii, ...wide].map((code) => foldCase(String.fromCodePoint(code))));
  return folded.size > 0 && folded.size <= MAX_CLASS ? [...folded] : undefined;
}

export function planForText(folded: string): Plan {
  // The index leaves out line feeds and indentation.
  const lines = folded.split('\n').map((line) => line.replace(/^[\0- ]+/, ''));
  return all(lines.filter((line) => Buffer.byteLength(line) >= MIN_BYTES));
}

function planForRun(run: Run): Plan {
  const pieces: string[][] = [['']];
  for (const set of run) {
    const options = spellingsOf(set);
    if (!options || pieces.at(-1)!.length * options.length > MAX_SPELLINGS) pieces.push(['']);
    if (options) pieces.push(pieces.pop()!.flatMap((text) => options.map((option) => text + option)));
  }
  return all(pieces.map((texts) => any(texts.map(planForText))));
}

function planForNeed(need: Need): Plan {
  if ('run' in need) return planForRun(need.run);
  return 'all' in need ? all(need.all.map(planForNeed)) : any(need.any.map(planForNeed));
}

export function planFor({ spec, need, root }: Pattern): Plan {
  const fields = spec.regex ? fieldsOf(root) : [];
  return all([planForNeed(need), ...fields.map((list) => any(list.map((field) => ({ field }))))]);
}

function describeField(field: Field): string {
  if (field === 'wide') return field;
  const [before, after] = String.fromCharCode(field.before, field.after);
  return `${before}${field.hex ? 'hex' : 'digits'}${field.width ?? ''}${after}`;
}

/** @example describePlan(plan) // '"STATIC" & ("INT" | "VOID")' */
export function describePlan(plan: Plan, nested = false): string {
  if (typeof plan === 'string') return JSON.stringify(plan);
  if ('field' in plan) return describeField(plan.field);
  if (asksNothing(plan)) return 'scan';
  const [parts, operator] = 'all' in plan ? [plan.all, ' & '] : [plan.any, ' | '];
  const text = parts.map((part) => describePlan(part, true)).join(operator);
  return nested ? `(${text})` : text;
}
