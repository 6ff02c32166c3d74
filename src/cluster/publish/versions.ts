// Moves a repository's head to a new version, and clears away what no kept version lists.
//
// No lock is needed. A publisher of generation G relies only on the documents of the manifest of G - 1 and on those
// of G, and it commits only if the head is still at G - 1. Whoever has committed G deletes only documents up to G
// that its own manifest lacks. So no document that can still be committed is ever deleted.
import { DowserError } from '../../base/errors.js';
import { FORMAT, type Version } from '../store/layout.js';
import { manifestHas, splitKey } from '../store/manifest.js';
import type { StoredHead, Writer } from './writer.js';

/** What a publisher starts from. */
export interface Base {
  head?: StoredHead;
  /** Those of this format, the latest first. */
  versions: Version[];
  /** The one to come. */
  generation: number;
  keys: string[];
}

/** How long after it was replaced a version still serves the cursors that began on it. */
const KEPT = { ms: 10 * 60_000, versions: 60 };
const MAX_TRIES = 5;

async function readBase(writer: Writer): Promise<Base> {
  const head = await writer.head();
  // What a killed publish sent may not be searchable yet.
  await writer.refresh();
  const [latest, ...older] = head?._source.versions ?? [];
  const versions = head?._source.format === FORMAT ? [{ ...latest, sequence: head._seq_no }, ...older] : [];
  return { head, versions, generation: (latest?.generation ?? 0) + 1, keys: await writer.keys() };
}

function stillKept(versions: Version[]): Version[] {
  const isRecent = ({ published_at }: Version): boolean => Date.now() - Date.parse(published_at) < KEPT.ms;
  const firstOld = versions.findIndex((version) => !isRecent(version));
  return versions.slice(0, Math.min(KEPT.versions, firstOld < 0 ? Infinity : firstOld + 1));
}

async function clearAway(writer: Writer, { keys, generation }: Base, kept: Version[]): Promise<void> {
  let unlisted = keys.filter((key) => splitKey(key).generation <= generation);
  for (const { manifest: own } of kept) {
    if (!own || unlisted.length === 0) continue;
    const [manifest = Buffer.alloc(0)] = await writer.manifests([own]);
    unlisted = unlisted.filter((key) => key !== own && !manifestHas(manifest, key));
  }
  await writer.remove(unlisted);
}

/** `make` sends a version's documents, or gives none to leave all as it is. It runs again if another publisher wins. */
export async function advance<Made extends { version?: Version }>(
  writer: Writer,
  make: (base: Base) => Promise<Made>,
): Promise<Made> {
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const base = await readBase(writer);
    const made = await make(base);
    if (!made.version) return made;
    const versions = [made.version, ...(made.version.manifest ? stillKept(base.versions) : [])];
    if (!(await writer.commit({ format: FORMAT, versions }, base.head))) continue;
    await clearAway(writer, base, versions);
    return made;
  }
  throw new DowserError(
    'conflict',
    `Others published under this name ${MAX_TRIES} times meanwhile. Publish from one place, or choose another --name.`,
  );
}
