// Where words begin and end, in identifiers of any case style and in Chinese and Japanese.

export enum Char {
  Other,
  Lower,
  Upper,
  Digit,
  /** Chinese or Japanese: any of these may begin a word. */
  Unspaced,
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u;

function classify(char: string): Char {
  if (UNSPACED.test(char)) return Char.Unspaced;
  if (/\p{Lu}/u.test(char)) return Char.Upper;
  if (/\p{N}/u.test(char)) return Char.Digit;
  // The halves of surrogate pairs count as letters, so that no word ends between them.
  return /[\p{L}\p{M}\p{Cs}]/u.test(char) ? Char.Lower : Char.Other;
}

/** By UTF-16 unit: its class plus one, filled in on first sight. */
const classes = new Uint8Array(0x10000);

/** The class of the character at `index`; `Other` beyond either end. */
export function charAt(text: string, index: number): Char {
  if (index < 0 || index >= text.length) return Char.Other;
  const code = text.charCodeAt(index);
  return (classes[code] ||= classify(text[index]) + 1) - 1;
}

/** Whether no word runs across the gap before `index`. `parseHTTPHeader` has such gaps before `H` and `H`. */
export function isWordEdge(text: string, index: number): boolean {
  const before = charAt(text, index - 1);
  const after = charAt(text, index);
  if (before === Char.Other || after === Char.Other) return true;
  if (before === Char.Unspaced || after === Char.Unspaced) return true;
  return after === Char.Upper && (before !== Char.Upper || charAt(text, index + 1) === Char.Lower);
}

/** Visits each word. Each Chinese or Japanese character counts as one. */
export function forEachWord(text: string, visit: (start: number, end: number) => void): void {
  for (let start = 0; start < text.length; start++) {
    if (charAt(text, start) === Char.Other) continue;
    let end = start + 1;
    while (!isWordEdge(text, end)) end++;
    visit(start, end);
    start = end - 1;
  }
}

/** @example splitWords('parseHTTPHeader_v2') // ['parse', 'HTTP', 'Header', 'v2'] */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  forEachWord(text, (start, end) => words.push(text.slice(start, end)));
  return words;
}

let segmenter: Intl.Segmenter | undefined;

/** Like `splitWords`, but Chinese and Japanese are cut into dictionary words. */
export function queryWords(query: string): string[] {
  return query.split(new RegExp(`(${UNSPACED.source}+)`, 'u')).flatMap((piece, index) => {
    if (index % 2 === 0) return splitWords(piece);
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
    return Array.from(segmenter.segment(piece), ({ segment }) => segment);
  });
}

/** One spelling for all cases. It ends in capitals because a small sigma depends on its place in the word. */
export function foldWord(word: string): string {
  return word.toLowerCase().toUpperCase();
}
