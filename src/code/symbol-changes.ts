// Compares the symbols of two versions of a file.
//
// A symbol is modified if its own lines differ, which are those that no symbol inside it holds. So editing a method
// does not modify its class, and a symbol that only moved has not changed. Blank lines and line ends do not count.
import { crc32 } from 'node:zlib';
import type { SymbolRecord } from '../index/symbols/record.js';
import { qualifiedName, type ParsedSymbol } from '../index/symbols/symbol.js';
import { withoutComments } from './comments.js';
import { wordsOf } from './signature-change.js';

export interface FileVersion {
  symbols: ParsedSymbol[];
  /** The whole signatures of the functions whose own `signature` was cut short. */
  longSignatures: Map<ParsedSymbol, string>;
  /** For each symbol, a checksum of its own lines. */
  sums: number[];
  /** A checksum of the lines that are in no symbol, such as imports. */
  outside: number;
}

export interface SymbolChange {
  status: 'added' | 'modified' | 'deleted';
  /** As it is now or, if it was deleted, as it was. */
  symbol: ParsedSymbol;
  /** What a modified symbol was. */
  old?: ParsedSymbol;
  /** A modified function's whole signature, as it was and as it is, if either is too long for its symbol. */
  longSignatures?: [string, string];
}

export const NO_FILE: FileVersion = { symbols: [], longSignatures: new Map(), sums: [], outside: 0 };

/** A signature is read no further than this. */
const MAX_SIGNATURE = { lines: 200, chars: 8000 };

/**
 * A function's local symbols, such as its callbacks, are a part of it: they cannot be used from elsewhere. A test
 * inside a `describe` block is not local.
 */
const isLocal = ({ visibility, kind }: ParsedSymbol): boolean => visibility === 'local' && kind !== 'test';

/** A function's text up to its body, on one line and spaced as the parser spaces a signature. */
function wholeSignature(lines: string[], { line, endLine }: ParsedSymbol): string {
  const text = lines.slice(line - 1, Math.min(endLine, line + MAX_SIGNATURE.lines)).join(' \0');
  let [signature, depth] = ['', 0];
  for (const word of wordsOf(text.slice(0, MAX_SIGNATURE.chars))) {
    // In `f<T extends { a: B }>(c)`, the brace opens no body.
    const isTypeList = word === '<' && /\w$/.test(signature) && !signature.endsWith('operator');
    const isBody = /^(?:[\0;{]|=>)$/.test(word) && !signature.endsWith('interface');
    if (depth <= 0 && isBody) break;
    if (/^[([]$/.test(word) || isTypeList) depth++;
    else if (/^[)\]]$/.test(word) || (word === '>' && depth > 0 && !signature.endsWith(' '))) depth--;
    signature += word;
  }
  return signature
    .replace(/[\s\0]+/g, ' ')
    .replace(/(?<=[([]) |,? (?=[)\]])/g, '')
    .replace(/^ |\s*[:=]?\s*$/g, '');
}

function longSignaturesOf(
  text: string,
  record: SymbolRecord,
  all: ParsedSymbol[],
): Map<ParsedSymbol, string> {
  const long = all.filter(
    ({ kind, signature }) => /^(?:function|method)$/.test(kind) && signature.endsWith('…'),
  );
  const lines = long.length > 0 ? withoutComments(text, record).split('\n') : [];
  return new Map(long.map((symbol) => [symbol, wholeSignature(lines, symbol)]));
}

/** `record` must have been made from the text. Without one, the text has no symbols. */
export function versionOf(text: string, record?: SymbolRecord): FileVersion {
  // Each symbol comes after those that enclose it.
  const all = record?.symbols() ?? [];
  const lines = text.split('\n');
  const sums = all.map(() => 0);
  let outside = 0;
  let open: number[] = [];
  const byStart = [...all.keys()]
    .filter((at) => !isLocal(all[at]))
    .sort((a, b) => all[a].startLine - all[b].startLine);
  for (let [line, next] = [1, 0]; line <= lines.length; line++) {
    while (next < byStart.length && all[byStart[next]].startLine <= line) open.push(byStart[next++]);
    open = open.filter((at) => all[at].endLine >= line);
    const content = lines[line - 1].trimEnd();
    if (content === '') continue;
    if (open.length === 0) outside = crc32(`${content}\n`, outside);
    // A line counts towards the innermost symbols that enclose it, and also towards any outer symbol whose name is on
    // it.
    const depth = open.reduce((deepest, at) => Math.max(deepest, all[at].depth), 0);
    const lineSum = Uint32Array.of(crc32(content));
    for (const at of open)
      if (all[at].depth === depth || all[at].line === line) sums[at] = crc32(lineSum, sums[at]);
  }
  return {
    symbols: all,
    longSignatures: record ? longSignaturesOf(text, record, all) : NO_FILE.longSignatures,
    sums,
    outside,
  };
}

interface Entry {
  symbol: ParsedSymbol;
  sum: number;
}

/** The symbols to compare. One at the deepest level that is asked for takes in the checksums of those inside it. */
function entriesOf({ symbols, sums }: FileVersion, maxDepth: number): Entry[] {
  const entries: Entry[] = [];
  symbols.forEach((symbol, at) => {
    const outer = entries.at(-1);
    if (isLocal(symbol)) return;
    if (symbol.depth < maxDepth) entries.push({ symbol, sum: sums[at] });
    else if (outer) outer.sum = crc32(Uint32Array.of(sums[at]), outer.sum);
  });
  return entries;
}

/** The symbols that were added or modified in their order, and then those that were deleted. */
export function symbolChanges(before: FileVersion, after: FileVersion, maxDepth = Infinity): SymbolChange[] {
  const [old, current] = [new Set(entriesOf(before, maxDepth)), entriesOf(after, maxDepth)];
  const partners = new Map<Entry, Entry>();
  // Overloads share a name. They are paired by their text, then by their signatures, then by whether they have a
  // body, and the rest in their order.
  const likenesses: ((entry: Entry) => string | number | boolean)[] = [
    ({ sum }) => sum,
    ({ symbol }) => symbol.signature,
    ({ symbol }) => symbol.declaration,
    () => '',
  ];
  for (const likeness of likenesses) {
    const keyOf = (entry: Entry): string =>
      `${entry.symbol.namespace} ${qualifiedName(entry.symbol)} ${likeness(entry)}`;
    const waiting = new Map<string, Entry[]>();
    for (const entry of [...old].reverse()) {
      const key = keyOf(entry);
      (waiting.get(key) ?? waiting.set(key, []).get(key)!).push(entry);
    }
    for (const entry of current) {
      const partner = partners.has(entry) ? undefined : waiting.get(keyOf(entry))?.pop();
      if (partner && old.delete(partner)) partners.set(entry, partner);
    }
  }
  return [
    ...current.flatMap((entry): SymbolChange[] => {
      const partner = partners.get(entry);
      if (!partner) return [{ status: 'added', symbol: entry.symbol }];
      if (partner.sum === entry.sum) return [];
      const [was, is] = [before.longSignatures.get(partner.symbol), after.longSignatures.get(entry.symbol)];
      const change: SymbolChange = { status: 'modified', symbol: entry.symbol, old: partner.symbol };
      if (was ?? is) change.longSignatures = [was ?? partner.symbol.signature, is ?? entry.symbol.signature];
      return [change];
    }),
    ...[...old].map(({ symbol }): SymbolChange => ({ status: 'deleted', symbol })),
  ];
}
