// What a part of the engine is given, and what it gives back.
import type { CallOptions } from '../base/call.js';
import type { Logger } from '../base/log.js';
import type { EngineSettings } from '../config/settings.js';

/** A file in the catalog. Secrets and ignored files have no entry. */
export interface CatalogFile {
  /** Relative to the root, with `/`. */
  readonly path: string;
  readonly size: number;
  readonly mtimeMs: number;
}

export interface CatalogView {
  /** Resolves once the catalog reflects every write that finished before the call. */
  fresh(): Promise<void>;
  /** The files at or under a relative path (`''` for all), sorted by path. A change makes a new entry. */
  files(under?: string): readonly CatalogFile[];
  file(path: string): CatalogFile | undefined;
  /** Relative paths of the folders that ignore rules keep out. */
  ignoredFolders(): string[];
  /** Why a relative path is not in the index, as a phrase for a reply; undefined when it is. */
  whyNotIndexed(path: string): string | undefined;
  /** Reports added, changed and removed paths, always before the `fresh()` that found them resolves. */
  onChange(listener: (paths: readonly string[]) => void): void;
}

export interface EngineHost {
  settings: EngineSettings;
  /** This workspace's own folder in the cache. It may be missing, full or read-only. */
  cacheFolder: string;
  log: Logger;
  catalog: CatalogView;
  /** False in a short-lived process, where work for later calls would be wasted. */
  background: boolean;
  /** Resolves when the n-gram index is not being built and no search is running. Background work awaits it. */
  idle(): Promise<void>;
}

export type Handlers<Methods> = {
  [M in keyof Methods]: Methods[M] extends (request: infer Request) => infer Reply
    ? (request: Request, options: CallOptions) => Promise<Reply>
    : never;
};

export interface Service<Methods> {
  handlers: Handlers<Methods>;
  close(): Promise<void>;
}
