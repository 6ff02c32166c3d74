// Sets of small numbers, 32 to a word.

export type BitSet = Int32Array;

export function emptySet(size: number): BitSet {
  return new Int32Array((size + 31) >> 5);
}

export function addTo(set: BitSet | Uint32Array, member: number): void {
  set[member >> 5] |= 1 << member;
}

export function isIn(set: BitSet | Uint32Array, member: number): boolean {
  return (set[member >> 5] & (1 << member)) !== 0;
}

export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** The least member that is `from` or more; -1 when there is none. */
export function nextIn(set: BitSet, from: number): number {
  for (let word = from >> 5, mask = -1 << from; word < set.length; word++, mask = -1) {
    const bits = set[word] & mask;
    if (bits !== 0) return word * 32 + lowestBit(bits);
  }
  return -1;
}

export function sizeOf(set: BitSet): number {
  let size = 0;
  for (let word = 0; word < set.length; word++) {
    const pairs = set[word] - ((set[word] >>> 1) & 0x55555555);
    const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    size += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return size;
}
