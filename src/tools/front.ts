// A front: one process's settings and tools, on top of an engine that may be shared.
import type { Logger } from '../base/log.js';
import type { Settings } from '../config/settings.js';
import type { Engine } from '../engine/api.js';
import { Registry } from './registry.js';
import { LOAD_TOOLSET } from './toolsets.js';

export interface Front {
  settings: Settings;
  engine: Engine;
  log: Logger;
  registry: Registry;
  /** Releases all that the front holds, its engine included. */
  close(): Promise<void>;
}

/**
 * Takes over `engine`, and closes it if the front cannot be opened.
 *
 * @example
 * const front = await openFront(settings, openEngine(settings, { log, background: true }), log);
 */
export async function openFront(settings: Settings, engine: Engine, log: Logger): Promise<Front> {
  const close = (): Promise<void> => engine.close();
  try {
    const registry = new Registry(settings, engine, log);
    const toolsets = await Promise.all(settings.toolsets.map((name) => LOAD_TOOLSET[name]()));
    for (const tool of toolsets.flat()) registry.add(tool);
    return { settings, engine, log, registry, close };
  } catch (error) {
    await close();
    throw error;
  }
}
