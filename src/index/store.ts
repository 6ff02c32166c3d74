// The segment files in a workspace's cache folder. A cache that fails costs time, never an answer.
//
// There is no manifest: each file says which states of which files it covers, and has a name that is never used
// twice. So a save writes one small file, a kill leaves nothing half done, and two engines can share the folder.
import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, systemCode } from '../base/errors.js';
import type { Logger } from '../base/log.js';
import { attempt } from '../workspace/real-path.js';
import { PageCache } from './page-cache.js';
import { SegmentFile, type Unsaved } from './segment-file.js';

/** Which index a segment belongs to, and the version of its layout. */
export interface SegmentFormat {
  name: string;
  format: string;
}

/** No save takes this long, so an older temporary file was left by a process that died. */
const ABANDONED_MS = 10 * 60_000;
/** Searches that began before a segment was dropped may still be reading it. */
const LINGER_MS = 2000;
/** Release 0.1 kept its whole index in this file. */
const OLD_INDEX = 'ngram.index';

export class Store {
  readonly #cache = new PageCache();

  constructor(
    private readonly folder: string,
    private readonly log: Logger,
  ) {}

  /** Names sort by age. */
  newPath({ name }: SegmentFormat): string {
    return join(this.folder, `${name}-${Date.now().toString(36)}-${randomBytes(4).toString('hex')}.segment`);
  }

  open<Tables>(path: string, { format }: SegmentFormat, unsaved?: Unsaved): SegmentFile<Tables> {
    return new SegmentFile(path, format, this.#cache, unsaved);
  }

  /** An index's saved segments, the newest first. Those that cannot be trusted are removed. */
  *openAll<Tables>(kind: SegmentFormat): Generator<SegmentFile<Tables>> {
    for (const name of (attempt(() => readdirSync(this.folder)) ?? []).sort().reverse()) {
      const path = join(this.folder, name);
      const age = (): number => Date.now() - (attempt(() => statSync(path).mtimeMs) ?? Infinity);
      if (name === OLD_INDEX || (name.endsWith('.saving') && age() > ABANDONED_MS)) remove(path);
      if (!name.startsWith(`${kind.name}-`) || !name.endsWith('.segment')) continue;
      try {
        yield this.open(path, kind);
      } catch (error) {
        // Another engine may have just merged it away.
        if (systemCode(error) === 'ENOENT') continue;
        this.reportDamage(kind, error);
        remove(path);
      }
    }
  }

  reportDamage({ name }: SegmentFormat, error: unknown): void {
    this.log.warn(`A segment of the ${name} index is being rebuilt, because ${messageOf(error)}`);
  }

  discard(file: SegmentFile<unknown>): void {
    remove(file.path);
    setTimeout(() => file.close(), LINGER_MS).unref();
  }
}

function remove(path: string): void {
  attempt(() => rmSync(path, { force: true }));
}
