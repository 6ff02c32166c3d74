// Finds and reads the files that ignore rules come from.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { systemCode } from '../base/errors.js';
import { ignoreTest, type IgnoreRules, type Layer } from './ignore-rules.js';

export interface FoundRules {
  rules: IgnoreRules;
  /** Paths that no watch covers and that the rules depend on, each with its stamp when it was read. */
  outside: [path: string, stamp: string][];
}

const MAX_RULE_BYTES = 1024 * 1024;

/** Runs a system call whose failure means only that there are no rules here. */
function orNothing<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (!systemCode(error) || /^E[MN]FILE$/.test(systemCode(error)!)) throw error;
    return undefined;
  }
}

export function stampOf(path: string): string {
  const stats = orNothing(() => statSync(path, { throwIfNoEntry: false }));
  // All that matters about a folder, such as `.git`, is that it is there.
  return !stats ? '' : stats.isDirectory() ? 'folder' : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

function read(path: string, outside?: FoundRules['outside']): string {
  outside?.push([path, stampOf(path)]);
  const small = (): boolean => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && stats.isFile() && stats.size <= MAX_RULE_BYTES;
  };
  return orNothing(() => (small() ? legacyHookDecode(readFileSync(path)) : '')) ?? '';
}

function layer(text: string, base: string, above = ''): Layer[] {
  return text ? [{ text, base, above }] : [];
}

/** The folder that a `.git` file points to, or the `.git` folder itself. */
function gitFolder(workTree: string): string {
  const dotGit = join(workTree, '.git');
  return resolve(workTree, /^gitdir: *(.+?)\s*$/m.exec(read(dotGit))?.[1] ?? dotGit);
}

export function isLinkedWorkTree(folder: string): boolean {
  return basename(dirname(gitFolder(folder))) === 'worktrees';
}

/** `info/exclude` and the user's own excludes file, which apply from the top of a work tree. */
function repositoryLayers(
  workTree: string,
  base: string,
  above: string,
  outside: FoundRules['outside'],
): Layer[] {
  const own = gitFolder(workTree);
  const common = resolve(own, read(join(own, 'commondir')).trim());
  const userFolder = join(homedir(), '.config', 'git');
  const named = [join(common, 'config'), join(homedir(), '.gitconfig'), join(userFolder, 'config')]
    .map((config) => /^\s*excludesfile\s*=\s*"?(.+?)"?\s*$/im.exec(read(config, outside))?.[1])
    .find((path) => path !== undefined);
  const userFile = named ? resolve(workTree, named.replace(/^~(?=\/)/, homedir)) : join(userFolder, 'ignore');
  return [join(common, 'info', 'exclude'), userFile].flatMap((path) =>
    layer(read(path, outside), base, above),
  );
}

/** The rules that the root takes over from a work tree around it. */
export function rulesAbove(root: string): FoundRules {
  const found: FoundRules = { rules: { plain: [] }, outside: [] };
  if (existsSync(join(root, '.git'))) return found;
  const ancestors: { folder: string; above: string }[] = [];
  for (let folder = root, above = ''; dirname(folder) !== folder;) {
    above = `${basename(folder)}/${above}`;
    folder = dirname(folder);
    ancestors.push({ folder, above });
    const stamp = stampOf(join(folder, '.git'));
    found.outside.push([join(folder, '.git'), stamp]);
    if (!stamp) continue;
    const git = [
      ...ancestors.flatMap((each) =>
        layer(read(join(each.folder, '.gitignore'), found.outside), '', each.above),
      ),
      ...repositoryLayers(folder, '', above, found.outside),
    ];
    // Where the outer repository ignores the root itself, it has no say about what is inside.
    found.rules.git = ignoresRoot(git, above.slice(0, -1).split('/')) ? [] : git;
    break;
  }
  return found;
}

function ignoresRoot(git: Layer[], steps: string[]): boolean {
  return steps.some((name, depth) => {
    const folder = steps.slice(0, depth);
    const inForce = git.flatMap(({ text, above }) => {
      const level = steps.length - (above.split('/').length - 1);
      return level <= depth
        ? layer(
            text,
            steps
              .slice(0, level)
              .map((step) => `${step}/`)
              .join(''),
          )
        : [];
    });
    return ignoreTest({ plain: [], git: inForce }, folder.join('/'))(name, true);
  });
}

/** The rules in a folder, given those of its parent and which of the rule files it holds. */
export function rulesIn(
  root: string,
  folder: string,
  inherited: IgnoreRules,
  names: readonly string[],
): FoundRules {
  const outside: FoundRules['outside'] = [];
  const absolute = join(root, folder);
  const base = folder && `${folder}/`;
  const own = (name: string): Layer[] =>
    names.includes(name) ? layer(read(join(absolute, name)), base) : [];
  // A repository inside another answers to its own rules only.
  const git = names.includes('.git') ? repositoryLayers(absolute, base, '', outside) : inherited.git;
  return {
    rules: { plain: [...own('.ignore'), ...inherited.plain], git: git && [...own('.gitignore'), ...git] },
    outside,
  };
}
