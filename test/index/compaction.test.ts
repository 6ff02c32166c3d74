// Compaction comes to rest, however many threads built the index.
import { expect, test } from 'vitest';
import { costOf, cutIntoRuns, segmentsToCompact } from '../../src/index/compaction.js';

const segmentOf = (files: any[]): any => ({
  own: files,
  liveCost: costOf(files),
  deadCost: 0,
});

test.each([20, 100, 300, 600, 1300])(
  'a workspace of %i MB built by eight threads is merged once at most',
  (megabytes) => {
    const files: any[] = Array.from({ length: megabytes * 10 }, () => ({ size: 100_000 }));
    const built = cutIntoRuns(files, 8).map(segmentOf);
    const chosen = segmentsToCompact(built);
    const merged = cutIntoRuns(
      chosen.flatMap((segment: any) => segment.own),
      1,
    ).map(segmentOf);
    const after = [...built.filter((segment) => !chosen.includes(segment)), ...merged];
    expect([built.length % 8, costOf(after.flatMap(({ own }) => own))]).toEqual([0, costOf(files)]);
    expect(segmentsToCompact(after)).toEqual([]);
  },
);
