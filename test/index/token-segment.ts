// A segment of the token index over some texts, for tests that ask it directly.
import { join } from 'node:path';
import { SegmentFile } from '../../dist/src/index/segment-file.js';
import { writeSegment } from '../../dist/src/index/segment-writer.js';
import { SegmentBuilder } from '../../dist/src/index/tokens/builder.js';
import { Lookup } from '../../dist/src/index/tokens/lookup.js';
import { planFor } from '../../dist/src/index/tokens/plan.js';

export function segmentOf(folder: string, texts: (string | Buffer)[]) {
  const files = texts.map((text) => Buffer.from(text));
  const builder = new SegmentBuilder(Buffer.concat(files).length, files.length);
  for (const bytes of files) {
    builder.startFile();
    builder.addLines(bytes, 0);
    builder.endFile();
  }
  const path = join(folder, 'test.segment');
  const list = { paths: '', sizes: new Float64Array(), contents: new Int8Array(), full: false };
  writeSegment(path, { format: 'test', files: list, stamps: new Float64Array() }, builder.finish());
  return new SegmentFile<any>(path, 'test');
}

/** For each file, the lines that the index offers, and whether it says that just those match. */
export function offeredLines(segment: ReturnType<typeof segmentOf>, pattern: any) {
  const { firstBlocks } = segment.tables;
  const found = new Lookup(planFor(pattern)).lines(segment)!;
  const files = Array.from({ length: firstBlocks.length - 1 }, () => ({
    lines: [] as number[],
    exact: true,
  }));
  for (let place = 0; place < found.fileCount; place++)
    files[found.slotAt(place)] = { lines: found.linesAt(place, firstBlocks), exact: found.isExactAt(place) };
  return files;
}
