// The `search` toolset.
import type { Tool } from '../tool.js';

export const searchTools: Tool[] = [];
