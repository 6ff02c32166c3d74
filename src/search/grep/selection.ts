// Decides, as ripgrep does, whether a walk takes a file or enters a folder.
import { DowserError } from '../../base/errors.js';
import { ruleFor, type Layer } from '../../catalog/ignore-rules.js';
import { RuleList } from '../../catalog/rule-list.js';
import type { Filter } from './api.js';

function listOf(lines: Filter['globs']): RuleList | undefined {
  if (lines.length === 0) return undefined;
  const list = new RuleList(lines);
  const [bad] = list.invalid;
  if (bad)
    throw new DowserError('invalid_input', `The glob ${lines[bad.index].text} is not valid: ${bad.reason}.`);
  return list;
}

export class FileFilter {
  /** Whether a glob asks for files, which then beats the ignore files. */
  readonly needsGlob: boolean;
  /** Whether there is any glob or type. */
  readonly hasPatterns: boolean;
  readonly #globs?: RuleList;
  readonly #types?: RuleList;

  constructor(
    private readonly filter: Filter,
    private readonly globPrefix = '',
  ) {
    this.#globs = listOf(filter.globs);
    this.#types = listOf(filter.types);
    this.hasPatterns = filter.globs.length + filter.types.length > 0;
    this.needsGlob = filter.globs.some(({ text }) => /^(?![!#])\s*\S/.test(text));
  }

  /**
   * The first that has a say decides: the globs, the ignore files, the types, and then a leading dot.
   * `path` starts at the searched folder, and `layers` are the ignore files of the entry's own.
   */
  takes(path: string, name: string, isFolder: boolean, layers: Layer[]): boolean {
    const { hidden, noIgnore, needsType } = this.filter;
    const byGlob = this.#globs?.match(this.globPrefix + path, isFolder);
    if (byGlob) return !byGlob.negated;
    if (this.needsGlob && !isFolder) return false;
    const byFile = noIgnore ? undefined : ruleFor(layers, name, isFolder);
    if (byFile && !byFile.negated) return false;
    const byType = isFolder ? undefined : this.#types?.match(name, false);
    if (byType) return !byType.negated;
    if (needsType && !isFolder) return false;
    return hidden || byFile !== undefined || name[0] !== '.';
  }
}
