// Rewrites a regex as ripgrep users type it into JavaScript's `u`-flag syntax.
import { DowserError } from '../../base/errors.js';

export interface Flavour {
  /** Whether `\w`, `\d`, `\s` and `\b` are spelled out as Unicode's. V8's own are ASCII, and much faster. */
  unicode: boolean;
  multiline: boolean;
  ignoreCase: boolean;
}

export const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;
const UNICODE_CLASSES: Record<string, string> = { w: WORD, d: '\\p{Nd}', s: '\\p{White_Space}' };
const CONTROLS: Record<string, number> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, 0: 0 };
const POSIX = new Map(
  Object.entries({
    alnum: '0-9A-Za-z',
    alpha: 'A-Za-z',
    ascii: '\\0-\\x7f',
    blank: '\\t ',
    cntrl: '\\0-\\x1f\\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-\\/:-@\\[-`\\{-~',
    space: '\\t-\\r ',
    upper: 'A-Z',
    word: '0-9A-Za-z_',
    xdigit: '0-9A-Fa-f',
  }),
);
const MAX_CLASS_DEPTH = 8;

/** One character, or what goes between the brackets of a class. */
type Item = number | { members: string; negated: boolean };

function escapeChar(code: number): string {
  return /[\da-z]/i.test(String.fromCodePoint(code))
    ? String.fromCharCode(code)
    : `\\u{${code.toString(16)}}`;
}

export function escapeText(text: string): string {
  return Array.from(text, (char) => escapeChar(char.codePointAt(0)!)).join('');
}

export function badRegex(reason: string): DowserError {
  return new DowserError(
    'invalid_input',
    `The regex is not valid: ${reason}. Put \\ before characters such as ( [ * + ?, or use mode "literal".`,
  );
}

function itemSource(item: Item): string {
  return typeof item === 'number' ? escapeChar(item) : `[${item.negated ? '^' : ''}${item.members}]`;
}

/** ripgrep takes a script's bare name, and names in any case. */
function property(name: string): string {
  const tidy = name.replace(/(?<=^|[_=])[a-z]/g, (first) => first.toUpperCase());
  for (const spelling of [name, tidy, `Script=${tidy}`]) {
    try {
      return new RegExp(`\\p{${spelling}}`, 'u').source;
    } catch {
      // Not under this spelling.
    }
  }
  throw badRegex(`\\p{${name}} names no Unicode property or script`);
}

class Translator {
  #at = 0;
  readonly #flags = new Set<string>();

  constructor(
    private readonly input: string,
    private readonly flavour: Flavour,
  ) {
    if (flavour.ignoreCase) this.#flags.add('i');
    this.#flags.add('u').add('m');
  }

  run(): { source: string; ignoreCase: boolean } {
    for (let flags; (flags = this.#take(/\(\?([imsuxR]*)(?:-([imsuxR]+))?\)/y));) {
      for (const flag of flags[1]) this.#flags.add(flag);
      for (const flag of flags[2] ?? '') this.#flags.delete(flag);
    }
    let source = '';
    while (this.#at < this.input.length) source += this.#token();
    return { source, ignoreCase: this.#flags.has('i') };
  }

  get #unicode(): boolean {
    return this.flavour.unicode && this.#flags.has('u');
  }

  #take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.#at;
    const match = sticky.exec(this.input);
    if (match) this.#at = sticky.lastIndex;
    return match;
  }

  #char(): number {
    const match = this.#take(/[^]/uy);
    if (!match) throw badRegex('it ends too soon');
    return match[0].codePointAt(0)!;
  }

