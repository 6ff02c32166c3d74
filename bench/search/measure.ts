// Timings of Dowser's searches through a real client, and how repeated timings become one figure.
import type { ListReply, SearchReply } from '../../src/search/api.js';
import type { BenchClient, BenchDowser } from '../support/dowser.js';
import { median } from '../support/figures.js';
import { timed } from '../support/timing.js';
import type { Timing } from './peers.js';
import type { Query } from './queries.js';

export const PAGE = 20;
export const TURNS = 3;

export async function count(client: BenchClient, query: Query): Promise<Timing> {
  const { ms, value } = await timed(() =>
    client.call<SearchReply>('search_text', { ...query, output: 'count' }),
  );
  if (!value.total_exact)
    throw new Error(`The count for ${query.keyword} is partial: ${value.notes.join(' ')}`);
  return { ms, count: value.total };
}

export async function firstPage(client: BenchClient, query: Query): Promise<Timing> {
  const { ms, value } = await timed(() =>
    client.call<SearchReply>('search_text', { ...query, max_results: PAGE }),
  );
  return { ms, count: value.result.length };
}

export async function listed(client: BenchClient, pattern: string): Promise<Timing> {
  const { ms, value } = await timed(() => client.call<ListReply>('list_files', { pattern }));
  return { ms, count: value.total };
}

/** Each item's median over some rounds. A round goes through all items, so no query follows itself. */
export async function inRounds<Item>(
  items: Item[],
  rounds: number,
  run: (item: Item) => Promise<Timing>,
): Promise<Timing[]> {
  const all = Array.from({ length: rounds }, (): Timing[] => []);
  for (const round of all) for (const item of items) round.push(await run(item));
  return medians(all);
}

/** Dowser and a peer take turns, so that a machine whose speed drifts treats them alike. Gives the medians of each. */
export async function inTurns<Item>(
  items: Item[],
  roundsPerTurn: number,
  own: (item: Item) => Promise<Timing>,
  peer: (item: Item) => Promise<Timing>,
): Promise<Timing[][]> {
  const turns: Timing[][][] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    turns[0].push(await inRounds(items, roundsPerTurn, own));
    turns[1].push(await inRounds(items, 1, peer));
  }
  return turns.map(medians);
}

/** Each item's median over the rounds. */
export function medians(rounds: Timing[][]): Timing[] {
  return rounds[0].map(({ count }, index) => ({ count, ms: median(rounds.map((round) => round[index].ms)) }));
}

/** ripgrep reads the files that Dowser hides as secrets, so a count that differs is asked again with them. */
export async function stillUnequal(
  dowser: BenchDowser,
  differing: Query[],
  expected: (query: Query) => number,
): Promise<Query[]> {
  const client = await dowser.connect(['--allow-secrets']);
  const counts = await inRounds(differing, 1, (query) => count(client, query));
  return differing.filter((query, index) => counts[index].count !== expected(query));
}
