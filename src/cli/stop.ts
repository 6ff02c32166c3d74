// `dowser stop`.
import { stopDaemon } from '../daemon/attach.js';
import { foldersOf } from '../workspace/roots.js';
import type { Invocation } from './invocation.js';
import { print, shown } from './terminal.js';

export async function stop({ settings }: Invocation): Promise<number> {
  const stopOne = async (workspace: string): Promise<string> => {
    const pid = await stopDaemon({ ...settings, workspace });
    const outcome = pid === undefined ? 'No daemon is running' : `Stopped the daemon (process ${pid})`;
    return `${outcome} for ${workspace}.\n`;
  };
  await print(shown((await Promise.all(foldersOf(settings).map(stopOne))).join('')));
  return 0;
}
