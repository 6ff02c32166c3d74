// Finds the repository around a folder, and a daemon that already serves it.
import { existsSync } from 'node:fs';
import paths from 'node:path';
import type { EngineSettings, Settings } from '../config/settings.js';
import { realFolder } from '../config/workspace-folder.js';
import { pathInside } from '../workspace/path-rules.js';
import { hasRoots } from '../workspace/roots.js';
import { daemonFiles, isRunning, readAddress } from './address.js';

export interface Enclosing {
  /** The folder itself, or one above it. */
  workspace: string;
  /** The way down from there, with `/`; `''` for the folder itself. */
  subdir: string;
  /** Whether `workspace` has a daemon now. */
  running: boolean;
}

/**
 * The nearest folder with a running daemon, from `settings.workspace` up to the top of its git work tree. Where none
 * runs, that top; and outside any repository, the folder itself.
 *
 * @example
 * const { workspace, subdir, running } = enclosingWorkspace(settings);
 */
export function enclosingWorkspace(settings: EngineSettings): Enclosing {
  const here = settings.workspace;
  const upward = [here];
  for (let at = here; at !== paths.dirname(at);) upward.push((at = paths.dirname(at)));
  const top = upward.findIndex((folder) => existsSync(paths.join(folder, '.git')));
  const choices = upward.slice(0, Math.max(top, 0) + 1);
  const served = choices.find((workspace) => {
    const address = readAddress(daemonFiles({ ...settings, workspace }).address);
    return address !== undefined && isRunning(address.pid);
  });
  const workspace = served ?? choices.at(-1)!;
  return { workspace, subdir: pathInside(paths, workspace, here)!, running: served !== undefined };
}

/** The daemon that a command borrows, if it is run in a subfolder of that daemon's workspace. */
export function daemonAround(settings: Settings): Enclosing | undefined {
  if (!settings.daemon || hasRoots(settings) || settings.workspace !== realFolder('.')) return undefined;
  const around = enclosingWorkspace(settings);
  return around.running && around.subdir !== '' ? around : undefined;
}
