// The exports of the token index's WebAssembly kernel. This folder is AssemblyScript; ../kernel.ts has the types.
export { checksum } from '../../../text/kernel/checksum';
export { growTo } from './layout';
export {
  addLines,
  blockOffsets,
  dropFile,
  endFile,
  isHalfFull,
  line,
  startFile,
  startSegment,
  workArea,
} from './tokenizer';
export {
  dictionary,
  dictionaryEnd,
  filter,
  filterEnd,
  finishSegment,
  groupCount,
  groups,
  KIND_STARTS,
  postings,
  postingsEnd,
  unstoredBytes,
} from './writer';
export { compileProgram, PROGRAM } from './matcher';
export {
  blockList,
  blockListEnd,
  exactFiles,
  exactLines,
  fileList,
  fileListEnd,
  fillSet,
  groupTable,
  intersectSets,
  listLines,
  openSegment,
  readingCost,
  uniteSets,
  widenToFiles,
} from './line-sets';
export { filterGroups, markMatches, markUnstored, spent } from './search';
