// Tells a comment or a document, which only people read, from a string or a setting, which a program may read.
import type { SymbolRecord } from '../index/symbols/record.js';
import { regionReader } from '../index/symbols/regions.js';
import type { TextRange } from '../languages/language.js';

const DOCUMENT = /\.(?:md|mdx|markdown|rst|txt|adoc)$|(?:^|\/)(?:README|CHANGELOG|CHANGES|NEWS)$/i;
/** Matches a line's text up to a place in a comment. It serves where there is no grammar, and for markup. */
const IN_LINE_COMMENT = /^\s*(?:\/[/*]|[*#]|--)|\s(?:\/[/*]|#\s)/;
const COMMENT_START = /^(?:\/[/*]|#|--|<#|=begin)/;
/** Some grammars leave a string's quotes, escapes and placeholders out of its text, which then starts after them. */
const STRING_GOES_ON = /(?:["'`}]|\\.)$/;
const DOCSTRING_START = /^[ru]?(?:"""|''')/i;
/** A docstring is a statement, so it starts its line, and the line before leaves no expression open. */
const BEFORE_DOCSTRING = /(?:^|[^\s([{,=+%\\]\s*\n)\s*$/;
const LOOK_BACK = 300;

/** Each stretch of a parsed text that is a comment or a string, and whether it is a comment. */
function proseIn(text: string, record: SymbolRecord): (TextRange & { isComment: boolean })[] {
  const { regions } = record.layout();
  const regionAt = regionReader(regions);
  const ranges = [];
  for (let [at, start] = [0, 0]; at < regions.length; start += regions[at], at += 2) {
    if (regionAt(start) !== 'prose') continue;
    const [before, opening] = [
      text.slice(Math.max(0, start - LOOK_BACK), start),
      text.slice(start, start + 6),
    ];
    const isComment = COMMENT_START.test(opening)
      ? !STRING_GOES_ON.test(before.slice(-2))
      : DOCSTRING_START.test(opening) && BEFORE_DOCSTRING.test(before);
    ranges.push({ start, end: start + regions[at], isComment });
  }
  return ranges;
}

/** The comments of a parsed text, without its docstrings, are replaced by spaces. Line breaks stay. */
export function withoutComments(text: string, record: SymbolRecord): string {
  let [result, from] = ['', 0];
  for (const { start, end, isComment } of proseIn(text, record)) {
    if (!isComment || DOCSTRING_START.test(text.slice(start, start + 4))) continue;
    result += text.slice(from, start) + text.slice(start, end).replace(/[^\n]/g, ' ');
    from = end;
  }
  return result + text.slice(from);
}

/** Gives a test of whether an offset that is outside code is in a comment, a docstring or a document. */
export function commentTest(path: string, text: string, record?: SymbolRecord): (offset: number) => boolean {
  if (DOCUMENT.test(path)) return () => true;
  let comments: TextRange[] | undefined;
  return (offset) => {
    comments ??= record ? proseIn(text, record).filter(({ isComment }) => isComment) : [];
    const near = text.slice(Math.max(0, offset - LOOK_BACK), offset);
    return (
      IN_LINE_COMMENT.test(near.slice(near.lastIndexOf('\n') + 1)) ||
      comments.some(({ start, end }) => start <= offset && offset < end)
    );
  };
}
