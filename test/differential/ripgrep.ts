// Real ripgrep, as the referee of the tests in this folder.
import { spawnSync } from 'node:child_process';

export function ripgrep(args: string[], cwd?: string, env = process.env) {
  return spawnSync('rg', ['--no-config', ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

export const hasRipgrep = /^ripgrep 15\./.test(ripgrep(['--version']).stdout ?? '');
if (!hasRipgrep) console.warn('ripgrep 15 is not on PATH, so the comparisons with it are skipped.');
