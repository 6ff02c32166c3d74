// Compares two signatures of one symbol, parameter by parameter.

/** A parameter, or what stands before or after the list of them, with the comma and the space that follow it. */
type Part = string;

/** A quoted string is one word, so that a comma or a bracket inside it means nothing. */
const WORD = /"[^"]*"|(?<![&<])'[^']*'|[\p{L}\p{N}_]+|[-=]>|./gu;

export const wordsOf = (signature: string): string[] => signature.match(WORD) ?? [];

const bare = (part: Part): string => part.replace(/^[, ]+|[, ]+$/g, '');

/** Cuts at the outermost round or square brackets, and at the commas directly inside them. */
function partsOf(signature: string): Part[] {
  const parts = [''];
  const open: string[] = [];
  const isInList = (): boolean => open.length === 1 && /[([]/.test(open[0]);
  for (const word of wordsOf(signature)) {
    if (/^[)\]}]$/.test(word)) {
      // A `<` that is still open was a comparison.
      while (open.at(-1) === '<') open.pop();
      if (isInList()) parts.push('');
      open.pop();
    } else if (word === '>' && open.at(-1) === '<') open.pop();
    const opens = /^[([{]$/.test(word) || (word === '<' && /\w$/.test(parts.at(-1)!));
    if (opens) open.push(word);
    parts[parts.length - 1] += word;
    if ((opens || word === ',') && isInList()) parts.push('');
  }
  return parts;
}

/** Each signature's parts, marked by whether the other has them too, in the same order. */
function compared(before: string, after: string): { part: Part; isShared: boolean }[][] {
  const sides = [before, after].map((signature) =>
    partsOf(signature).map((part) => ({ part, isShared: /^…?$/.test(bare(part)) })),
  );
  const [old, current] = sides.map((side) => side.filter(({ isShared }) => !isShared));
  const [a, b] = [old, current].map((side) => side.map(({ part }) => bare(part)));
  // lengths[i][j] is the length of the longest common subsequence of a from i on, and b from j on.
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      lengths[i][j] =
        a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
  for (let [i, j] = [0, 0]; i < a.length && j < b.length;)
    if (a[i] === b[j]) old[i++].isShared = current[j++].isShared = true;
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  return sides;
}

/** The parameters and other parts that were removed, and those that were added. One that moved is in both lists. */
export function changedParts(before: string, after: string): string[][] {
  return compared(before, after).map((side) =>
    side.flatMap(({ part, isShared }) => (isShared ? [] : bare(part))),
  );
}

/** @example abridged('f(a, b, c)', 'f(a, b)') // ['f(…, c)', 'f(…)'] */
export function abridged(before: string, after: string): string[] {
  const staysWhole = (part: Part): boolean => /^[)\]]|[([]$/.test(part) || bare(part) === '';
  return compared(before, after).map((side) =>
    side
      .map(({ part, isShared }) => (isShared && !staysWhole(part) ? part.replace(bare(part), '…') : part))
      .join('')
      .replace(/…(?:, …)+/g, '…'),
  );
}
