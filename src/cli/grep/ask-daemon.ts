// Asks the daemon of the repository around a folder which of its files to read.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../base/errors.js';
import { ENV_FILE } from '../../config/declarations.js';
import { resolveSettings } from '../../config/resolve.js';
import { refusalUnlessNamed } from '../../config/workspace-folder.js';
import { attach } from '../../daemon/attach.js';
import { enclosingWorkspace } from '../../daemon/enclosing.js';
import type { GrepFiles, GrepRequest } from '../../search/grep/api.js';
import type { Host } from './host.js';

/** A daemon's main thread is never busy for this long. */
const PATIENCE_SECONDS = 13;

/** Null when the folder has to be walked. A daemon is started only for a repository that is not the home folder. */
export async function askDaemon(
  folder: string,
  request: Omit<GrepRequest, 'subdir'>,
  { env, warn }: Host,
): Promise<GrepFiles | null> {
  // A `.env` that is merely found cannot say where the daemon is, so none is looked for.
  const flags = { [ENV_FILE.variable]: env[ENV_FILE.variable] ?? '' };
  const { settings } = await resolveSettings({ flags, env, given: { workspace: folder, roots: {}, clusterUrls: [] } });
  if (!settings.daemon) return null;
  const { workspace, subdir, running } = enclosingWorkspace(settings);
  if (!running && (!existsSync(join(workspace, '.git')) || refusalUnlessNamed(workspace))) return null;
  let link;
  try {
    link = (await attach({ ...settings, workspace })).giveUpAfter(PATIENCE_SECONDS);
    return (await link.call('grepFiles', { ...request, subdir })) as GrepFiles | null;
  } catch (error) {
    warn(`The daemon gave no answer (${messageOf(error) || 'it ended'}), so the folder is scanned.`);
    return null;
  } finally {
    link?.close();
  }
}
