// A name for a program that outlives its next upgrade. Node reports real paths, and package managers put versions in those.
import { realpathSync } from 'node:fs';
import { attempt } from '../../workspace/real-path.js';

/** A folder such as `22.1.0_1`, `v22.1.0`, `dowser-mcp@0.1.0` or a snap's revision, `10245`. */
const VERSION_FOLDER = /(?<=[\\/])(?:[^\\/]*\d+\.\d+\.\d+[^\\/]*|\d+)(?=[\\/])/g;
/** fnm and Yarn put links on PATH that last for one shell or one command. */
const TEMPORARY_LINK = /fnm_multishells|[\\/](?:xfs-|yarn--)/;

/**
 * A link to `real` with fewer versions in its path, if there is one: the package manager's own, or one of `others`.
 *
 * @example stablePath('/opt/homebrew/Cellar/node/22.1.0/bin/node', []) // '/opt/homebrew/opt/node/bin/node'
 */
export function stablePath(real: string, others: string[]): string {
  const versions = (path: string): number => path.match(VERSION_FOLDER)?.length ?? 0;
  const candidates = [
    real.replace(/\/Cellar\/([^/]+)\/[^/]+/, '/opt/$1'),
    real.replace(/\/Cellar\/[^/]+\/[^/]+/, ''),
    ...others.filter((path) => !TEMPORARY_LINK.test(path)),
    // Snap and Scoop; mise.
    ...['current', 'latest'].map((link) => real.replace(VERSION_FOLDER, link)),
  ];
  const isStable = (path: string): boolean =>
    versions(path) < versions(real) && attempt(() => realpathSync(path)) === real;
  return candidates.find(isStable) ?? real;
}
