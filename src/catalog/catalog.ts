// The catalog is the list of a workspace's files, kept in step with the disk. Watcher events queue paths, and the
// queue is worked off in rounds. A request first awaits `fresh()`, after which the list reflects every finished write.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Logger } from '../base/log.js';
import { depthOf, parentOf } from '../base/sorted-paths.js';
import { workspaceFolder } from '../config/workspace-key.js';
import { AbsentPaths } from './absent-paths.js';
import { RULE_NAMES } from './ignore-rules.js';
import { HardLinks } from './hard-links.js';
import { ownFolders } from '../workspace/own-folders.js';
import { attempt } from '../workspace/real-path.js';
import { walk, type Walk } from './walk.js';
import { BackgroundSweep } from './background-sweep.js';
import { startWatcher } from './start-watcher.js';
import { NO_WATCHER, type Watcher } from './watcher.js';
import { FileSet, type Change } from './file-set.js';
import { Folders, namesByFolder } from './folders.js';

export interface CatalogOptions {
  root: string;
  cacheDir: string;
  dataDir?: string;
  /** Past this many files, further folders are left out of the catalog, and each search walks them. */
  maxFiles: number;
  /** Whether to watch for changes. Without a watcher, every file is checked before each answer. */
  watch: boolean;
  offload: Walk['offload'];
  log: Logger;
}

/** When no request is waiting, events are gathered for this long before a round handles them. */
const SETTLE_MS = 150;
/**
 * If more paths than this are queued, their folders are listed by the worker pool instead of each path being checked.
 */
const MAX_INSPECTED = 2000;
/**
 * Before an unrequested walk of the whole tree, the catalog rests this many times as long as the last walk took. So a
 * flood of lost events keeps it walking for at most a fifth of the time.
 */
const REST_PER_WALK = 4;
const MAX_REST_MS = 10_000;
/** On systems that can drop events, a workspace with up to this many files is walked whole before each answer. */
const MAX_FILES_SWEPT = 2000;

export class Catalog {
  readonly root: string;
  readonly files = new FileSet();
  readonly folders: Folders;
  readonly absentPaths: AbsentPaths;
  readonly watcher: Watcher;
  /** Dowser's cache and data folders, if they lie inside the root. They are not treated as part of the workspace. */
  readonly ownFolders: readonly string[];
  readonly backgroundSweep: BackgroundSweep = new BackgroundSweep(this);
  /** True until the first walk of the whole workspace has finished. */
  firstWalk = true;
  readonly #listeners: ((changes: Change[]) => void)[] = [];
  readonly #links: HardLinks;
  readonly #stop = new AbortController();
  /** Files and folders that are queued to be checked one by one. */
  #dirtyPaths = new Set<string>();
  /** Folders that are queued to be listed again, without the folders inside them. */
  readonly #dirtyFolders = new Set<string>();
  /** Folders that are queued to be walked with all below them. The empty string is the root. */
  #dirtyTrees = new Set(['']);
  /**
   * Paths inside ignored folders that had an event. They matter only if they are hard links to files in the catalog.
   */
  readonly #ignoredPaths = new Set<string>();
  #rootIdentity?: string;
  #lastWalkMs = 0;
  #running?: Promise<void>;
  #next?: Promise<void>;
  #timer?: NodeJS.Timeout;

