// A regex reduced to what the planner, the needles and the automaton need. It matches at least what the regex does.
import { RegExpParser, RegExpSyntaxError, type AST } from '@eslint-community/regexpp';
import { caseVariants } from '../fold.js';
import { badRegex } from './dialect.js';

export interface CharSet {
  /** Its members below 128. */
  ascii: number[];
  /** Its other members; undefined when they are too many to list. */
  wide?: number[];
}

export type Assertion = 'start' | 'end' | 'boundary' | 'inside' | 'notAfterWord' | 'notBeforeWord';

export type Node =
  | { type: 'set'; set: CharSet }
  | { type: 'sequence' | 'choice'; parts: Node[] }
  | { type: 'repeat'; body: Node; min: number; max: number }
  | { type: 'assert'; assertion: Assertion }
  /** A test that is left to V8. `nearby` must match somewhere in the same text. */
  | { type: 'unchecked'; nearby?: Node };

export interface Tree {
  root: Node;
  /** Whether a match can hold a line feed. */
  spansLines: boolean;
  /** Whether the regex names a carriage return by itself, and so asks to see those of CRLF. */
  namesCr: boolean;
}

const ASCII = Array.from({ length: 128 }, (_, code) => code);
const ANYTHING: Node = {
  type: 'repeat',
  body: { type: 'set', set: { ascii: ASCII } },
  min: 0,
  max: Infinity,
};
/** The lookarounds that the dialect writes for edges of words and lines. */
const EDGES: Record<string, Assertion> = {
  '(?<!\\w)': 'notAfterWord',
  '(?!\\w)': 'notBeforeWord',
  '(?<=^|\\n)': 'start',
  '(?=$|\\n)': 'end',
};
const MAX_LISTED = 128;

/** The members of a class that is made of a few characters and ranges. */
function listed(node: AST.CharacterClass): number[] | undefined {
  if (node.negate) return undefined;
  const codes: number[] = [];
  for (const element of node.elements) {
    if (element.type === 'Character') codes.push(element.value);
    else if (element.type !== 'CharacterClassRange') return undefined;
    else if (element.max.value - element.min.value >= MAX_LISTED) return undefined;
    else for (let code = element.min.value; code <= element.max.value; code++) codes.push(code);
  }
  return codes.length > MAX_LISTED ? undefined : codes;
}

class Reducer {
  spansLines = false;
  namesCr = false;
  readonly #sets = new Map<string, CharSet>();

  constructor(private readonly ignoreCase: boolean) {}

  choice(alternatives: AST.Alternative[]): Node {
    const parts = alternatives.map(({ elements }): Node => ({
      type: 'sequence',
      parts: elements.map((element) => this.#element(element)),
    }));
    return parts.length === 1 ? parts[0] : { type: 'choice', parts };
  }

  #element(node: AST.Element): Node {
    switch (node.type) {
      case 'Character':
        this.namesCr ||= node.value === 13;
        return this.#set(node.raw, [node.value]);
      case 'CharacterClass':
        return this.#set(node.raw, listed(node));
      case 'CharacterSet':
      case 'ExpressionCharacterClass':
        return this.#set(node.raw, undefined);
      case 'Group':
      case 'CapturingGroup':
        return this.choice(node.alternatives);
      case 'Quantifier':
        return { type: 'repeat', body: this.#element(node.element), min: node.min, max: node.max };
      case 'Backreference':
        return { type: 'sequence', parts: [{ type: 'unchecked' }, ANYTHING] };
      case 'Assertion':
        return this.#assertion(node);
    }
  }

  #assertion(node: AST.Assertion): Node {
    if (node.kind === 'word') return { type: 'assert', assertion: node.negate ? 'inside' : 'boundary' };
    if (node.kind !== 'lookahead' && node.kind !== 'lookbehind')
      return { type: 'assert', assertion: node.kind };
    if (node.raw in EDGES) return { type: 'assert', assertion: EDGES[node.raw] };
    const body = this.choice(node.alternatives);
    return { type: 'unchecked', nearby: node.negate ? undefined : body };
  }

  #set(raw: string, codes: number[] | undefined): Node {
    let set = this.#sets.get(raw);
    if (!set) {
      if (codes) {
        const all = [...new Set(this.ignoreCase ? codes.flatMap(caseVariants) : codes)];
        set = { ascii: all.filter((code) => code < 128), wide: all.filter((code) => code >= 128) };
      } else {
        const test = new RegExp(raw, this.ignoreCase ? 'iu' : 'u');
        set = { ascii: ASCII.filter((code) => test.test(String.fromCharCode(code))) };
      }
      this.#sets.set(raw, set);
    }
    this.spansLines ||= set.ascii.includes(10);
    return { type: 'set', set };
  }
}

/** Reduces the ASCII flavour of a translated regex. */
export function parseTree(source: string, ignoreCase: boolean): Tree {
  const reducer = new Reducer(ignoreCase);
  try {
    // ES2024 has every construct that V8 in Node 20 runs, and no later one.
    const parser = new RegExpParser({ ecmaVersion: 2024 });
    const root = reducer.choice(
      parser.parsePattern(source, 0, source.length, { unicode: true }).alternatives,
    );
    return { root, spansLines: reducer.spansLines, namesCr: reducer.namesCr };
  } catch (error) {
    if (error instanceof RegExpSyntaxError) throw badRegex(error.message.split(': ').pop()!.toLowerCase());
    throw error instanceof RangeError ? badRegex('it nests too deeply') : error;
  }
}
