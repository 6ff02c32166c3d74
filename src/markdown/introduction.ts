// Reads what a README says first: its title, its opening paragraph, and the lines of its code blocks.
// A README in reStructuredText or plain text is read as Markdown too, since underlined titles, paragraphs and indented
// code look the same in all three.
import MarkdownIt, { type Token } from 'markdown-it';
import { withoutFrontMatter } from './outline.js';

export interface Introduction {
  title?: string;
  /** The first paragraph of prose, without markup. Badges, menus of links and warnings do not count. */
  opening?: string;
  codeLines: string[];
}

/** Only this much of a README is read. The longest ones are lists of changes or of contributors by then. */
const MAX_CHARS = 100_000;
/** An opening paragraph is looked for above the README's third heading. Further down, the text is about details. */
const MAX_HEADINGS = 2;
/** A sentence has at least this many words. Two Chinese or Japanese characters count as one word. */
const MIN_WORDS = 3;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\p{L}[\p{L}\p{M}'-]*/gu;
/** GitHub's alerts such as `[!NOTE]`, and reStructuredText's directives and badges. */
const MARKUP = /^(?:\[!\w+\]|\.\. |\|\S[^|]*\||:\w+:)/;
/** Remarks to the reader, and a short line that only leads into a list or a piece of code. */
const ASIDE = /^\W*(?:note|warning|important|see|please)\b|^⚠|\bsponsor|^.{0,80}:$/i;

/** What Markdown's parser leaves of reStructuredText: a link's address, the `_` after its words, a title's top line. */
const RST_LEFTOVERS = /\s<https?:[^>]*>_*|(?<=[^\s_])_(?=[\s.,;:)]|$)|^={3,}/g;

/** Text without its markup. `unlinked` is the part of it that is outside links. */
interface PlainText {
  text: string;
  unlinked: string;
}

/** `link.isOpen` says whether the text starts inside a link, and afterwards whether it ends inside one. */
function plainText(inline: Token[], link: { isOpen: boolean }): PlainText {
  const plain = { text: '', unlinked: '' };
  for (const { type, content } of inline) {
    const tag = type === 'html_inline' ? content : '';
    if (type === 'link_open' || /^<a\b/i.test(tag)) link.isOpen = true;
    if (type === 'link_close' || /^<\/a>/i.test(tag)) link.isOpen = false;
    const part =
      type === 'text' || type === 'code_inline'
        ? content
        : /break$/.test(type) || /^<br/i.test(tag)
          ? ' '
          : '';
    plain.text += part;
    if (!link.isOpen) plain.unlinked += part;
  }
  const text = plain.text.replace(RST_LEFTOVERS, '').replace(/\s+/g, ' ').trim();
  return { ...plain, text };
}

function isProse({ text, unlinked }: PlainText): boolean {
  const words = (part: string): number => part.match(WORD)?.length ?? 0;
  const isMenu = text.split(/ [|·•] /).length > 2;
  return (
    words(unlinked) >= Math.max(MIN_WORDS, words(text) / 2) &&
    !isMenu &&
    !MARKUP.test(text) &&
    !ASIDE.test(text)
  );
}

export function readIntroduction(readme: string): Introduction {
  const parser = new MarkdownIt({ html: true });
  const source = withoutFrontMatter(readme.slice(0, MAX_CHARS).replace(/\r\n?/g, '\n'));
  const environment = {};
  const tokens = parser.parse(source, environment);
  const introduction: Introduction = { codeLines: [] };
  let headings = 0;
  let lists = 0;
  // In HTML a link may go around several elements, as a sponsor's logo and slogan.
  const link = { isOpen: false };

  /** `tag` is the HTML name of the element that holds the text, such as `h1` or `p`. */
  function take(inline: Token[] | null, tag: string): void {
    const plain = plainText(inline ?? [], link);
    if (introduction.opening || !/\p{L}/u.test(plain.unlinked + (tag === 'h1' ? plain.text : ''))) return;
    if (tag === 'h1') introduction.title ??= plain.text;
    if (tag === 'h1' || tag === 'h2') headings++;
    else if (headings <= MAX_HEADINGS && lists === 0 && !/^h\d/.test(tag) && isProse(plain))
      introduction.opening = plain.text;
  }

  for (const [index, { type, content, children, nesting }] of tokens.entries()) {
    link.isOpen = false;
    if (type === 'fence' || type === 'code_block') introduction.codeLines.push(...content.split('\n'));
    else if (/^(?:\w+_list|table)_/.test(type)) lists += nesting;
    else if (type === 'inline') take(children, tokens[index - 1].tag);
    else if (type === 'html_block' && !introduction.opening)
      // A centred title and motto are written in HTML, often in one block.
      for (const element of content.split(/(?=<(?:h[1-6]|p|div)\b)|(?<=<\/(?:h[1-6]|p|div)>)/i))
        take(
          parser.parseInline(element, environment)[0].children,
          /^<(\w+)/.exec(element)?.[1].toLowerCase() ?? '',
        );
  }
  return introduction;
}
