// Gets Debian's linux-source-6.1, the corpus of the search benchmarks.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WORK } from './dowser.js';
import { timeProcess } from './timing.js';

const NAME = 'linux-source-6.1';

/** Needs Debian's or Ubuntu's package tools. Elsewhere, name a folder instead. */
export async function kernelSources(): Promise<string> {
  const folder = join(WORK, NAME);
  if (existsSync(folder)) return folder;
  const cwd = join(WORK, 'download');
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  const run = (command: string, ...args: string[]): Promise<unknown> =>
    timeProcess(command, args, { cwd, okCodes: [0] });
  await run('apt-get', 'download', NAME);
  await run('dpkg-deb', '-x', readdirSync(cwd)[0], '.');
  await run('tar', '-xf', `usr/src/${NAME}.tar.xz`);
  // The package's last ignore rule hides everything, from tools that obey it outside a git work tree.
  const rules = join(cwd, NAME, '.gitignore');
  writeFileSync(rules, readFileSync(rules, 'utf8').replace(/^\/\*\n!\/debian\/\n/m, ''));
  renameSync(join(cwd, NAME), folder);
  rmSync(cwd, { recursive: true });
  return folder;
}
