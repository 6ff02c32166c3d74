// Rare words of a folder with the lines that hold them, according to ripgrep.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WORK } from '../support/dowser.js';
import { timeProcess } from '../support/timing.js';

export interface RareWord {
  word: string;
  /** `path:line`, sorted. */
  places: string[];
}

export const EVERY_FILE = ['--no-ignore', '--hidden'];

/** Up to `count` long identifiers from all over the folder, each on no more lines than one page holds. */
export async function rareWords(cwd: string, count: number): Promise<RareWord[]> {
  const rg = async (...args: string[]): Promise<string[]> =>
    (await timeProcess('rg', [...EVERY_FILE, ...args, '.'], { cwd })).stdout.split('\n').filter(Boolean);
  const all = [
    ...new Set(await rg('-oI', '-m1', '--no-unicode', String.raw`\b[a-z]+_[a-z_]{12,30}\b`)),
  ].sort();
  const step = Math.max(Math.floor(all.length / (2 * count)), 1);
  const sample = all.filter((_, index) => index % step === 0);
  const list = join(WORK, 'client-words.txt');
  writeFileSync(list, sample.join('\n'));

  const lines = (await rg('-nF', '--null', '--path-separator=/', '-f', list)).map((row) => {
    const [, path, line, text] = /^\.\/(.*?)\0(\d+):(.*)/s.exec(row) ?? [];
    return { place: `${path}:${line}`, text: text ?? '' };
  });
  return sample
    .map((word) => ({
      word,
      places: lines.filter(({ text }) => text.includes(word)).map(({ place }) => place),
    }))
    .filter(({ places }) => places.length <= 20)
    .map(({ word, places }) => ({ word, places: places.sort() }))
    .filter((_, index, kept) => index % Math.max(Math.floor(kept.length / count), 1) === 0)
    .slice(0, count);
}
