// The 15-bit hashes that stand for a text's grams, and for a defined name.
import { foldCase, isAsciiText } from '../text/fold.js';
import { Kernel } from '../text/kernel.js';

/** With 16 bits a name, eight hashes let about 3 blocks in 10,000 through by mistake. */
export const BITS_PER_NAME = 16;
const HASHES_PER_NAME = 8;

/** A kernel of its own: hashing changes the text, and must not disturb a file that is being read. */
let hasher: Kernel | undefined;

/** Hashes the grams of ASCII bytes or of case-folded text, and gives how many hashes differ. */
export function hashGrams(text: Uint8Array | string): number {
  const kernel = (hasher ??= new Kernel());
  if (typeof text === 'string') return kernel.api.markGrams(kernel.text, kernel.write(text));
  kernel.reserve(text.length);
  kernel.bytes.set(text, kernel.text);
  return kernel.api.markGrams(kernel.text, kernel.text + text.length);
}

/** Sets the bits of the last `hashGrams` in a signature. */
export function fillSignature(signature: Int32Array): void {
  const { api, bytes } = hasher!;
  api.foldBitmap(signature.byteLength);
  signature.set(new Int32Array(bytes.buffer, api.SIGNATURE.value, signature.length));
}

/**
 * A text's hashes, the most telling first: 5-grams before 3-grams, and distant grams before neighbours, which
 * tend to occur together. A look-up then has little left to visit after the first few.
 */
export function gramHashes(folded: string): number[] {
  const kernel = (hasher ??= new Kernel());
  const end = kernel.write(folded);
  kernel.api.lowerAscii(kernel.text, end);
  const hashes = new Set<number>();
  for (const which of [2, 0, 1]) {
    const last = end - (which === 2 ? 5 : 3);
    for (const offset of [0, 2, 1, 3]) {
      for (let at = kernel.text + offset; at <= last; at += 4) hashes.add(kernel.api.gramHash(at, which));
    }
  }
  return [...hashes];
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
  for (let i = 1; i <= HASHES_PER_NAME; i++) hashes.push(mix(key + Math.imul(i, 0x9e3779b9)) >>> 17);
  return hashes;
}
