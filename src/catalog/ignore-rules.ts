// The ignore rules in force in a folder. They are plain data, so that any thread can apply them.
import ignore, { type Ignore } from 'ignore';

/** One ignore file. Its patterns see a path as `above + path.slice(base.length)`. */
export interface Layer {
  text: string;
  /** Its folder below the root, with a closing `/`; empty for the root and above. */
  base: string;
  /** For a file above the root, the way from there to the root, with a closing `/`. */
  above: string;
}

export interface IgnoreRules {
  /** From `.ignore` files, innermost first. They overrule git's. */
  plain: Layer[];
  /** Git's, innermost first; undefined outside a work tree. */
  git?: Layer[];
}

const ALWAYS_IGNORED = new Set(['node_modules', '.venv', '__pycache__', '.mypy_cache', '.pytest_cache']);
/** The entries of a folder that can change the rules in it. */
export const RULE_NAMES = new Set(['.ignore', '.gitignore', '.git']);

const compiled = new Map<string, Ignore>();
const MAX_COMPILED = 500;

function blank(): Ignore {
  // As in ripgrep, case counts on every platform.
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

/** A new instance each time, since one remembers every path that it is asked about. */
function matcherOf(text: string): Ignore {
  if (compiled.size >= MAX_COMPILED) compiled.clear();
  if (!compiled.has(text)) compiled.set(text, blank().add(text));
  return blank().add(compiled.get(text)!);
}

/** Gives the test for the entries of `folder`, which is taken as not ignored itself. */
export function ignoreTest(rules: IgnoreRules, folder: string): (name: string, isFolder: boolean) => boolean {
  const prefix = folder && `${folder}/`;
  const layers = [...rules.plain, ...(rules.git ?? [])].map(({ text, base, above }) => {
    const seenAs = above + prefix.slice(base.length);
    const matcher = matcherOf(text);
    // Another file let this folder in, so this one must judge only the entries, not their ancestors.
    if (seenAs && matcher.ignores(seenAs)) {
      for (const { index } of seenAs.matchAll(/\//g))
        matcher.add(`!/${seenAs.slice(0, index).replace(/[^/]+/g, '*')}/`);
    }
    return { seenAs, matcher };
  });
  return (name, isFolder) => {
    if (isFolder && ALWAYS_IGNORED.has(name)) return true;
    for (const { seenAs, matcher } of layers) {
      const { ignored, unignored } = matcher.test(seenAs + name + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}
