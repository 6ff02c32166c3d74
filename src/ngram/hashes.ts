// The 16-bit hashes that stand for a text's grams, and for a defined name.
import { foldCase, isAsciiText } from '../text/fold.js';
import { Kernel } from '../text/kernel.js';

const BITMAP_WORDS = 2048;
/** With 12 bits a name, six hashes let about 3 blocks in 1,000 through by mistake. */
export const BITS_PER_NAME = 12;
const HASHES_PER_NAME = 6;

/** A kernel of its own: hashing changes the text, and must not disturb a file that is being read. */
let hasher: Kernel | undefined;

/** The set of gram hashes of ASCII bytes or of case-folded text. It is valid until the next call. */
export function gramBitmap(text: Uint8Array | string): { bitmap: Int32Array; count: number } {
  const kernel = (hasher ??= new Kernel());
  let end = kernel.text + text.length;
  if (typeof text === 'string') {
    end = kernel.write(text);
  } else {
    kernel.reserve(text.length);
    kernel.bytes.set(text, kernel.text);
  }
  const count = kernel.api.markGrams(kernel.text, end);
  return { bitmap: new Int32Array(kernel.bytes.buffer, kernel.api.BITMAP.value, BITMAP_WORDS), count };
}

export function gramHashes(folded: string): number[] {
  const { bitmap } = gramBitmap(folded);
  const hashes: number[] = [];
  for (let word = 0; word < BITMAP_WORDS; word++) {
    for (let bits = bitmap[word]; bits !== 0; bits &= bits - 1) {
      hashes.push(word * 32 + 31 - Math.clz32(bits & -bits));
    }
  }
  return hashes;
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

const ASCII_WEIGHTS = Int32Array.from({ length: 128 }, (_, code) =>
  /[\da-z]/i.test(String.fromCharCode(code)) ? mix(code | 32) : 0,
);

/**
 * A name's letters and digits as one number, whatever their order and case. `getUserName`, `get_user_name`
 * and `name user get` share a key, so that one look-up serves exact and ranked search.
 */
export function nameKey(name: string): number {
  const text = isAsciiText(name) ? name : foldCase(name);
  let key = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    key = (key + (code < 128 ? ASCII_WEIGHTS[code] : mix(code))) | 0;
  }
  return key;
}

export function nameHashes(key: number): number[] {
  const hashes: number[] = [];
  for (let i = 1; i <= HASHES_PER_NAME; i++) hashes.push(mix(key + Math.imul(i, 0x9e3779b9)) >>> 16);
  return hashes;
}
