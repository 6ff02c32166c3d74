// Text as the index takes it: the blocks of a file, and a sample of the blocks of many.
import { isAscii } from 'node:buffer';
import type { BlockText } from './hashes.js';
import { BLOCK_BYTES } from './builder.js';
import { withFileBytes } from '../../workspace/file-bytes.js';
import { isBinary } from '../../text/binary.js';
import { MAX_SEARCHED_BYTES } from '../../text/chunks.js';
import { foldCase } from '../../text/fold.js';
import { faultOf } from '../../workspace/failures.js';

const MAX_SAMPLES = 256;
/** Fewer say too little, and so small a segment has few false candidates anyway. */
const MIN_SAMPLES = 32;
/** This keeps the sample to a sixteenth of the text. */
const MIN_SPACING = 16 * BLOCK_BYTES;

export function blockText(bytes: Buffer): BlockText {
  return isAscii(bytes) ? bytes : foldCase(bytes.toString());
}

/** Stretches of a block's size, evenly spread over the files' bytes. */
export function* sampleBlocks(paths: string[], sizes: number[]): Generator<BlockText> {
  const searched = sizes.map((size) => (size > MAX_SEARCHED_BYTES ? 0 : size));
  const total = searched.reduce((sum, size) => sum + size, 0);
  if (total < MIN_SAMPLES * MIN_SPACING) return;
  const spacing = Math.max(MIN_SPACING, Math.ceil(total / MAX_SAMPLES));
  for (let file = 0, at = 0; file < paths.length; at -= searched[file++]) {
    for (; at < searched[file]; at += spacing) {
      try {
        const from = at - (at % BLOCK_BYTES);
        const bytes = withFileBytes(paths[file], sizes[file], (source) => source.read(from, BLOCK_BYTES));
        if (!isBinary(bytes)) yield blockText(bytes);
      } catch (error) {
        faultOf(error);
      }
    }
  }
}
