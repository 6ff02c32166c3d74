// What an index costs: building it, starting from it, and keeping it fresh.
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BenchClient, BenchDowser } from '../support/dowser.js';
import { geometricMean, median } from '../support/figures.js';
import { timed } from '../support/timing.js';
import { count } from './measure.js';
import type { Query } from './queries.js';

const RUNS = 3;
const EDIT_ROUNDS = 7;

/** From no daemon and no cache, process start included. */
export async function buildMs(dowser: BenchDowser, runs = RUNS): Promise<number> {
  const times = [];
  while (times.length < runs) {
    await dowser.forget();
    times.push((await dowser.cli(['reindex', '--full'])).ms);
  }
  return median(times);
}

/** From starting the server, with no daemon but a saved index, to the first answer. */
export async function restarted(dowser: BenchDowser): Promise<{ ms: number; value: BenchClient }> {
  await dowser.stop();
  return timed(async () => {
    const client = await dowser.connect();
    await count(client, { keyword: 'start_kernel', mode: 'literal' });
    return client;
  });
}

/** How many times longer a search takes straight after an edit. The edited file is the benchmark's own. */
export async function editRatio(client: BenchClient, folder: string, queries: Query[]): Promise<number> {
  const file = join(folder, 'dowser-bench-edit.c');
  writeFileSync(file, 'static int filler_line_of_ordinary_length = 0;\n'.repeat(400), { flag: 'wx' });
  const [plain, edited] = [0, 1].map(() => queries.map((): number[] => []));
  try {
    for (let round = 0; round < 2 * EDIT_ROUNDS; round++) {
      for (const [index, query] of queries.entries()) {
        if (round % 2 === 1) appendFileSync(file, `int edit_${round}_${index};\n`);
        (round % 2 === 1 ? edited : plain)[index].push((await count(client, query)).ms);
      }
    }
  } finally {
    rmSync(file);
  }
  return geometricMean(queries.map((_, index) => median(edited[index]) / median(plain[index])));
}
