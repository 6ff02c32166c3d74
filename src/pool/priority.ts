// Lets background threads give way to searches.
import { constants, setPriority } from 'node:os';

/** Only Linux keeps a priority for each thread; elsewhere the call would slow the whole process. */
export function lowerThreadPriority(): void {
  if (process.platform !== 'linux') return;
  try {
    setPriority(constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // The process already runs at a lower priority than that.
  }
}
