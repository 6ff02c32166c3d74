// `dowser stop`.
import { stopDaemon } from '../daemon/attach.js';
import { daemonAround } from '../daemon/enclosing.js';
import { foldersOf } from '../workspace/roots.js';
import type { Invocation } from './invocation.js';
import { print, shown } from './terminal.js';

export async function stop({ settings }: Invocation): Promise<number> {
  const stopOne = async (workspace: string): Promise<string> => {
    const pid = await stopDaemon({ ...settings, workspace });
    const outcome = pid === undefined ? 'No daemon is running' : `Stopped the daemon (process ${pid})`;
    return `${outcome} for ${workspace}.\n`;
  };
  const around = daemonAround(settings);
  const folders = around ? [around.workspace] : foldersOf(settings);
  await print(shown((await Promise.all(folders.map(stopOne))).join('')));
  return 0;
}
