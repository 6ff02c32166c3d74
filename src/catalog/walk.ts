// Walks folder trees: small ones in this thread, large ones in batches on others.
import { listFolders, type FolderListing } from './listing.js';

export interface Walk {
  root: string;
  /** Lists a batch on another thread. */
  offload: (folders: string[]) => Promise<FolderListing[]>;
  /** Called just before a folder is listed. */
  before?: (path: string) => void;
  /** Takes a listing, and gives the folders to go on with. */
  visit: (listing: FolderListing) => Promise<string[]>;
  signal?: AbortSignal;
}

/** Up to here, a walk is over before another thread would have begun it. */
const INLINE_MS = 8;
const BATCH = 48;
const BATCHES_AT_ONCE = 6;

export async function walk(start: string[], { root, offload, before, visit, signal }: Walk): Promise<void> {
  const waiting = [...start];
  const take = (count: number): string[] => {
    signal?.throwIfAborted();
    const folders = waiting.splice(-count);
    if (before) for (const path of folders) before(path);
    return folders;
  };
  const accept = async (listings: FolderListing[]): Promise<void> => {
    for (const listing of listings) for (const folder of await visit(listing)) waiting.push(folder);
  };

  const until = performance.now() + INLINE_MS;
  while (waiting.length > 0 && performance.now() < until)
    await accept(listFolders({ root, folders: take(1) }));

  const running = new Set<Promise<void>>();
  try {
    while (waiting.length > 0 || running.size > 0) {
      while (waiting.length > 0 && running.size < BATCHES_AT_ONCE) {
        const batch: Promise<void> = offload(take(BATCH)).then(async (listings) => {
          await accept(listings);
          running.delete(batch);
        });
        running.add(batch);
      }
      await Promise.race(running);
    }
  } finally {
    // After a failure, no listing may arrive once the caller has moved on.
    await Promise.allSettled(running);
  }
}
