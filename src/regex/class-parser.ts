// Reads the parts of a regex that stand for one character: literals, escapes and bracketed classes.
import { badRegex, WORD } from './dialect.js';
import { unicodeProperty } from './properties.js';
import type { CharClass } from './syntax.js';

const PERL: Record<string, { members: string; ascii: string }> = {
  w: { members: WORD, ascii: '0-9A-Za-z_' },
  d: { members: '\\p{Nd}', ascii: '0-9' },
  s: { members: '\\p{White_Space}', ascii: '\\t-\\r ' },
};
const CONTROLS: Record<string, number> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, 0: 0 };
/** The POSIX classes, such as `[:alnum:]`. Each pair of characters in a value is the first and last of a range. */
const POSIX: Record<string, string> = {
  alnum: '09AZaz',
  alpha: 'AZaz',
  ascii: '\0\x7f',
  blank: '\t\t  ',
  cntrl: '\0\x1f\x7f\x7f',
  digit: '09',
  graph: '!~',
  lower: 'az',
  print: ' ~',
  punct: '!/:@[`{~',
  space: '\t\r  ',
  upper: 'AZ',
  word: '09AZaz__',
  xdigit: '09AFaf',
};
const POSIX_CLASS = new RegExp(`\\[:(\\^?)(${Object.keys(POSIX).join('|')}):\\]`, 'y');
const HEX_DIGITS: Record<string, number> = { x: 2, u: 4, U: 8 };
/** How deeply groups and classes may nest. This is twice ripgrep's limit, and cannot overflow the stack. */
export const MAX_DEPTH = 500;
/** The most symmetric differences (`~~`) in one class. Each doubles the length of the JavaScript regex. */
const MAX_DIFFERENCES = 8;

const negatedIf = (negated: boolean, inner: CharClass): CharClass =>
  negated ? { type: 'not', inner } : inner;

export class ClassParser {
  protected at = 0;
  protected flags = new Set<string>();
  protected namesCr = false;
  /** Whether the class being parsed has a member that must be a Unicode character, and cannot be read as a raw byte. */
  protected wide = false;
  protected foreign?: string;
  protected readonly literals: number[] = [];
  #differences = 0;

  /** With `exactCase`, the regex's `i` flag is ignored. */
  constructor(
    protected readonly input: string,
    private readonly exactCase: boolean,
  ) {}

  protected get folds(): boolean {
    return this.flags.has('i') && !this.exactCase;
  }

