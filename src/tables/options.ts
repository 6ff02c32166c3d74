// What the engine gives to the code for tables.
import type { Logger } from '../base/log.js';
import type { Catalog } from '../catalog/catalog.js';

export interface TablesOptions {
  catalog: Catalog;
  /** This workspace's own folder in the cache. It may be missing, full or read-only. */
  cacheFolder: string;
  cacheBytes: number;
  log: Logger;
  /** False in a short-lived process, where work for later calls would be wasted. */
  background: boolean;
  /** Resolves when no index is being built and no search is running. Background work awaits it. */
  idle(): Promise<void>;
}
