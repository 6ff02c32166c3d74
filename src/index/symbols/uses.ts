// Finds the uses of a name in a file's text, by what the parser noted about the file.
import { regionReader } from './regions.js';
import { enclosingSymbol, qualifiedName, ROLES, type ParsedFile, type Role } from './symbol.js';

export interface Use {
  /** Both count from 1, and the column is in UTF-16 units. */
  line: number;
  column: number;
  lineText: string;
  role: Role;
  /** The qualified name of the symbol that encloses it. */
  symbol?: string;
  /** It is a parameter or a local variable that happens to bear the name. */
  shadowed: boolean;
  /** The word before the dot in `user.save`, '' after any other expression, and undefined for a bare name. */
  receiver?: string;
}

const WORD = /[\p{L}\p{N}_]/u;
/** Arguments, perhaps after type arguments, `?.` or a macro's `!`. */
const CALLED = /(?:(?:::)?<[^()\n;|&]{0,120}>|\?\.|!(?=\())? ?\(|!\s?[[{]/y;
const RECEIVER = /([\p{L}\p{N}_$]*)\s*(?:[?!&]?(?<!\.)\.|\??->|::)$/u;

/** Every use in order, so a line may come more than once. Comments, strings and definitions are none. */
export function usesOf(name: string, text: string, { symbols, regions, locals }: ParsedFile): Use[] {
  const regionAt = regionReader(regions);
  const scopeEnds = new Map<number, number>();
  for (let at = 0; at < locals.length; at += 2) scopeEnds.set(locals[at], locals[at + 1]);
  const uses: Use[] = [];
  let [line, lineStart, lineEnd, shadowEnd] = [0, 0, -1, 0];
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (WORD.test(text[at - 1] ?? '') || WORD.test(text[at + name.length] ?? '')) continue;
    const region = regionAt(at);
    if (region === 'prose' || region === 'definition') continue;
    for (; lineEnd < at; line++) {
      lineStart = lineEnd + 1;
      lineEnd = text.indexOf('\n', lineStart);
      if (lineEnd < 0) lineEnd = text.length;
    }
    CALLED.lastIndex = at + name.length;
    const role = region === 'other' && CALLED.test(text) ? 'call' : region;
    const receiver = RECEIVER.exec(text.slice(Math.max(lineStart, at - 60), at))?.[1];
    shadowEnd = Math.max(shadowEnd, scopeEnds.get(at) ?? 0);
    const symbol = enclosingSymbol(symbols, line);
    uses.push({
      line,
      column: at - lineStart + 1,
      lineText: text.slice(lineStart, lineEnd),
      role,
      symbol: symbol && qualifiedName(symbol),
      // In Java and its like a variable does not hide a method, so a call always counts.
      shadowed: at < shadowEnd && role === 'other' && receiver === undefined,
      receiver,
    });
  }
  return uses;
}

/** One use for each line: that whose role says most. */
export function onePerLine(uses: readonly Use[]): Use[] {
  const best = new Map<number, Use>();
  for (const use of uses) {
    const other = best.get(use.line);
    if (!other || ROLES.indexOf(use.role) < ROLES.indexOf(other.role)) best.set(use.line, use);
  }
  return [...best.values()];
}
