// The exports of the WebAssembly kernel for CSV. This folder is AssemblyScript; ../csv/kernel.ts is its typed face.
export { addCell, addRecord, begin, cellCount, lineCount, recordCount, split } from './split';
export { addStem, screen } from './screen';
export { encode } from './encode';

/** Where the caller's data may go. Loads may stray up to 64 bytes past the end of a text. */
export function heapStart(): usize {
  return (__heap_base + 63) & ~63;
}