  protected take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.at;
    const match = sticky.exec(this.input);
    if (match) this.at = sticky.lastIndex;
    return match;
  }

  protected skipSpace(): void {
    if (this.flags.has('x')) this.take(/(?:\p{White_Space}|#[^\n]*)*/uy);
  }

  /** The text between braces, if they come next. */
  protected braced(): string | undefined {
    if (!this.flags.has('x')) return this.take(/\{([^{}]*)\}/y)?.[1];
    return this.take(/\{((?:#[^\n]*\n|[^{}#])*)\}/y)?.[1].replace(/\p{White_Space}|#[^\n]*/gu, '');
  }

  /**
   * The class for a range of code points under the current flags. With `i` but not `u`, only ASCII letters ignore case.
   */
  protected range(low: number, high: number): CharClass {
    const own: CharClass = { type: 'range', low, high, fold: this.folds && this.flags.has('u') };
    if (!this.folds || own.fold) return own;
    const others = [65, 97].map((a): CharClass => {
      const shift = (a ^ 32) - a;
      return { ...own, low: Math.max(low, a) + shift, high: Math.min(high, a + 25) + shift };
    });
    return {
      type: 'union',
      parts: [own, ...others.filter((part) => 'low' in part && part.low <= part.high)],
    };
  }

  /** Parses one literal or escape. Returns its code point or byte value, or a class for an escape such as `\w`. */
  protected item(): number | CharClass {
    const item = this.#item();
    if (typeof item === 'number') this.literals.push(item);
    return item;
  }

  #item(): number | CharClass {
    if (!this.take(/\\/y) || !/[\dA-Za-z]/.test(this.input[this.at] ?? '')) {
      const code = this.#char().codePointAt(0)!;
      this.wide ||= code >= 128;
      return code;
    }
    const letter = this.#char();
    if (letter === 'e' || letter === '0') this.foreign ??= `\\${letter}`;
    if (letter in CONTROLS) return CONTROLS[letter];
    if (letter in HEX_DIGITS) return this.#hex(letter);
    if (/p/i.test(letter)) {
      this.skipSpace();
      const { members, negated } = unicodeProperty(this.braced() ?? this.#char());
      this.wide = true;
      if (!this.flags.has('u')) this.foreign ??= 'a Unicode property with Unicode off';
      return negatedIf(negated !== (letter === 'P'), { type: 'named', members, fold: this.folds });
    }
    const perl = PERL[letter.toLowerCase()];
    if (!perl) throw badRegex(`\\${letter} is no known escape`);
    const members = this.flags.has('u') ? perl.members : perl.ascii;
    return negatedIf(letter < 'a', { type: 'named', members, ascii: perl.ascii, fold: false });
  }

  /**
   * Parses a bracketed class after its `[`. An inner `[` is first read as opening a nested class, as in ripgrep. If the
   * class then never closes, it is read as a literal, as in other dialects.
   */
  protected bracketed(): CharClass {
    const start = this.at;
    for (const depth of [MAX_DEPTH, 0]) {
      [this.at, this.#differences] = [start, 0];
      const found = this.#class(depth);
      if (found) return found;
      this.foreign ??= 'a [ in a class, without \\ before it';
    }
    throw badRegex('a [ is never closed');
  }

  #char(): string {
    const match = this.take(/[^]/uy);
    if (!match) throw badRegex('it ends too soon');
    return match[0];
  }

  #hex(letter: string): number {
    this.skipSpace();
    const braced = this.braced();
    let digits = braced ?? '';
    while (braced === undefined && digits.length < HEX_DIGITS[letter]) {
      this.skipSpace();
      digits += this.#char();
    }
    const code = /^[\da-f]+$/i.test(digits) ? parseInt(digits, 16) : Infinity;
    if (code > 0x10ffff) throw badRegex(`\\${letter}{${digits}} is no code point`);
    // Only the form `\xFF` can name a byte.
    this.wide ||= code >= 128 && (letter !== 'x' || braced !== undefined);
    return code;
  }

  #class(depth: number): CharClass | undefined {
    this.skipSpace();
    const negated = this.take(/\^/y) !== null;
    // At the start of a class, `-` and `]` are literals, and do not begin a range.
    const leading: CharClass[] = [];
    for (this.skipSpace(); this.take(/-/y); this.skipSpace()) leading.push(this.range(45, 45));
    if (leading.length === 0 && this.take(/\]/y)) leading.push(this.range(93, 93));
    let left = this.#union(depth, leading);
    for (let operator; left && (operator = this.take(/&&|--|~~/y));) {
      const type = operator[0] as '&&' | '--' | '~~';
      if (type === '~~' && ++this.#differences > MAX_DIFFERENCES) throw badRegex('a class has too many ~~');
      const right = this.#union(depth, []);
      left = right && { type, left, right };
    }
    return left && this.take(/\]/y) ? negatedIf(negated, left) : undefined;
  }

  #union(depth: number, parts: CharClass[]): CharClass | undefined {
    for (this.skipSpace(); !this.take(/(?=\]|&&|--|~~)/y); this.skipSpace()) {
      if (this.at >= this.input.length) return undefined;
      const part = this.#posix() ?? (depth > 0 && this.take(/\[/y) ? this.#class(depth - 1) : this.#member());
      if (!part) return undefined;
      parts.push(part);
    }
    return parts.length === 1 ? parts[0] : { type: 'union', parts };
  }

  #posix(): CharClass | undefined {
    const match = this.take(POSIX_CLASS);
    if (!match) return undefined;
    const parts = POSIX[match[2]]
      .match(/../gs)!
      .map((ends) => this.range(ends.charCodeAt(0), ends.charCodeAt(1)));
    return negatedIf(match[1] === '^', { type: 'union', parts });
  }

  #member(): CharClass {
    const low = this.item();
    if (typeof low !== 'number') {
      if (this.take(/(?=-[^\]-])/y)) this.foreign ??= 'a range that starts with a class';
      return low;
    }
    this.skipSpace();
    const dash = this.at;
    if (this.take(/-/y)) {
      this.skipSpace();
      // ripgrep refuses `[.-\w]`, where other dialects read a plain dash.
      if (this.take(/(?=\\[wdsp])/iy)) this.foreign ??= 'a range that ends in a class';
      else if (!this.take(/(?=[\]-]|$)/y)) {
        const high = this.item();
        if (typeof high !== 'number' || high < low) throw badRegex('a range in a class runs backwards');
        return this.range(low, high);
      }
    }
    this.at = dash;
    this.namesCr ||= low === 13;
    return this.range(low, low);
  }
}
