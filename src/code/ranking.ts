// Orders the definitions that share a name by how likely each is the one that a user means. Public definitions in
// source code that many files use come first.
import { depthOf, parentOf } from '../base/sorted-paths.js';
import { SOURCE } from '../catalog/file-class.js';
import type { FileEntry } from '../catalog/file-entry.js';
import { importKey, mentionKey } from '../index/symbols/mentions.js';
import type { SymbolRecord } from '../index/symbols/record.js';
import { qualifiedName, type SymbolKind, type Visibility } from '../index/symbols/symbol.js';
import { HEADER } from './possible-users.js';
import type { LocatedSymbol } from './definitions.js';
import type { ParsedFiles } from './reading.js';

/**
 * Points for each class of file: source, tests, docs, vendored, generated and minified. The gaps are so large that no
 * number of uses makes up for one.
 */
const BY_CLASS = [0, -50, -50, -45, -55, -70];
/** Points for a mock, a stub or a definition in a test module, in a file that otherwise counts as source. */
const STAND_IN = -40;
const BY_VISIBILITY: Record<Visibility, number> = { public: 0, internal: -7, private: -12, local: -28 };
const BY_KIND: Record<SymbolKind, number> = {
  class: 8,
  struct: 8,
  interface: 8,
  enum: 6,
  type: 3,
  function: 5,
  method: 2,
  macro: 0,
  constant: -4,
  variable: -8,
  field: -20,
  module: -16,
  test: -40,
};
/**
 * Points for a prototype whose body was found too, or a constructor. The user more likely wants the body or the class.
 */
const SECONDARY = -32;
const POINTS_PER_DOUBLING = 3;
/** The most definitions that `countVotes` compares, and the most files that it samples. Its time is their product. */
const [MAX_CANDIDATES, MAX_VOTERS] = [100, 600];

const STAND_IN_WORD =
  /(?:^|[/._-])(?:mock|stub|fake|dummy|noop)s?(?![a-z])|(?:Mock|Stub|Fake|Dummy|Noop)(?![a-z])/;
const TEST_MODULE = /(?:^|\.)tests?(?:\.|$)/;

/** The words by which an import would name this file: its own name and its folder's. */
export function moduleWords(path: string): string[] {
  const parts = path.replace(/\.[^/]*$/, '').split('/');
  if (/^(?:index|mod|lib|main|__init__|init)$/.test(parts.at(-1)!)) parts.pop();
  return parts
    .slice(-2)
    .reverse()
    .map((part) => part.split(/[^\p{L}\p{N}_]/u).at(-1)!);
}

function ownScore({ file: { path, rank }, symbol }: LocatedSymbol): number {
  const { name, owner, namespace, kind, visibility, line, endLine } = symbol;
  const standsIn = STAND_IN_WORD.test(`${path}/${owner}`) && !STAND_IN_WORD.test(name);
  const namesFile = moduleWords(path)[0]?.toLowerCase() === name.toLowerCase();
  return (
    (BY_CLASS[rank] || (standsIn || TEST_MODULE.test(namespace) ? STAND_IN : 0)) +
    BY_VISIBILITY[visibility] +
    BY_KIND[kind] +
    (namesFile ? 2 : 0) +
    // An empty body is often the stub for another platform.
    Math.min(4, Math.log2(1 + endLine - line)) -
    0.3 * depthOf(path)
  );
}

/**
 * Counts how many files use each candidate. Every file that mentions the name has one vote, which is split among the
 * candidates that it most likely means, judging by its folder, its imports and the types that it names.
 */
function countVotes(
  candidates: LocatedSymbol[],
  records: ReadonlyMap<FileEntry, SymbolRecord>,
): Map<LocatedSymbol, number> {
  const signs = candidates.map(({ file, symbol }) => ({
    file,
    folder: parentOf(file.path),
    owner: symbol.owner && mentionKey(symbol.owner.split('.').at(-1)!),
    modules: moduleWords(file.path).map(importKey),
  }));
  const votes = new Map(candidates.map((candidate) => [candidate, 0]));
  const key = mentionKey(candidates[0].symbol.name.replace(/\W/g, '') || candidates[0].symbol.name);
  const users = [...records].filter(([, record]) => record.mentions(key));
  const stride = Math.ceil(users.length / MAX_VOTERS);
  for (const [user, record] of users.filter((_, at) => at % stride === 0)) {
    const folder = parentOf(user.path);
    const affinities = signs.map(
      (sign) =>
        4 * Number(sign.file === user) +
        3 * Number(sign.owner !== '' && record.mentions(sign.owner)) +
        Number(sign.folder === folder) +
        sign.modules.filter((module) => record.mentions(module)).length,
    );
    const best = Math.max(...affinities);
    const meant = candidates.filter((_, at) => affinities[at] === best);
    for (const each of meant) votes.set(each, votes.get(each)! + stride / meant.length);
  }
  return votes;
}

/** Returns the definitions with their scores, the likeliest first. */
export function rankDefinitions(
  definitions: readonly LocatedSymbol[],
  { records, possibleUsers, index }: ParsedFiles,
): (LocatedSymbol & { score: number })[] {
  // If the files that use the name are not parsed they cannot vote, so their number is estimated from their paths.
  const unparsedUsers = ({ file, symbol: { kind, visibility } }: LocatedSymbol): number => {
    const isShared =
      visibility === 'public' && (kind !== 'macro' || HEADER.test(file.path) || file.path.endsWith('.rs'));
    return possibleUsers && isShared && file.rank === SOURCE && !index.parsesAhead(file)
      ? possibleUsers.count(file)
      : 0;
  };
  const bodies = new Set(
    definitions.filter(({ symbol }) => !symbol.declaration).map(({ symbol }) => qualifiedName(symbol)),
  );
  const isSecondary = ({ symbol }: LocatedSymbol): boolean =>
    (symbol.declaration && bodies.has(qualifiedName(symbol))) ||
    (symbol.kind === 'method' && symbol.owner.split('.').at(-1) === symbol.name);
  const byScore = (a: LocatedSymbol & { score: number }, b: LocatedSymbol & { score: number }): number =>
    b.score - a.score ||
    (a.file === b.file ? a.symbol.line - b.symbol.line : a.file.path < b.file.path ? -1 : 1);

  const scored = definitions.map((each) => ({
    ...each,
    score:
      ownScore(each) +
      (isSecondary(each) ? SECONDARY : 0) +
      POINTS_PER_DOUBLING * Math.log2(1 + unparsedUsers(each)),
  }));
  const candidates = scored
    .filter((each) => !isSecondary(each))
    .sort(byScore)
    .slice(0, MAX_CANDIDATES);
  const votes = candidates.length > 0 ? countVotes(candidates, records) : undefined;
  for (const each of candidates) each.score += POINTS_PER_DOUBLING * Math.log2(1 + votes!.get(each)!);
  return scored.sort(byScore);
}
