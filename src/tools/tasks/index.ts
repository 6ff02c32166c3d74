// The `tasks` toolset.
import type { Tool } from '../tool.js';
import { agent } from './agent.js';

export const tasksTools: Tool[] = [agent];
