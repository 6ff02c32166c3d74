// The `host` toolset.
import type { Tool } from '../tool.js';

export const hostTools: Tool[] = [];
