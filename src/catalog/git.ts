// Asks the `git` program about a repository that nobody has vetted. No program that its config names may run.
import { execFile } from 'node:child_process';
import { devNull } from 'node:os';
import { parse } from 'node:path';

/** Each command that may be run, with the flags that keep it from starting other programs. */
const SAFE_FLAGS = {
  config: [],
  'ls-files': [],
  'merge-base': [],
  'rev-parse': [],
  'symbolic-ref': [],
  // A submodule has a config of its own, so its files are not looked into.
  diff: ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty', '--submodule=short'],
  status: ['--ignore-submodules=dirty'],
};

const TIMEOUT_MS = 5000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** Git's other variables, such as the GIT_DIR that a hook is given, would point it at another repository. */
const FOREIGN_VARIABLE = /^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)/i;

function spawnGit(folder: string, args: string[], command: string): Promise<string | undefined> {
  const options = {
    // Windows looks for a program in the current folder first.
    cwd: parse(process.execPath).root,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !FOREIGN_VARIABLE.test(name))),
      // A partial clone would fetch what it lacks, through a transport of its own choice.
      GIT_ALLOW_PROTOCOL: 'none',
      GIT_OPTIONAL_LOCKS: '0',
      DOWSER_EMPTY: '',
    },
    timeout: TIMEOUT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  };
  const safely = [
    '--no-pager',
    '--literal-pathspecs',
    '-c',
    'core.fsmonitor=',
    '-c',
    `core.hooksPath=${devNull}`,
  ];
  return new Promise((resolve) => {
    execFile('git', ['-C', folder, ...safely, ...args], options, (error, output) =>
      // `git config` exits with 1 when it finds nothing.
      resolve(!error || (command === 'config' && error.code === 1) ? output : undefined),
    ).stdin?.end();
  });
}

/**
 * What git prints, or undefined if it is not installed or fails, as it does outside a repository.
 * Put `--end-of-options` before a revision that a user gave, and `--` before paths.
 *
 * @example const head = await git(root, 'rev-parse', '--verify', 'HEAD');
 */
export async function git(
  folder: string,
  command: keyof typeof SAFE_FLAGS,
  ...args: string[]
): Promise<string | undefined> {
  const unset: string[] = [];
  // To compare a file's contents, git passes them through its filter. No flag stops that, so each is emptied.
  if (command === 'diff' || command === 'status' || (command === 'ls-files' && args.some(readsFiles))) {
    const filters = await git(folder, 'config', '-z', '--name-only', '--get-regexp', '^filter\\.');
    if (filters === undefined) return undefined;
    for (const key of fieldsOf(filters)) unset.push(`--config-env=${key}=DOWSER_EMPTY`);
  }
  return spawnGit(folder, [...unset, command, ...SAFE_FLAGS[command], ...args], command);
}

const readsFiles = (flag: string): boolean => /^-(?:-m|[a-z]*m)/.test(flag);

/** The fields of what a command prints with `-z`. */
export function fieldsOf(output = ''): string[] {
  return output.split('\0').slice(0, -1);
}

/** The files below `root` that git tracks although its ignore rules name them, as paths from `root`. */
export async function trackedButIgnored(root: string): Promise<string[]> {
  const listed = await git(root, 'ls-files', '-z', '--cached', '--ignored', '--exclude-standard');
  // A file with a merge conflict is listed once for each side.
  return [...new Set(fieldsOf(listed))];
}
