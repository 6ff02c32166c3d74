// The git repository that holds a path of the workspace. It turns revisions that users give into commits, and git's
// failures into errors that name the cause.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DowserError } from '../base/errors.js';
import { childOf, parentOf } from '../base/sorted-paths.js';
import type { GitUse } from '../notes/git.js';
import { note, noteError } from '../notes/note.js';
import { askGit, filterSettings, git, GitFault, gitBytes, type GitCommand, type GitOptions } from './run.js';

const MAX_REVISION_CHARS = 1000;
/**
 * The time limit of a git command. It is generous, because `git status` looks at every file, which is slow on a cold
 * disk.
 */
const GIT_TIMEOUT_MS = 50_000;
/** How many paths are passed to one git command. Windows limits a command line to 32,767 characters. */
export const PATHS_PER_COMMAND = 100;
const USUAL_TRUNKS = ['main', 'master', 'origin/HEAD'];
/** The first git with `--config-env`, by which filters are turned off. */
const OLDEST_GIT = { major: 2, minor: 31 };

export function* foldersAbove(path: string): Generator<string> {
  for (let folder = parentOf(path); folder !== ''; folder = parentOf(folder)) yield folder;
}

/** Whether git failed for want of contents that a partial clone has not fetched. */
export function lacksObjects(error: unknown): boolean {
  return (
    error instanceof Error && /promisor remote|lazy fetching|unable to read [\da-f]{40}/i.test(error.message)
  );
}

interface Layout {
  /** The path of the repository's `folder` from the top of its work tree, with a closing slash, or ''. */
  prefix: string;
  isShallow: boolean;
}

/** All paths that its methods take and give start at the workspace root. */
export class Repository {
  /** The absolute path of `folder`, in which git is run. */
  readonly root: string;
  readonly options: GitOptions & Required<Pick<GitOptions, 'filters'>>;
  #filters?: Promise<string[]>;
  #layout?: Promise<Layout>;

