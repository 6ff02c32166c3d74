// The terms of a query, for telling whether a text is about it.

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`;
const RUNS = new RegExp(String.raw`(${UNSPACED}+)|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+`, 'gu');
const OPERATOR = /(?:^|\s)(?:(?:site|filetype|ext|language|loc):|-)\S+/gi;
const COMMON = new Set('an and are can do does for how in is it of on or the to what why with'.split(' '));
/** Longer words are compared by their start, so that "configuring" meets "configuration". */
const STEM_CHARS = 6;

/** One list for each word of the query: its stem or, in scripts without spaces, its pairs of characters. */
export function queryTerms(query: string): string[][] {
  return [...fold(query.replace(OPERATOR, ' ')).matchAll(RUNS)].flatMap(([word, unspaced]) => {
    const chars = [...word];
    if (!unspaced) return chars.length < 2 || COMMON.has(word) ? [] : [[chars.slice(0, STEM_CHARS).join('')]];
    return [chars.length === 1 ? chars : chars.slice(1).map((char, index) => chars[index] + char)];
  });
}

/** For each word of the query, how many of its terms `text` holds. */
export function termHits(words: string[][], text: string): number[] {
  const folded = fold(text);
  return words.map((terms) => terms.filter((term) => folded.includes(term)).length);
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase();
}
