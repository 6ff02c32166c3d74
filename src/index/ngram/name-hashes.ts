// The 15-bit hashes that stand for a defined name.
import { foldCase, isAsciiText } from '../../text/fold.js';

/** With 16 bits a name, eight hashes let about 3 blocks in 10,000 through by mistake. */
export const BITS_PER_NAME = 16;
const HASHES_PER_NAME = 8;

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