  constructor(readonly options: CatalogOptions) {
    const { root, cacheDir, watch, maxFiles } = options;
    this.root = root;
    const events = {
      changed: (path: string) => this.touch(path),
      modified: (path: string) => (this.folders.has(path) ? this.relist(path) : this.touch(path)),
      lost: (folder: string) => this.distrust(folder),
    };
    this.watcher = watch ? startWatcher(root, workspaceFolder(cacheDir, root), events) : NO_WATCHER;
    this.ownFolders = ownFolders({ ...options, workspace: root });
    this.#links = new HardLinks(root, this.files, this.watcher);
    const folderOptions = { root, maxFiles, ownFolders: this.ownFolders };
    this.folders = new Folders(folderOptions, this.files, this.watcher, this.#links);
    this.absentPaths = new AbsentPaths(root, this.files, this.folders);
    if (watch) this.backgroundSweep.run(this.#stop.signal).catch(this.#failed);
  }

  /** Whether every file is checked on disk before each answer, because the watcher's events cannot be relied on. */
  get sweeps(): boolean {
    const { events } = this.watcher;
    return events === 'none' || (events === 'lossy' && this.files.size <= MAX_FILES_SWEPT);
  }

  get rootExists(): boolean {
    return this.#rootIdentity !== undefined;
  }

  /** A sentence for each ignore file that is unreadable, too large or has a line that is not valid. */
  get ruleProblems(): string[] {
    return this.folders.ruleProblems();
  }

  /** Calls `listener` after each round that added, replaced or removed files. */
  onChange(listener: (changes: Change[]) => void): void {
    this.#listeners.push(listener);
  }

  /**
   * Queues a path to be checked on disk. If its parent is not in the catalog yet, the outermost unknown folder is
   * queued instead.
   */
  touch(path: string): void {
    let known = path;
    while (!this.folders.has(parentOf(known))) known = parentOf(known);
    // A recursive watch also reports events inside `.git` and Dowser's own folders, which need no check.
    if (known !== path && (known.endsWith('.git') || this.ownFolders.includes(known))) return;
    if (known === path || !this.files.leftOut.has(known)) this.#dirtyPaths.add(known);
    else if (this.#ignoredPaths.size < MAX_INSPECTED) this.#ignoredPaths.add(path);
    this.#settleSoon();
  }

  /** Whether a path is queued to be checked on disk, and that check has not begun. */
  isQueued(path: string): boolean {
    return this.#dirtyPaths.has(path);
  }

  /** Queues a folder to be listed again, without the folders inside it. */
  relist(folder: string): void {
    this.#dirtyFolders.add(folder);
    this.#settleSoon();
  }

  /** Queues a folder and everything below it to be walked again, as when events for it may have been lost. */
  distrust(folder: string): void {
    this.#dirtyTrees.add(folder);
    this.#settleSoon();
  }

  /** Resolves once the catalog reflects every write that finished before this call. */
  async fresh(): Promise<void> {
    if (!this.sweeps) await this.watcher.drain();
    // No event is raised when the root, or a folder above it, is replaced by another. So its identity is compared.
    const root = attempt(() => statSync(this.root));
    const identity =
      root && `${root.dev} ${root.ino} ${root.birthtimeMs === root.ctimeMs ? '' : root.birthtimeMs}`;
    const swapped = identity !== this.#rootIdentity;
    if (swapped && !this.firstWalk) this.watcher.restart?.();
    if (swapped || this.sweeps) this.#dirtyTrees.add('');
    this.#rootIdentity = identity;
    await this.#catchUp();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    clearTimeout(this.#timer);
    await Promise.allSettled([this.#running, this.#next]);
    this.#links.close();
    await this.watcher.close();
  }

  get #dirty(): boolean {
    return (
      this.#dirtyPaths.size + this.#dirtyFolders.size + this.#dirtyTrees.size + this.#ignoredPaths.size > 0
    );
  }

  #settleSoon(): void {
    if (this.#timer || this.#stop.signal.aborted) return;
    const rest = this.#dirtyTrees.has('') ? Math.min(this.#lastWalkMs * REST_PER_WALK, MAX_REST_MS) : 0;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.#dirty) this.#catchUp()?.catch(this.#failed);
    }, SETTLE_MS + rest).unref();
  }

  readonly #failed = (error: unknown): void => {
    if (!this.#stop.signal.aborted) this.options.log.warn({ err: error }, 'Updating the catalog failed');
  };

  /** Works off everything that is queued. Gives undefined if there is nothing to wait for. */
  #catchUp(): Promise<void> | undefined {
    if (this.#running) this.#next ??= this.#afterRunning();
    return this.#next ?? this.#start();
  }

  /**
   * A round that is running may have checked a file before its latest write. So callers who arrive meanwhile wait for
   * one more round, which they share.
   */
  async #afterRunning(): Promise<void> {
    await this.#running?.catch(() => undefined);
    this.#next = undefined;
    await this.#start();
  }

  #start(): Promise<void> | undefined {
    const relisted = new Set([...this.folders.unwatched, ...this.folders.withChangedRules()]);
    if (!this.#dirty && relisted.size === 0) return undefined;
    return (this.#running = this.#round(relisted).finally(() => (this.#running = undefined)));
  }

  async #round(relisted: Set<string>): Promise<void> {
    const [paths, trees] = [this.#dirtyPaths, this.#dirtyTrees];
    [this.#dirtyPaths, this.#dirtyTrees] = [new Set(), new Set()];
    for (const folder of this.#dirtyFolders) relisted.add(folder);
    this.#dirtyFolders.clear();
    for (const path of this.#ignoredPaths) this.#links.sawEvent(path);
    this.#ignoredPaths.clear();
    try {
      if (trees.has('')) {
        const began = performance.now();
        await this.#walk([''], true);
        this.#lastWalkMs = performance.now() - began;
        this.firstWalk = false;
      } else {
        await this.#update(paths, relisted, trees);
        await this.#update(this.#links.changedNames(), new Set(), new Set());
      }
    } catch (error) {
      this.#dirtyTrees.add('');
      throw error;
    } finally {
      const changes = this.files.takeChanges();
      for (const path of this.#links.endRound(changes)) this.touch(path);
      if (changes.length > 0) for (const listener of this.#listeners) listener(changes);
    }
  }

  /**
   * Checks `paths` on disk, lists the folders in `relisted` again, and walks the folders in `trees` with all below
   * them.
   */
  async #update(paths: Set<string>, relisted: Set<string>, trees: Set<string>): Promise<void> {
    // On a file system that ignores case, a file renamed from `a` to `A` is still found as `a`. Only a listing of its
    // folder shows that the old name is gone.
    const relistAll = paths.size > MAX_INSPECTED || this.watcher.events !== 'ordered';
    for (const [folder, names] of namesByFolder(paths)) {
      // When a watched folder is removed, the event carries the folder's own name. For the root that is the only sign,
      // since its parent is not watched.
      const ownName = folder === '' && names.includes(basename(this.root));
      if (relistAll || ownName || names.some((name) => RULE_NAMES.has(name) || name.includes('\ufffd'))) {
        relisted.add(folder);
        const prefix = folder && `${folder}/`;
        for (const name of names) if (this.folders.has(prefix + name)) trees.add(prefix + name);
      } else {
        for (const path of this.folders.inspect(folder, names)) trees.add(path);
      }
    }
    const requests = (folders: Set<string>): string[] =>
      [...folders].filter((path) => this.folders.has(path) && !within(trees, path));
    // Outer folders are listed first, so that each folder is judged by its parent's latest ignore rules.
    for (const level of byDepth(relisted)) await this.#walk(requests(level), false);
    await this.#walk(requests(trees), true);
  }

  #walk(start: string[], deep: boolean): Promise<void> {
    const shallow = new Set(deep ? [] : start);
    return walk(start, {
      ...this.options,
      signal: this.#stop.signal,
      before: (path) => this.folders.watch(path),
      visit: (listing) => this.folders.accept(listing, !shallow.has(listing.path)),
    });
  }
}

/** Whether one of the folders lies above `path`. */
function within(folders: Set<string>, path: string): boolean {
  return path !== '' && (folders.has(parentOf(path)) || within(folders, parentOf(path)));
}

function byDepth(folders: Set<string>): Set<string>[] {
  const levels: Set<string>[] = [];
  for (const path of folders) (levels[depthOf(path)] ??= new Set()).add(path);
  return Object.values(levels);
}
