// The built-in toolsets. One that is turned off is never loaded.
import type { Toolset } from '../config/settings.js';
import type { Tool } from './tool.js';

export const LOAD_TOOLSET: Record<Toolset, () => Promise<Tool[]>> = {
  search: async () => (await import('./search/index.js')).searchTools,
  code: async () => (await import('./code/index.js')).codeTools,
  files: async () => (await import('./files/index.js')).filesTools,
  data: async () => (await import('./data/index.js')).dataTools,
  tasks: async () => (await import('./tasks/index.js')).tasksTools,
  host: async () => (await import('./host/index.js')).hostTools,
  web: async () => (await import('./web/index.js')).webTools,
};
