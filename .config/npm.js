// Runs npm from a script that npm itself started, with no shell, so that paths stay paths on Windows too.
import { execFileSync } from 'node:child_process';

/** Gives its stdout, and throws if it fails. */
export function npm(args, cwd, variables = {}) {
  const cli = process.env.npm_execpath;
  if (!cli) throw new Error('Start this script with npm run.');
  const env = { ...process.env, ...variables, npm_config_audit: 'false', npm_config_fund: 'false' };
  return execFileSync(process.execPath, [cli, ...args], {
    cwd,
    env,
    maxBuffer: Infinity,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}
