// What the fault tests share: a seeded workspace, the comparison with a plain scan, and the counts of a run.
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { plainScan } from '../search/referee.js';
import { places, runs } from '../support/engine.js';
import type { Server } from '../support/server.js';

export const sizeOf = (variable: string, usual: number) => Number(process.env[variable] ?? usual);

/** Adds a line to the summary that `npm run check:faults` prints. */
export function report(line: string) {
  if (process.env.FAULT_REPORT) appendFileSync(process.env.FAULT_REPORT, `${line}\n`);
}

/** Every choice of one test, from FUZZ_SEED. */
export class Dice {
  #state: number;

  constructor(salt = 0) {
    [this.#state] = fc.sample(fc.noBias(fc.nat()), { seed: runs(1).seed + salt, numRuns: 1 });
  }

  /** From 0 up to, but without, `limit`. */
  below(limit: number) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.below(choices.length)];
  }

  word() {
    return `${this.pick(['get', 'put', 'Lock', '调度'])}_${this.below(2000)}x`;
  }

  /** Each text has one `needle`, so that a search for it shows any file that is lost, stale or doubled. */
  text(lines = 60) {
    const line = () => `${this.word()} = ${this.word()}(${this.word()});`;
    const all = Array.from({ length: lines / 2 + this.below(lines) }, line);
    all[this.below(all.length)] += ' // needle';
    return `${all.join('\n')}\n`;
  }

  tree(count: number, lines?: number) {
    return Object.fromEntries(Array.from({ length: count }, (_, n) => [sourcePath(n), this.text(lines)]));
  }

  query() {
    const digits = this.below(200);
    return this.pick([literal(this.word()), regex(`(get|lock)_${digits}[0-4]x\\(`)]);
  }
}

export const sourcePath = (n: number) => `d${n % 12}/s${n % 5}/f${n}.c`;

const FLAGS = { case_sensitive: false, whole_word: false, multiline: false };
export const literal = (keyword: string) => ({
  request: { keyword, mode: 'literal', ...FLAGS },
  plain: keyword,
});
export const regex = (keyword: string) => ({ request: { keyword, mode: 'regex', ...FLAGS }, plain: keyword });
export const NEEDLE = literal('needle');
type Query = typeof NEEDLE;

/** The relative paths of the files below a folder, but for those whose names begin with a dot. */
export function filesBelow(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) =>
      entry.isDirectory() ? filesBelow(root, `${folder}${entry.name}/`) : folder + entry.name,
    );
}

export function bytesBelow(root: string) {
  const size = (path: string) => statSync(join(root, path), { throwIfNoEntry: false })?.size ?? 0;
  return filesBelow(root).reduce((sum, path) => sum + size(path), 0);
}

/** Every page of a search. `partial` and `notes` are of all the pages. */
export async function searchAll(server: Server, request: object) {
  const all = { found: [] as string[], partial: false, notes: '' };
  let cursor: string | undefined;
  do {
    const page = await server.data('search_text', { ...request, order: 'path', max_results: 1000, cursor });
    all.found.push(...places(page.result));
    all.partial ||= page.partial === true;
    all.notes += page.notes.join('\n');
    cursor = page.next_cursor;
  } while (cursor);
  return all;
}

export function scan(root: string, queries: Query[]) {
  const texts = new Map(filesBelow(root).map((path) => [path, readFileSync(join(root, path), 'utf8')]));
  return queries.map((query) => plainScan(texts, query));
}

/** Asks first and scans afterwards, so that the scan gives the server no time to catch up. */
export async function expectPlainScan(server: Server, root: string, queries = [NEEDLE]) {
  const answers = [];
  for (const { request } of queries) answers.push(await searchAll(server, request));
  expect(answers).toMatchObject(scan(root, queries).map((found) => ({ found, partial: false })));
  return queries.length;
}
