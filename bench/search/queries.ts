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

const more = read<Lists & { hard: Lists; classes: string[]; globs: string[]; scripts: Lists }>(
  'more-queries',
);

export const QUERY_SETS = {
  main: queriesOf(read<Lists>('queries')),
  more: queriesOf(more),
  hard: queriesOf(more.hard),
  classes: queriesOf({ literal: [], regex: more.classes }),
};
/** Of the same kinds as the main queries, for a corpus of JavaScript. */
export const SCRIPT_QUERIES = queriesOf(more.scripts);
export const GLOBS = more.globs;
