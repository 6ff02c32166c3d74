// How many of Ctags' functions, methods and types Dowser has in `outline`, and puts first in `find_symbol`.
import type { CodeSymbol } from '../../src/code/api.js';
import type { LineResult } from '../../src/search/api.js';
import type { BenchClient } from '../support/dowser.js';
import type { Tag } from './ctags.js';
import { sample } from './packages.js';

export interface Share {
  found: number;
  of: number;
  misses: string[];
}

/** A name in, the place of the first definition out. */
export type FindFirst = (name: string) => Promise<{ path: string; line: number } | undefined>;

const NAMES = 150;

export async function allPages<Item>(client: BenchClient, tool: string, args: object): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.call<{ result: Item[]; next_cursor?: string }>(tool, { ...args, cursor });
    items.push(...page.result);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))!).push(item);
  return groups;
}

export async function outlineShare(client: BenchClient, tags: Tag[]): Promise<Share> {
  const misses: string[] = [];
  for (const [path, expected] of groupBy(tags, (tag) => tag.path)) {
    const symbols = await allPages<CodeSymbol>(client, 'outline', { path });
    for (const { name, line } of expected)
      if (!symbols.some((each) => each.line === line && each.name.endsWith(name)))
        misses.push(`${path}:${line} ${name}`);
  }
  return { found: tags.length - misses.length, of: tags.length, misses };
}

/** Where Ctags has several definitions of a name, any of them may come first. Of a TypeScript function's overloads
 * it tags only the first, so the others count as that one. */
export async function firstShare(find: FindFirst, tags: Tag[], qualified: boolean): Promise<Share> {
  const asked = qualified ? tags.filter(({ owner }) => owner) : tags;
  const names = sample(
    [...groupBy(asked, ({ owner, name }) => (qualified ? `${owner}.${name}` : name))],
    NAMES,
  );
  const misses: string[] = [];
  for (const [name, places] of names) {
    const first = await find(name);
    const overloaded =
      first?.path.endsWith('.ts') &&
      tags.findLast(({ path, line }) => path === first.path && line <= first.line);
    if (!places.some((tag) => tag === overloaded || (tag.path === first?.path && tag.line === first.line)))
      misses.push(`${name}: ${first?.path}:${first?.line}, not ${places[0].path}:${places[0].line}`);
  }
  return { found: names.length - misses.length, of: names.length, misses };
}

export function dowserFirst(client: BenchClient): FindFirst {
  return async (name) =>
    (await client.call<{ result: CodeSymbol[] }>('find_symbol', { name, max_results: 1 })).result[0];
}

/** The first line of a plain search, if it also names the symbol that it defines. */
export function searchFirst(client: BenchClient): FindFirst {
  return async (keyword) => {
    const [first] = (await client.call<{ result: LineResult[] }>('search_text', { keyword, max_results: 1 }))
      .result;
    return first?.symbol?.endsWith(keyword)
      ? first
      : first && { path: `${first.path} (no label)`, line: first.line };
  };
}
