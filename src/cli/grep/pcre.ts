// Rewrites a regex in PCRE2's syntax, for -P, into the syntax of Dowser's own parser. Loaded only for such a regex.
// That parser knows lookarounds and back-references. This file deals with the spellings that it would read with another
// meaning: each is either rewritten or refused, so that no regex silently matches other lines than under PCRE2.
import { badRegex, escapeText, NO_TEXT } from '../../regex/dialect.js';
import { parseRegex } from '../../regex/parser.js';
import { unicodeProperty } from '../../regex/properties.js';
import type { Syntax } from '../../regex/syntax.js';

/** PCRE2's word characters. They differ from ripgrep's own, as in `①` and `²`. */
const WORD = String.raw`[\p{L}\p{N}\p{Mn}\p{Pc}]`;
const BLANK = String.raw`[\t\p{Zs}\x{180e}]`;
const LINE_BREAKS = String.raw`\x0a-\x0d\x{85}\x{2028}\x{2029}`;
const negated = (members: string): string => `[^${members}]`;

/** What PCRE2's escapes are rewritten to: with Unicode on, with it off, and in both cases. */
const UNICODE_ESCAPES: Record<string, string> = {
  w: WORD,
  W: negated(WORD),
  b: `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`,
  B: `(?:(?<=${WORD})(?=${WORD})|(?<!${WORD})(?!${WORD}))`,
  h: BLANK,
  H: negated(BLANK),
  v: `[${LINE_BREAKS}]`,
  V: negated(LINE_BREAKS),
};
const ASCII_ESCAPES: Record<string, string> = {
  b: String.raw`(?:\b)`,
  h: String.raw`[\t\x20\xa0]`,
  H: String.raw`[^\t\x20\xa0]`,
  v: String.raw`[\x0a-\x0d\x85]`,
  V: String.raw`[^\x0a-\x0d\x85]`,
};
const ESCAPES: Record<string, string> = {
  '<': '<',
  '>': '>',
  // As a class, a line break is no error without -U. As in PCRE2, it then matches nothing.
  n: String.raw`[\n]`,
  r: String.raw`[\r]`,
  N: String.raw`[^\n]`,
  Z: String.raw`(?=[\n]?\z)`,
};

/** With Unicode on, PCRE2's POSIX classes reach beyond ASCII. */
const POSIX_CLASSES: Record<string, string> = {
  alnum: String.raw`\p{L}\p{N}`,
  alpha: String.raw`\p{L}`,
  ascii: '[:ascii:]',
  blank: BLANK,
  cntrl: String.raw`\p{Cc}`,
  digit: String.raw`\d`,
  lower: String.raw`\p{Ll}`,
  punct: String.raw`\p{P}[:punct:]`,
  space: String.raw`\s`,
  upper: String.raw`\p{Lu}`,
  word: WORD,
  xdigit: '[:xdigit:]０-９Ａ-Ｆａ-ｆ',
};

const ESCAPE = String.raw`\\Q[^]*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\0\d|\\[^]`;
const POSIX_CLASS = String.raw`\[:\^?[a-z]+:\]`;
const CLASS = String.raw`\[\^?\]?(?:${POSIX_CLASS}|${ESCAPE}|[^\]\\])*(?:\]|$)`;
const REPEAT = String.raw`(?:[*+?]|\{[\d\s,]+\})\+`;
const GROUP = String.raw`\(\?#[^)]*\)|\(\?>|\(\*|\(\?[a-zA-Z-]*[Ru][a-zA-Z-]*[:)]`;
/** The parts of a regex, and of a class in it, that may need another spelling. */
const PARTS = new RegExp([ESCAPE, CLASS, REPEAT, GROUP].join('|'), 'g');
const CLASS_PARTS = new RegExp(String.raw`${POSIX_CLASS}|${ESCAPE}|(?<=-)-|[[&~#\s]`, 'g');

function unsupported(what: string): never {
  throw badRegex(`Dowser's matcher lacks ${what}`);
}

