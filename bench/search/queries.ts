// The benchmark's queries. All ignore case.
import { readFileSync } from 'node:fs';

export interface Query {
  keyword: string;
  mode: 'literal' | 'regex';
}

interface Lists {
  literal: string[];
  regex: string[];
}

function read<T>(name: string): T {
  return JSON.parse(
    readFileSync(new URL(`../../../bench/search/${name}.json`, import.meta.url), 'utf8'),
  ) as T;
}

function queriesOf(lists: Lists): Query[] {
  return (['literal', 'regex'] as const).flatMap((mode) => lists[mode].map((keyword) => ({ keyword, mode })));
}

const main = read<Lists & { broad: string[]; bare: string[] }>('queries');
const more = read<Lists & { hard: Lists; globs: string[]; scripts: Lists }>('more-queries');

export const QUERY_SETS = {
  main: queriesOf(main),
  more: queriesOf(more),
  broad: queriesOf({ literal: [], regex: main.broad }),
  bare: queriesOf({ literal: [], regex: main.bare }),
  hard: queriesOf(more.hard),
};
/** Of the same kinds as the main queries, for a corpus of JavaScript. */
export const SCRIPT_QUERIES = queriesOf(more.scripts);
export const GLOBS = more.globs;
