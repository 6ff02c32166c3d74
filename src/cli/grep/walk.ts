// Walks what no daemon has listed: a folder outside any repository, or entries that the catalog leaves out.
import { lstatSync, readdirSync } from 'node:fs';
import { join, parse, sep } from 'node:path';
import { childOf, nameOf, parentOf } from '../../base/sorted-paths.js';
import { IgnoreFiles } from '../../catalog/ignore-files.js';
import { inheritedBy, NO_RULES, RULE_NAMES, type IgnoreRules } from '../../catalog/ignore-rules.js';
import { RuleSources } from '../../catalog/rule-sources.js';
import type { Filter } from '../../search/grep/api.js';
import { FileFilter } from '../../search/grep/selection.js';
import { attempt } from '../../workspace/real-path.js';
import { fromRaw, toRaw } from './output.js';

export interface WalkOptions {
  /** The real path of the searched folder. */
  top: string;
  globPrefix: string;
  filter: Filter;
  /** Told of a folder that cannot be listed. */
  failed: (path: string, error: unknown) => void;
  warn: (message: string) => void;
}

/** Unlike the catalog, ripgrep goes on applying the rules inside a folder that they ignore. */
const inside = (rules: IgnoreRules, name: string): IgnoreRules => ({
  ...inheritedBy(rules, name),
  suspended: false,
});

/** Paths start at `top`, and are raw, since a name need not be UTF-8. */
export class Walker {
  readonly #selection: FileFilter;
  readonly #ignoreFiles = new IgnoreFiles();
  readonly #sources = new RuleSources();
  /** By absolute path, for the folders above the places where walks start. */
  readonly #known = new Map<string, IgnoreRules>();

  constructor(private readonly options: WalkOptions) {
    this.#selection = new FileFilter(options.filter, options.globPrefix);
  }

  /** Gives the files of one folder after another: all of them, or those in the given entries. */
  async *files(entries?: string[]): AsyncGenerator<string[]> {
    const starts = new Map<string, Set<string> | undefined>(entries ? [] : [['', undefined]]);
    for (const path of entries ?? [])
      starts.set(parentOf(path), (starts.get(parentOf(path)) ?? new Set<string>()).add(nameOf(path)));
    for (const [folder, names] of starts) {
      const inherited = await this.#inheritedAt(join(this.options.top, folder));
      yield* this.#walk(toRaw(folder), inherited, names);
    }
    for (const problem of new Set(this.#sources.problems)) this.options.warn(problem);
  }

  async #inheritedAt(folder: string): Promise<IgnoreRules> {
    const { dir, base } = parse(folder);
    if (base === '' || this.options.filter.noIgnore) return NO_RULES;
    if (!this.#known.has(dir))
      this.#known.set(dir, await this.#ignoreFiles.rulesIn(dir, await this.#inheritedAt(dir), this.#sources));
    return inside(this.#known.get(dir)!, base);
  }

  async *#walk(folder: string, inherited: IgnoreRules, only?: Set<string>): AsyncGenerator<string[]> {
    const { top, filter, failed } = this.options;
    if ((folder ? folder.split('/').length : 0) >= (filter.maxDepth ?? Infinity)) return;
    const onDisk = (path: string): Buffer => Buffer.from(toRaw(top) + sep + path, 'latin1');
    let entries;
    try {
      entries = readdirSync(onDisk(folder), { withFileTypes: true, encoding: 'buffer' });
    } catch (error) {
      return failed(folder, error);
    }
    const names = entries.map(({ name }) => name.toString('latin1'));
    const ruleFiles = filter.noIgnore ? [] : names.filter((name) => RULE_NAMES.has(name));
    const decoded = fromRaw(folder);
    const rules =
      ruleFiles.length > 0
        ? await this.#ignoreFiles.rulesIn(join(top, decoded), inherited, this.#sources, ruleFiles)
        : inherited;
    const [files, folders]: string[][] = [[], []];
    entries.forEach((entry, index) => {
      const [name, path, isFolder] = [
        fromRaw(names[index]),
        childOf(folder, names[index]),
        entry.isDirectory(),
      ];
      if (!(isFolder || entry.isFile()) || only?.has(name) === false) return;
      if (!this.#selection.takes(childOf(decoded, name), name, isFolder, rules.layers)) return;
      if (isFolder) folders.push(path);
      else if (
        filter.maxBytes === undefined ||
        (attempt(() => lstatSync(onDisk(path)).size) ?? 0) <= filter.maxBytes
      )
        files.push(path);
    });
    yield files;
    for (const path of folders) yield* this.#walk(path, inside(rules, fromRaw(nameOf(path))));
  }
}
