// Parses old versions of files, which git stores, and describes a version so that it can be compared with another.
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { DowserError } from '../base/errors.js';
import { byRepository, readBlobs, type OldFile } from '../git/objects.js';
import { Repository } from '../git/repository.js';
import { MAX_PARSED_BYTES } from '../index/symbols/jobs.js';
import type { Cutoff } from '../index/symbols/parser-pool.js';
import { SymbolRecord } from '../index/symbols/record.js';
import type { SymbolSource } from '../index/symbols/symbol-index.js';
import type { ParsedSymbol } from '../index/symbols/symbol.js';
import { isBinary } from '../text/binary.js';
import { versionOf, type FileVersion } from './symbol-changes.js';

type OldText = Pick<OldFile, 'repository' | 'path' | 'id'>;

/** Why an old version has no symbols. `unavailable` is one that is too large, or that git has not fetched. */
export type NoVersion = 'unavailable' | 'failed' | 'deadline';

/** The cache of old versions holds this many symbols in all. A review asks about the same versions again and again. */
const CACHED_SYMBOLS = 20_000;

/** Parsed old versions, keyed by git's hash of the contents and the path, oldest first. An entry can never be stale. */
const cache = new Map<string, FileVersion>();
let cachedSymbols = 0;

const keyOf = ({ id, path }: OldText): string => `${id} ${path}`;

function remember(old: OldText, version: FileVersion): void {
  if (cache.has(keyOf(old))) return;
  cache.set(keyOf(old), version);
  cachedSymbols += version.symbols.length + 1;
  for (const [key, { symbols }] of cache) {
    if (cachedSymbols <= CACHED_SYMBOLS) break;
    cache.delete(key);
    cachedSymbols -= symbols.length + 1;
  }
}

/** The symbols of each old version, parsed in the pool unless they are known. */
export async function parseOldVersions<Old extends OldText>(
  { pool }: Pick<SymbolSource, 'pool'>,
  files: readonly Old[],
  limit: Cutoff,
): Promise<Map<Old, FileVersion | NoVersion>> {
  const versions = new Map<Old, FileVersion | NoVersion>(
    files.map((old) => [old, cache.get(keyOf(old)) ?? 'deadline']),
  );
  const lacking = files.filter((old) => versions.get(old) === 'deadline');
  const texts: { old: Old; text: string; size: number }[] = [];
  for (const [repository, own] of byRepository(lacking, (old) => old)) {
    const blobs = await readBlobs(
      repository,
      own.map(({ id }) => id),
      MAX_PARSED_BYTES,
    );
    blobs.forEach((bytes, at) => {
      if (typeof bytes === 'string') versions.set(own[at], 'unavailable');
      else
        texts.push({
          old: own[at],
          text: isBinary(bytes) ? '' : legacyHookDecode(bytes),
          size: bytes.length,
        });
    });
  }
  const task = (batch: typeof texts): { path: string; text: string }[] =>
    batch.map(({ old, text }) => ({ path: old.path, text }));
  await pool.map('parseTexts', texts, task, limit, ({ old, text }, record) => {
    if (record === 'failed') return void versions.set(old, record);
    const version = versionOf(text, record ? new SymbolRecord(record) : undefined);
    remember(old, version);
    versions.set(old, version);
  });
  return new Map(versions);
}

/** The engine's method `oldSymbols`. */
export async function oldSymbolsOf(
  index: Pick<SymbolSource, 'pool'>,
  workspace: string,
  { path, id }: { path: string; id: string },
  signal?: AbortSignal,
): Promise<ParsedSymbol[]> {
  const old = { repository: Repository.holding(workspace, path, 'revision', signal), path, id };
  const version = (await parseOldVersions(index, [old], { signal })).get(old)!;
  if (typeof version !== 'string') return version.symbols;
  const cause =
    version === 'failed' ? 'the parser crashed or hung' : 'it is over 10 MB, or git has not fetched it';
  throw new DowserError('unavailable', `${path} has no symbols in that commit: ${cause}. Give line numbers.`);
}
