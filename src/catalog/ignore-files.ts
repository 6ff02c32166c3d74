// Reads the ignore files of a folder, or of the folders above the root, into the rules that hold there.
import { lstatSync } from 'node:fs';
import { dirname, join, parse, sep } from 'node:path';
import { attempt } from '../workspace/real-path.js';
import { GitExcludes } from './git-excludes.js';
import {
  GIT,
  IGNORE_FILES,
  inheritedBy,
  layersIgnore,
  NO_RULES,
  REPOSITORY_MARKS,
  type IgnoreRules,
  type Layer,
} from './ignore-rules.js';
import { RuleList } from './rule-list.js';
import type { RuleSources } from './rule-sources.js';

/** By text, the lists that some folder still uses. Equal files share one, and an unchanged file keeps its own. */
const lists = new Map<string, WeakRef<RuleList>>();
const unused = new FinalizationRegistry((text: string) => lists.get(text)?.deref() ?? lists.delete(text));

function listOf(text: string): RuleList {
  const known = lists.get(text)?.deref();
  if (known) return known;
  const list = new RuleList(text.split(/\r?\n/).map((line) => ({ text: line, unclosedClass: true })));
  lists.set(text, new WeakRef(list));
  unused.register(list, text);
  return list;
}

function layersOf(path: string, kind: number, sources: RuleSources): Layer[] {
  const text = sources.read(path);
  if (!text) return [];
  const list = listOf(text);
  const [bad] = list.invalid;
  if (bad) sources.problems.push(`Line ${bad.index + 1} of ${path} is not used, as it is not a valid glob.`);
  return [{ kind, list, state: list.globs.start }];
}

export class IgnoreFiles {
  readonly #excludes = new GitExcludes();

  /**
   * The rules in the folder at an absolute path. `names` are the rule files that a listing showed there.
   * Without a listing they are looked for, and tracked, as such a folder has no watch.
   */
  async rulesIn(
    folder: string,
    inherited: IgnoreRules,
    sources: RuleSources,
    names?: readonly string[],
  ): Promise<IgnoreRules> {
    const has = (name: string): boolean => names?.includes(name) ?? sources.track(join(folder, name));
    let rules = inherited;
    if (REPOSITORY_MARKS.some(has)) {
      // A repository inside another answers to its own git rules only.
      const layers = rules.layers.filter(({ kind }) => kind !== GIT);
      for (const path of await this.#excludes.filesOf(folder, sources)) {
        sources.track(path);
        layers.push(...layersOf(path, GIT, sources));
      }
      rules = { layers, inRepository: true, suspended: false };
    }
    const own = IGNORE_FILES.flatMap((name, kind) => {
      if ((kind === GIT && (!rules.inRepository || rules.suspended)) || !has(name)) return [];
      const path = join(folder, name);
      // A link's target, and a file with other names, change without an event in this folder.
      const stats = attempt(() => lstatSync(path));
      if (stats && (stats.isSymbolicLink() || stats.nlink > 1)) sources.track(path);
      return layersOf(path, kind, sources);
    });
    return { ...rules, layers: [...own, ...rules.layers].sort((a, b) => a.kind - b.kind) };
  }

  /** What the root inherits from the folders above it. */
  async rulesAbove(root: string, sources: RuleSources): Promise<IgnoreRules> {
    let [rules, folder, gitIgnoresRoot] = [NO_RULES, parse(root).root, false];
    for (const name of dirname(root) === root ? [] : root.slice(folder.length).split(sep)) {
      if (REPOSITORY_MARKS.some((mark) => sources.track(join(folder, mark)))) gitIgnoresRoot = false;
      rules = await this.rulesIn(folder, rules, sources);
      const git = rules.layers.filter(({ kind }) => kind === GIT);
      gitIgnoresRoot ||= layersIgnore(git, name, true);
      rules = { ...inheritedBy(rules, name), suspended: false };
      folder = join(folder, name);
    }
    // A repository that ignores the root itself, as one of dotfiles in the home folder does, has no say inside it.
    return gitIgnoresRoot ? { ...rules, layers: rules.layers.filter(({ kind }) => kind !== GIT) } : rules;
  }
}
