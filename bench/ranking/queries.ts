// Seeded samples, and the ways in which people get a name nearly right.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';

/** Draws that depend on the seed alone. */
export class Dice {
  #draws = 0;

  constructor(private readonly seed: string) {}

  below(bound: number): number {
    return createHash('sha256').update(`${this.seed} ${this.#draws++}`).digest().readUInt32LE() % bound;
  }

  sample<T>(items: Iterable<T>, count = Infinity): T[] {
    const left = [...items];
    return Array.from(
      { length: Math.min(count, left.length) },
      () => left.splice(this.below(left.length), 1)[0],
    );
  }

  /** The words in another order, if they have one. */
  shuffle(words: string[]): string[] {
    const shuffled = this.sample(words);
    return shuffled.join() === words.join() ? shuffled.reverse() : shuffled;
  }
}

/** Written apart from the product's own splitting, so that a fault there shows here. */
export function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z])/g, '$1 $2');
  return spaced.toLowerCase().match(/[a-z\d]+/g) ?? [];
}

function typo(text: string, dice: Dice): string {
  const at = dice.below(text.length - 1);
  const letter = String.fromCharCode(97 + dice.below(26));
  const [one, next] = [text[at], text[at + 1]];
  const edits = [next, letter + next, one + letter + next, next + one];
  return text.slice(0, at) + edits[dice.below(edits.length)] + text.slice(at + 2);
}

const MANGLES: Record<string, (stem: string, dice: Dice) => string> = {
  shuffled: (stem, dice) => dice.shuffle(wordsOf(stem)).join(' '),
  restyled: (stem) =>
    /[_-]/.test(stem)
      ? wordsOf(stem)
          .map((word, index) => (index ? word[0].toUpperCase() + word.slice(1) : word))
          .join('')
      : wordsOf(stem).join('_'),
  abbreviated: (stem) =>
    wordsOf(stem)
      .map((word) => (word.length > 4 ? word.replace(/(?!^)[aeiou]/g, '') : word))
      .join(' '),
  typo,
};

export interface NameQuery {
  path: string;
  kind: string;
  query: string;
}

/**
 * Mangles the names, without suffix, of files whose name has five letters or more. Each mangling really changes the name.
 * Where several folders have the name, the query ends in the file's folder, as a person's would have to.
 */
export function mangledNames(paths: string[], count: number, dice: Dice): NameQuery[] {
  const folders = new Map<string, Set<string>>();
  for (const { name, dir } of paths.map((path) => posix.parse(path))) {
    folders.set(name, (folders.get(name) ?? new Set<string>()).add(dir));
  }
  const kinds = Object.keys(MANGLES);
  const queries: NameQuery[] = [];
  for (const path of dice.sample(paths, 10 * count)) {
    const { name, dir } = posix.parse(path);
    const kind = kinds[queries.length % kinds.length];
    if (name.length < 5 || queries.length === count) continue;
    const mangled = MANGLES[kind](name, dice);
    if (mangled === name.toLowerCase() || mangled === name) continue;
    const shared = (folders.get(name)?.size ?? 0) > 1;
    queries.push({ path, kind, query: shared ? `${mangled} ${posix.basename(dir)}`.trim() : mangled });
  }
  return queries;
}
