// Compiles the command's patterns and flags into one pattern, in the syntax that --engine chose.
// Its errors start with ripgrep's words, such as "regex parse error", because editors and agents look for those.
import { DowserError } from '../../base/errors.js';
import type { Note, NoteParams } from '../../notes/note.js';
import { escapeText, NO_TEXT } from '../../regex/dialect.js';
import { Pattern } from '../../regex/pattern.js';
import type { CharSet, Node } from '../../regex/tree.js';
import { refuse } from './flag-values.js';
import type { Options } from './options.js';

export interface Compiled {
  pattern: Pattern;
  /** Whether ripgrep would match it with PCRE2. */
  pcre: boolean;
  /** Whether a file is searched whole, because a match may span lines. */
  spansLines: boolean;
}

const LITERAL_REMEDY = 'Put \\ before characters such as ( [ * + ?, or use -F.';

/** The pattern is valid, but holds a NUL that it can never match under these flags. */
class NulRefused extends DowserError {}

/** Whether some character of a match is taken from a set that passes `test`. */
function hasSet(node: Node, test: (set: CharSet) => boolean): boolean {
  if (node.type === 'set') return test(node.set);
  if (node.type === 'repeat') return hasSet(node.body, test);
  return 'parts' in node && node.parts.some((part) => hasSet(part, test));
}

/** All the patterns as one regex. */
function alternatives({ patterns, fixed }: Options): string {
  return patterns.map((text) => `(?:${fixed ? escapeText(text) : text})`).join('|') || NO_TEXT;
}

function compile(regex: string, options: Options, caseSensitive: boolean, pcre: boolean): Pattern {
  const { boundary, crlf, multiline, dotAll, noUnicode, nullData } = options;
  const switches = (crlf ? '(?R)' : '') + (multiline && dotAll ? '(?s)' : '') + (noUnicode ? '(?-u)' : '');
  return new Pattern({
    keyword: switches + (boundary === 'line' ? `^(?:${regex})$` : regex),
    regex: true,
    caseSensitive,
    wholeWord: false,
    // Where NUL ends a line, a line feed is text that the pattern may match.
    multiline: multiline || nullData,
    captures: options.replacement?.includes('$'),
    ripgrep: crlf ? 'crlf' : 'lf',
    otherDialects: pcre,
  });
}

function byDefaultEngine(options: Options): Compiled {
  const { boundary, letterCase, multiline, nullData, binary } = options;
  const any = alternatives(options);
  const regex = boundary === 'word' ? String.raw`\b{start-half}(?:${any})\b{end-half}` : any;
  let pattern = compile(regex, options, letterCase !== 'any', false);
  if (hasSet(pattern.root, ({ ascii, wide }) => ascii.join() === '0' && wide?.length === 0)) {
    if (nullData && !multiline)
      throw new NulRefused(
        'invalid_input',
        'the literal "\\0" is not allowed in a regex. Pass -U to span lines.',
      );
    if (binary !== 'text')
      throw new NulRefused(
        'invalid_input',
        'pattern contains "\\0", which only binary files do. Pass -a to search them.',
      );
  }
  const { literals } = pattern;
  const isCapital = (code: number): boolean => /\p{Uppercase}/u.test(String.fromCodePoint(code));
  if (letterCase === 'smart' && literals.length > 0 && !literals.some(isCapital))
    pattern = compile(regex, options, false, false);
  const mayCrossLines = nullData
    ? hasSet(pattern.root, ({ ascii }) => ascii.includes(0))
    : pattern.spansLines;
  return { pattern, pcre: false, spansLines: multiline && mayCrossLines };
}

async function byPcre(options: Options): Promise<Compiled> {
  const { fromPcre, hasCapital } = await import('./pcre.js');
  const { boundary, letterCase, fixed, noUnicode, patterns } = options;
  const rewrite = (regex: string): string => fromPcre(regex, !noUnicode);
  const any = fixed ? alternatives(options) : rewrite(alternatives(options));
  const regex = boundary === 'word' ? `${rewrite('(?<!\\w)')}(?:${any})${rewrite('(?!\\w)')}` : any;
  const hasOwnCapital = (text: string): boolean => hasCapital(fixed ? text.replaceAll('\\', '') : text);
  const caseSensitive = letterCase === 'smart' ? patterns.some(hasOwnCapital) : letterCase === 'exact';
  return { pattern: compile(regex, options, caseSensitive, true), pcre: true, spansLines: options.multiline };
}

/** The message for an error of either engine. Any error that is not about the pattern is thrown again. */
function explain(error: unknown, pcre: boolean): string {
  if (!(error instanceof DowserError)) throw error;
  const note = error.note as Note | undefined;
  if (note?.code === 'regex_line_break')
    return 'the literal "\\n" is not allowed in a regex. Pass -U (--multiline) to span lines.';
  if (error instanceof NulRefused) return error.message;
  const reason = note?.code === 'bad_regex' ? (note.params as NoteParams['bad_regex']).reason : undefined;
  if (reason === undefined) return `regex parse error: ${error.message}`;
  if (pcre) return `PCRE2: error compiling pattern: ${reason} (regex parse error).`;
  const needsPcre = /lookaround|back-reference/.test(reason);
  const remedy = needsPcre ? 'Pass --pcre2 (-P) for look-around and backreferences.' : LITERAL_REMEDY;
  return `regex parse error: ${reason}. ${remedy}`;
}

export async function compilePatterns(options: Options): Promise<Compiled> {
  const { engine } = options;
  const failures: string[] = [];
  for (const pcre of engine === 'auto' ? [false, true] : [engine === 'pcre2']) {
    try {
      return pcre ? await byPcre(options) : byDefaultEngine(options);
    } catch (error) {
      failures.push(explain(error, pcre));
    }
  }
  // VS Code, which always passes --engine auto, looks for each engine's words at the start of a line.
  if (engine === 'auto') failures.unshift('regex could not be compiled with either engine.');
  return refuse(failures.join('\n'));
}