/** With Unicode off, PCRE2 takes each byte for the character of that number. `escape` is such as `\p{L}`. */
function bytesWithProperty(escape: string): string {
  const { members, negated } = unicodeProperty(escape.slice(3, -1));
  const property = new RegExp(`[${members}]`, 'u');
  const wanted = negated === (escape[1] === 'P');
  const bytes = Array.from({ length: 256 }, (_, byte) => byte)
    .filter((byte) => property.test(String.fromCharCode(byte)) === wanted)
    .map((byte) => `\\x${byte.toString(16).padStart(2, '0')}`);
  return bytes.length > 0 ? `[${bytes.join('')}]` : NO_TEXT;
}

function rewriteEscape(escape: string, unicode: boolean): string {
  const letter = escape[1];
  if (letter === 'Q') return escapeText(escape.slice(2).replace(/\\E$/, ''));
  if (/^\\(?:0\d|[CGKRUXcgou])/.test(escape)) unsupported(escape);
  if (!unicode && /^\\[pP]\{/.test(escape)) return bytesWithProperty(escape);
  // In PCRE2 a script's name includes the punctuation that the script shares with others, such as `。` for Han.
  const name = /^\\[pP]\{([\w ]+)\}$/.exec(escape)?.[1];
  if (name && unicodeProperty(name).members.includes('Script=')) return `\\${letter}{scx=${name}}`;
  return ESCAPES[letter] ?? (unicode ? UNICODE_ESCAPES : ASCII_ESCAPES)[letter] ?? escape;
}

/** PCRE2's classes do not nest, have no operators such as `&&`, and keep their spaces under `(?x)`. */
function rewriteClass(source: string, unicode: boolean): string {
  const members = source.slice(1).replace(CLASS_PARTS, (part) => {
    if (part.length === 1) return escapeText(part);
    if (part === '\\b') return '\\x08';
    if (/^\\[BNZ]/.test(part)) unsupported(`${part} in a class`);
    if (part.startsWith('\\')) return rewriteEscape(part, unicode);
    if (!unicode) return part;
    const [, negation, name] = /(\^?)([a-z]+)/.exec(part)!;
    return `[${negation}${Object.hasOwn(POSIX_CLASSES, name) ? POSIX_CLASSES[name] : unsupported(part)}]`;
  });
  return `[${members}`;
}

/**
 * Gives the groups that have surely matched after `node`, when those in `before` had before it. A back-reference to any
 * other group is refused, since it would fail in PCRE2 but match the empty text in V8.
 */
function groupsSetBy(node: Syntax, before: number[]): number[] {
  switch (node.type) {
    case 'backreference':
      return before.includes(node.group)
        ? before
        : unsupported('back-references to a group that may be unset');
    case 'capture':
      return [...groupsSetBy(node.body, before), node.group];
    case 'sequence':
      return node.parts.reduce((set, part) => groupsSetBy(part, set), before);
    case 'choice':
      return node.parts
        .map((part) => groupsSetBy(part, before))
        .reduce((common, set) => common.filter((group) => set.includes(group)));
    case 'repeat':
    case 'look': {
      const inside = groupsSetBy(node.body, before);
      return (node.type === 'repeat' ? node.min > 0 : node.kind.endsWith('=')) ? inside : before;
    }
    default:
      return before;
  }
}

/** @example fromPcre(String.raw`\Qa.b\E(?=\h)`, true) */
export function fromPcre(regex: string, unicode: boolean): string {
  const rewritten = regex.replace(PARTS, (part) => {
    if (part.startsWith('\\')) return rewriteEscape(part, unicode);
    if (part.startsWith('[')) return rewriteClass(part, unicode);
    if (part.startsWith('(?#')) return '';
    return unsupported(part.startsWith('(') ? `the group ${part}` : `possessive repeats such as ${part}`);
  });
  groupsSetBy(parseRegex(rewritten, { ignoreCase: false, multiline: true, exactCase: true }).syntax, []);
  return rewritten;
}

/** Whether --smart-case keeps this regex's case. Under -P, ripgrep looks for any capital that no backslash escapes. */
export const hasCapital = (regex: string): boolean => /\p{Uppercase}/u.test(regex.replace(/\\[^]/gu, ''));
