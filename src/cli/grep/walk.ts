// Walks on disk what no daemon has listed: a folder outside any repository, or the entries that the catalog leaves out.
import { readdirSync, statSync, type Dirent, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { childOf, depthOf, nameOf, parentOf } from '../../base/sorted-paths.js';
import type { Filter } from '../../search/grep/api.js';
import { FileFilter } from '../../search/grep/selection.js';
import { WalkRules } from '../../search/grep/walk-rules.js';
import { attempt } from '../../workspace/real-path.js';
import { fromRaw, toRaw } from './output.js';

export interface WalkOptions {
  /** The real path of the searched folder. */
  top: string;
  /** What stands before a path from that folder when it is matched against the globs. */
  globPrefix: string;
  filter: Filter;
  /** Is told of a folder that cannot be listed, and of a link that cannot be followed. */
  fail: (path: string, error: unknown) => void;
  /** Is told of an ignore file whose rules are not all in use. */
  warn: (message: string) => void;
}

/** The paths in this class start at `top`. They are raw text (see output.ts), since a name need not be UTF-8. */
export class Walker {
  readonly #selection: FileFilter;
  readonly #rules: WalkRules;

  constructor(private readonly options: WalkOptions) {
    this.#selection = new FileFilter(options.filter, options.globPrefix);
    this.#rules = new WalkRules(options.top, options.globPrefix, options.filter.ignore);
  }

  /** Gives the files of one folder after another: all of them, or those in the given entries. */
  *files(entries?: string[]): Generator<string[]> {
    const starts = new Map<string, Set<string> | undefined>(entries ? [] : [['', undefined]]);
    for (const path of entries ?? [])
      starts.set(parentOf(path), (starts.get(parentOf(path)) ?? new Set<string>()).add(nameOf(path)));
    for (const [folder, names] of starts) yield* this.#walk(toRaw(folder), names);
    for (const problem of new Set(this.#rules.problems)) this.options.warn(problem);
  }

  /** With `only`, the folder's other entries are passed over. */
  *#walk(folder: string, only?: Set<string>): Generator<string[]> {
    const { filter, fail } = this.options;
    if (depthOf(folder) >= (filter.maxDepth ?? Infinity)) return;
    let entries;
    try {
      if (filter.oneFileSystem && statSync(this.#onDisk(folder)).dev !== statSync(this.options.top).dev)
        return;
      entries = readdirSync(this.#onDisk(folder), { withFileTypes: true, encoding: 'buffer' });
    } catch (error) {
      return fail(folder, error);
    }
    const rawNames = entries.map(({ name }) => name.toString('latin1'));
    const decoded = fromRaw(folder);
    const layers = this.#rules.layersIn(decoded, (name) => rawNames.includes(name));
    const [files, folders]: string[][] = [[], []];
    entries.forEach((entry: Dirent<Buffer>, index) => {
      const [name, path] = [fromRaw(rawNames[index]), childOf(folder, rawNames[index])];
      if (only?.has(name) === false) return;
      const target = filter.follow && entry.isSymbolicLink() ? this.#follow(path) : entry;
      if (!target || !(target.isDirectory() || target.isFile())) return;
      if (!this.#selection.takes(childOf(decoded, name), name, target.isDirectory(), layers)) return;
      if (target.isDirectory()) folders.push(path);
      else if (this.#isSmallEnough(path)) files.push(path);
    });
    yield files;
    for (const path of folders) yield* this.#walk(path);
  }

  #onDisk(path: string): Buffer {
    return Buffer.from(toRaw(this.options.top) + sep + path, 'latin1');
  }

  #isSmallEnough(path: string): boolean {
    const { maxBytes } = this.options.filter;
    return maxBytes === undefined || (attempt(() => statSync(this.#onDisk(path)).size) ?? 0) <= maxBytes;
  }

  /** What a link points to. A broken link, or one to a folder that the walk is inside, is reported instead. */
  #follow(link: string): Pick<Stats, 'isFile' | 'isDirectory'> | undefined {
    try {
      const target = statSync(this.#onDisk(link), { bigint: true });
      for (let above = link; target.isDirectory() && above !== '';) {
        above = parentOf(above);
        const { dev, ino } = statSync(this.#onDisk(above), { bigint: true });
        if (dev === target.dev && ino === target.ino)
          throw new Error('File system loop found: the link points to a folder that holds it.');
      }
      return target;
    } catch (error) {
      this.options.fail(link, error);
      return undefined;
    }
  }
}
