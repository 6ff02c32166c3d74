// Gives a front its engine.
import type { Logger } from '../base/log.js';
import type { Settings } from '../config/settings.js';
import type { Engine } from '../engine/api.js';

export interface OpenOptions {
  log: Logger;
  /** False in a process that makes one call and ends. */
  background: boolean;
}

/** Returns at once; the first calls wait for the engine. */
export function openEngine(settings: Settings, options: OpenOptions): Engine {
  const local = import('../engine/local-engine.js').then((m) => m.createLocalEngine(settings, options));
  return {
    call: async (method, request, callOptions) => (await local).call(method, request, callOptions),
    close: async () => (await local).close(),
  };
}
