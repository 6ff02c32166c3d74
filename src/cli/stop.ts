// `dowser stop`.
import { stopDaemon } from '../daemon/attach.js';
import type { Invocation } from './program.js';
import { print, shown } from './terminal.js';

export async function stop({ settings }: Invocation): Promise<number> {
  const pid = await stopDaemon(settings);
  const outcome = pid === undefined ? 'No daemon is running' : `Stopped the daemon (process ${pid})`;
  await print(shown(`${outcome} for ${settings.workspace}.\n`));
  return 0;
}