  /**
   * @param folder The top of a nested repository, or '' for the one that holds the workspace root.
   * @param use The argument or the tool that needs git. Errors name it.
   */
  constructor(
    readonly workspace: string,
    readonly folder: string,
    readonly use: GitUse,
    readonly signal?: AbortSignal,
  ) {
    this.root = join(workspace, folder);
    this.options = {
      timeoutMs: GIT_TIMEOUT_MS,
      signal,
      filters: () => (this.#filters ??= filterSettings(this.root, this.options)),
    };
  }

  /** The innermost repository, submodule or work tree that holds `place`. */
  static holding(workspace: string, place: string, use: GitUse, signal?: AbortSignal): Repository {
    const folder = [place, ...foldersAbove(place)].find((each) => existsSync(join(workspace, each, '.git')));
    return new Repository(workspace, folder ?? '', use, signal);
  }

  /** A path as git takes it in an argument. */
  pathspec(path: string): string {
    if (path === this.folder) return '.';
    return `./${this.folder ? path.slice(this.folder.length + 1) : path}`;
  }

  /** Gives a function that converts the paths that git prints. It gives undefined for one outside the workspace. */
  async pathReader(): Promise<(fromTop: string) => string | undefined> {
    const { prefix } = await this.layout();
    return (path) =>
      path.startsWith(prefix) && !/(?:^|\/)\.\.?(?:\/|$)/.test(path)
        ? childOf(this.folder, path.slice(prefix.length))
        : undefined;
  }

  /** What git prints. */
  async ask(command: GitCommand, ...args: string[]): Promise<string> {
    return (await this.feed('', command, ...args)).toString();
  }

  /** What git prints when it is given `input`. */
  feed(input: string, command: GitCommand, ...args: string[]): Promise<Buffer> {
    return gitBytes(this.root, { ...this.options, input }, command, ...args).catch((error: unknown) =>
      this.explain(error),
    );
  }

  /** Throws the error that a user should get for a failure of git. */
  async explain(error: unknown): Promise<never> {
    this.signal?.throwIfAborted();
    if (!(error instanceof GitFault)) throw error;
    const { use } = this;
    if (error.message === 'missing') throw noteError('unavailable', note('no_git', { use }));
    if (/not a git repository/i.test(error.message))
      throw noteError('invalid_input', note('no_repository', { use }));
    await this.#checkVersion();
    throw new DowserError(error.timedOut ? 'timeout' : 'unavailable', `git failed: ${error.message}`);
  }

  layout(): Promise<Layout> {
    const flags = ['--is-inside-work-tree', '--is-shallow-repository', '--show-prefix'];
    return (this.#layout ??= this.ask('rev-parse', ...flags).then((output) => {
      const [inside, shallow, ...prefix] = output.slice(0, -1).split('\n');
      if (inside !== 'true') throw noteError('invalid_input', note('no_repository', { use: this.use }));
      return { prefix: prefix.join('\n'), isShallow: shallow === 'true' };
    }));
  }

  /** The commit that a revision names. */
  async commit(revision: string): Promise<string> {
    checkRevision(revision);
    const [commit] = await Promise.all([this.findCommit(revision), this.layout()]);
    return commit ?? this.#refuse(revision);
  }

  /** The commit at which HEAD's history and the revision's part. */
  async mergeBase(given: string): Promise<string> {
    checkRevision(given);
    const revision = await this.#startOf(given);
    const [{ output }, { isShallow }] = await Promise.all([
      askGit(this.root, this.options, 'merge-base', '--end-of-options', revision, 'HEAD'),
      this.layout(),
    ]);
    if (output) return output.trim();
    if ((await this.findCommit(revision)) && (await this.findCommit('HEAD')))
      throw noteError('invalid_input', note('no_merge_base', { revision, shallow: isShallow }));
    return this.#refuse(revision);
  }

  /** As `commit`, but undefined if there is none. A revision may also name a file or a folder, and those are none. */
  async findCommit(revision: string): Promise<string | undefined> {
    const verify = async (name: string): Promise<string | undefined> =>
      (
        await askGit(this.root, this.options, 'rev-parse', '--verify', '--end-of-options', name)
      ).output?.trim();
    // After a colon, as in `:/fix`, git would take the suffix for a part of the text to look for.
    const name = revision.includes(':') ? await verify(revision) : revision;
    const commit = name && (await verify(`${name}^{commit}`));
    return commit && /^\w+$/.test(commit) ? commit : undefined;
  }

  /** For a range that ends at HEAD, such as `main...HEAD`, its start. Anything that is no range is returned as it is. */
  async #startOf(revision: string): Promise<string> {
    const range = /^([^:]+?)\.{2,3}([^:]*)$/.exec(revision);
    if (!range) return revision;
    const [, start, end] = range;
    const [last, head] = await Promise.all([this.findCommit(end || 'HEAD'), this.findCommit('HEAD')]);
    if (!last) return this.#refuse(end || 'HEAD');
    if (last === head) return start;
    throw new DowserError(
      'invalid_input',
      `A range must end at HEAD, since the files on disk are what is compared. Check out ${end}, and give ${start}.`,
    );
  }

  /** Throws an error that says why the revision is unknown. */
  async #refuse(revision: string): Promise<never> {
    this.signal?.throwIfAborted();
    await this.#checkVersion();
    const { use } = this;
    if (!(await this.findCommit('HEAD'))) throw noteError('invalid_input', note('no_commits', { use }));
    const guesses = [`origin/${revision}`, ...(/^(?:main|master)$/.test(revision) ? USUAL_TRUNKS : [])];
    const known = await Promise.all(guesses.map((guess) => this.findCommit(guess)));
    const meant = guesses.find((_, index) => known[index]);
    const { isShallow: shallow } = await this.layout();
    throw noteError('not_found', note('unknown_revision', { revision, meant, shallow, use }));
  }

  /** An old git fails in many ways, so after any failure its version is looked at. */
  async #checkVersion(): Promise<void> {
    const found = /(\d+)\.(\d+)[.\d]*\b/.exec((await git(this.root, 'version')) ?? '');
    if (!found || (Number(found[1]) - OLDEST_GIT.major || Number(found[2]) - OLDEST_GIT.minor) >= 0) return;
    const needed = `${OLDEST_GIT.major}.${OLDEST_GIT.minor}`;
    throw noteError('unavailable', note('old_git', { found: found[0], needed, use: this.use }));
  }
}

function checkRevision(revision: string): void {
  if (revision.length > MAX_REVISION_CHARS)
    throw new DowserError(
      'limit',
      `The revision is over ${MAX_REVISION_CHARS} characters. Give a branch, a tag or a commit.`,
    );
  if (revision.includes('\0')) throw noteError('invalid_input', note('unknown_revision', { revision }));
}
