// The `tasks` toolset.
import type { Tool } from '../tool.js';

export const tasksTools: Tool[] = [];
