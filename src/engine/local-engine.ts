// The engine that owns one workspace, in this process.
import { DowserError } from '../base/errors.js';
import type { Logger } from '../base/log.js';
import type { EngineSettings } from '../config/settings.js';
import type { Engine } from './api.js';

export interface LocalEngineOptions {
  log: Logger;
  /** Whether to watch and build indexes for later calls. False in a process that makes one call and ends. */
  background: boolean;
  /** Given by a daemon: how many fronts are attached. */
  clients?: () => number;
}

/** Returns at once; loading and indexing go on behind the first calls. */
export function createLocalEngine(settings: EngineSettings, options: LocalEngineOptions): Engine {
  void [settings, options];
  return {
    call: (method) => Promise.reject(new DowserError('unavailable', `${method} is not built yet.`)),
    close: () => Promise.resolve(),
  };
}
