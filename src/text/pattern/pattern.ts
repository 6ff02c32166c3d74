// A search's keyword and switches, checked and compiled.
import { DowserError } from '../../base/errors.js';
import { isAsciiText } from '../fold.js';
import { badRegex, escapeText, translate, WORD } from './dialect.js';
import { analyse, type Need, type Run } from './needs.js';
import { parseTree, type Node } from './tree.js';

export interface PatternSpec {
  keyword: string;
  regex: boolean;
  caseSensitive: boolean;
  wholeWord: boolean;
  multiline: boolean;
}

export const MAX_KEYWORD_CHARS = 10_000;

/** Scripts that are written without spaces, with the marks that Unicode files under no script. */
export const UNSPACED = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}ー〆]`;

function hasTests(node: Node): boolean {
  if (node.type === 'repeat') return hasTests(node.body);
  return 'parts' in node ? node.parts.some(hasTests) : node.type !== 'set';
}

export class Pattern {
  readonly root: Node;
  readonly need: Need;
  /** Present when every match is one of these runs. */
  readonly whole?: Run[];
  /** Whether a line that meets `need` matches. */
  readonly sufficient: boolean;
  readonly ignoreCase: boolean;
  /** Whether matches are sought in the whole file, not line by line. */
  readonly spansLines: boolean;
  /** Whether the CR of a CRLF counts as text. */
  readonly keepsCr: boolean;
  readonly #regexes: (RegExp | undefined)[] = [];

  constructor(readonly spec: PatternSpec) {
    if (spec.keyword.trim() === '') {
      throw new DowserError(
        'invalid_input',
        'The keyword is blank. Give the text to find; for spaces, use a regex.',
      );
    }
    if (spec.keyword.length > MAX_KEYWORD_CHARS) {
      throw new DowserError(
        'limit',
        `The keyword is over ${MAX_KEYWORD_CHARS} characters. Search for a part of it.`,
      );
    }
    const { source, ignoreCase } = this.#translate(false);
    const tree = parseTree(source, ignoreCase);
    ({ need: this.need, whole: this.whole } = analyse(tree.root));
    this.root = tree.root;
    this.ignoreCase = ignoreCase;
    this.spansLines = spec.regex
      ? spec.multiline && (tree.spansLines || /\\[AzZ]/.test(spec.keyword))
      : tree.spansLines;
    this.keepsCr = tree.namesCr;
    this.sufficient = this.whole !== undefined && !hasTests(tree.root);
  }

  /** The start and end of each match in a line. */
  *spansIn(line: string): Generator<[number, number]> {
    const regex = this.regexFor(line);
    for (let match; (match = regex.exec(line));) {
      yield [match.index, regex.lastIndex];
      if (match[0] === '') return;
    }
  }

  /** Whether a match is spelled in the keyword's own case. */
  hasCaseOf(line: string, start: number, end: number): boolean {
    if (!this.ignoreCase || this.spansLines) return true;
    if (!this.spec.regex) return line.startsWith(this.spec.keyword, start);
    const regex = this.regexFor(line, true);
    regex.lastIndex = start;
    return (regex.exec(line)?.index ?? Infinity) <= end;
  }

  /** A global regex that is right for `text`. Unicode's classes compile slowly, so ASCII text does without. */
  regexFor(text: string, exactCase = false): RegExp {
    const unicode = !isAsciiText(text);
    const slot = Number(unicode) + 2 * Number(exactCase);
    try {
      const flags = this.ignoreCase && !exactCase ? 'giu' : 'gu';
      const regex = (this.#regexes[slot] ??= new RegExp(this.#translate(unicode).source, flags));
      regex.lastIndex = 0;
      return regex;
    } catch (error) {
      throw error instanceof SyntaxError ? badRegex(error.message.split(': ').pop()!.toLowerCase()) : error;
    }
  }

  #translate(unicode: boolean): { source: string; ignoreCase: boolean } {
    const { keyword, regex, caseSensitive, wholeWord, multiline } = this.spec;
    const plain = regex
      ? translate(keyword, { unicode, multiline, ignoreCase: !caseSensitive })
      : { source: escapeText(keyword.replaceAll('\r\n', '\n')), ignoreCase: !caseSensitive };
    if (!wholeWord) return plain;
    // Parsed alone first: a stray `)` must not pair up with the brackets that are added here.
    if (regex && !unicode) parseTree(plain.source, plain.ignoreCase);
    const edge = (test: string): string =>
      unicode ? `(?:(?${test}[${WORD}])|(?<=${UNSPACED})|(?=${UNSPACED}))` : `(?${test}\\w)`;
    return { ...plain, source: `${edge('<!')}(?:${plain.source})${edge('!')}` };
  }
}
