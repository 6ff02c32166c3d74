// Unicode letter case, as the index and the needles need it.

/**
 * Gives one spelling to all characters that a case-insensitive regex takes as equal. It works code point by
 * code point (upper-casing undoes the final-sigma rule), so the fold of a substring is a substring of the fold.
 */
export function foldCase(text: string): string {
  return text.toLowerCase().toUpperCase();
}

const LAST_CASED = 0x1e943;
const [KELVIN, LONG_S] = [0x212a, 0x17f];

let orbits: Map<string, number[]> | undefined;

function findOrbits(): Map<string, number[]> {
  const found = new Map<string, number[]>();
  const cased = /\p{Changes_When_Casemapped}/u;
  for (let code = 0; code <= LAST_CASED; code++) {
    const char = String.fromCodePoint(code);
    if (cased.test(char)) found.set(foldCase(char), [...(found.get(foldCase(char)) ?? []), code]);
  }
  return found;
}

/** Every code point that a case-insensitive regex takes as `code`, itself included. */
export function caseVariants(code: number): number[] {
  const char = String.fromCodePoint(code);
  if (char.toLowerCase() === char.toUpperCase()) return [code];
  if (code < 128) {
    const lower = code | 32;
    return [lower, lower ^ 32, ...(lower === 107 ? [KELVIN] : lower === 115 ? [LONG_S] : [])];
  }
  const same = new RegExp(char, 'iu');
  const orbit = (orbits ??= findOrbits()).get(foldCase(char)) ?? [code];
  return orbit.filter((other) => same.test(String.fromCodePoint(other)));
}

export function isAsciiText(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}