  #token(): string {
    let match;
    if (this.#flags.has('x') && this.#take(/\s+|#.*/y)) return '';
    if ((match = this.#take(/\(\?([imsuxRU]*)(?:-([imsuxRU]+))?([:)])/y))) return this.#innerFlags(match);
    if ((match = this.#take(/\(\?P?(<[A-Za-z_]\w*>)/y))) return `(?${match[1]}`;
    if ((match = this.#take(/\(\?P=(\w+)\)/y))) return `\\k<${match[1]}>`;
    if ((match = this.#take(/\(\?<?[=!]|[()|*+?]|\\[1-9]\d*|\\k<\w+>/y))) return match[0];
    if ((match = this.#take(/\{(?=,?\d)(\d*)(?:(,) ?(\d*))?\}/y))) {
      return `{${match[1] || 0}${match[2] ?? ''}${match[3] ?? ''}}`;
    }
    if ((match = this.#take(/[$^]|\\[AzZ<>B]|\\b(?:\{(?:start|end)\})?/y))) return this.#assertion(match[0]);
    if (this.#take(/\./y)) return this.#flags.has('s') ? '[^]' : '[^\\n]';
    if (this.#take(/\[/y)) return this.#outerClass();
    const item = this.#item();
    if (item === 10 && !this.flavour.multiline) {
      throw new DowserError(
        'invalid_input',
        'The regex holds a line break. Pass multiline: true to span lines.',
      );
    }
    return itemSource(item);
  }

  /** JavaScript has no flags inside a pattern, so only those that change nothing can stand there. */
  #innerFlags([whole, on, off = '', close]: RegExpExecArray): string {
    if ([...on].every((flag) => this.#flags.has(flag)) && ![...off].some((flag) => this.#flags.has(flag))) {
      return close === ':' ? '(?:' : '';
    }
    throw new DowserError(
      'invalid_input',
      `The flags ${whole} cannot be used there. Put i, s, m, x or u first, as in (?i)name, for the whole regex.`,
    );
  }

  #assertion(spelling: string): string {
    const word = this.#unicode ? `[${WORD}]` : '\\w';
    const [start, end] = [`(?<!${word})(?=${word})`, `(?<=${word})(?!${word})`];
    const perLine = this.flavour.multiline && this.#flags.has('m');
    switch (spelling) {
      case '^':
        return perLine ? '(?<=^|\\n)' : '^';
      case '$':
        return perLine ? '(?=$|\\n)' : '$';
      case '\\A':
        return '^';
      case '\\z':
      case '\\Z':
        return '$';
      case '\\b':
        return this.#unicode ? `(?:${start}|${end})` : '\\b';
      case '\\B':
        return this.#unicode ? `(?!${start}|${end})` : '\\B';
      default:
        return spelling === '\\<' || spelling === '\\b{start}' ? start : end;
    }
  }

  #item(): Item {
    if (!this.#take(/\\/y)) return this.#char();
    let match;
    if ((match = this.#take(/[wds]/iy))) {
      const letter = match[0].toLowerCase();
      return {
        members: this.#unicode ? UNICODE_CLASSES[letter] : `\\${letter}`,
        negated: letter !== match[0],
      };
    }
    if ((match = this.#take(/(p)(?:\{(\^?)([\w=]+)\}|([a-z]))/iy))) {
      return { members: property(match[3] ?? match[4]), negated: (match[1] === 'P') !== (match[2] === '^') };
    }
    if ((match = this.#take(/[xuU]\{[\dA-Fa-f]+\}|x[\dA-Fa-f]{2}|u[\dA-Fa-f]{4}|U[\dA-Fa-f]{8}/y))) {
      const code = parseInt(match[0].slice(1).replace('{', ''), 16);
      if (code > 0x10ffff) throw badRegex(`\\${match[0]} is no code point`);
      return code;
    }
    if (!(match = this.#take(/[\da-z]/iy))) return this.#char();
    if (match[0] in CONTROLS) return CONTROLS[match[0]];
    throw badRegex(`\\${match[0]} is no known escape`);
  }

  /** ripgrep nests classes, while other dialects take an inner `[` as it is. Both are understood. */
  #outerClass(): string {
    const start = this.#at;
    const nested = this.#class(MAX_CLASS_DEPTH);
    if (nested !== undefined) return nested;
    this.#at = start;
    const flat = this.#class(0);
    if (flat === undefined) throw badRegex('a [ is never closed');
    return flat;
  }

  #class(depth: number): string | undefined {
    const negated = this.#take(/\^/y) !== null;
    let source = this.#union(depth, true);
    for (let operator; source !== undefined && (operator = this.#take(/&&|--/y));) {
      const other = this.#union(depth, false);
      source = other === undefined ? other : `(?:(?${operator[0] === '&&' ? '=' : '!'}${other})${source})`;
    }
    if (source === undefined || !this.#take(/\]/y)) return undefined;
    if (!negated) return source;
    return source.startsWith('[') ? `[^${source.slice(1)}` : `(?:(?!${source})[^])`;
  }

  /** A plain `[...]` where one will do, else a group of alternatives. */
  #union(depth: number, opening: boolean): string | undefined {
    let members = '';
    const others: string[] = [];
    for (let first = opening; first || !this.#take(/(?=\]|(?:&&|--)[^\]])/y); first = false) {
      if (this.#at >= this.input.length) return undefined;
      if (depth > 0 && this.#take(/\[(?!:\^?\w+:\])/y)) {
        const inner = this.#class(depth - 1);
        if (inner === undefined) return undefined;
        others.push(inner);
        continue;
      }
      const item = this.#member();
      if (typeof item === 'number') members += escapeChar(item);
      else if (item.negated) others.push(itemSource(item));
      else members += item.members;
    }
    return others.length === 0 ? `[${members}]` : `(?:${[`[${members}]`, ...others].join('|')})`;
  }

  #member(): Item {
    const posix = this.#take(/\[:(\^?)(\w+):\]/y);
    if (posix) {
      const members = POSIX.get(posix[2]);
      if (!members) throw badRegex(`${posix[0]} is no known class`);
      return { members, negated: posix[1] === '^' };
    }
    const low = this.#item();
    if (typeof low !== 'number' || !this.#take(/-(?![\]-]|\\[wdsp]|$)/iy)) return low;
    return { members: `${escapeChar(low)}-${itemSource(this.#item())}`, negated: false };
  }
}

/** @example translate('(?i)[[:digit:]]', flavour) // { source: '[0-9]', ignoreCase: true } */
export function translate(regex: string, flavour: Flavour): { source: string; ignoreCase: boolean } {
  return new Translator(regex, flavour).run();
}
