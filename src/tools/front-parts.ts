// What a front is made of, and what its plugins add to.
import type { Logger } from '../base/log.js';
import type { Settings } from '../config/settings.js';
import type { Prompt } from './prompts/prompt.js';
import type { Registry } from './registry.js';
import type { Resource } from './resources/resource.js';
import type { Subscriptions } from './resources/subscriptions.js';
import type { WorkspaceSlot } from './workspace-slot.js';

export interface FrontParts {
  /** As the process started. Tools get those of the workspace that is being served. */
  settings: Settings;
  slot: WorkspaceSlot;
  log: Logger;
  registry: Registry;
  resources: Resource[];
  subscriptions: Subscriptions;
  prompts: Prompt[];
}
