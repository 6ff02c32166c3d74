// The WebAssembly kernel's exports. This folder is AssemblyScript; ../kernel.ts is its typed face.
export { checksum } from './checksum';
export { SIGNATURE, countBits, countMarks, foldBitmap, markStrongly, strongHash } from './marks';
export { RARITY, SEEN, hashOfSlot, markSlots } from './slots';
export { hashOfFive, lowerAscii, markGrams, slotOfPair, slotOfThree } from './grams';
export { keepSlots } from './rows';
export { WIDE_KEY, fieldKey, markFields, markRuns, slotOfRun } from './shapes';
export { countNewlines } from './newlines';
export { NEEDLES, NEEDLE_STRIDE, PROBES, useNeedles } from './needles';
export { FOUND, ROWS, ROW_STRIDE, nextLine, useAutomaton } from './lines';

/** Where the text goes. Vector loads may stray up to 64 bytes to either side of it. */
export function textStart(): usize {
  return (__heap_base + 127) & ~63;
}
