// The `web` toolset.
import type { Tool } from '../tool.js';

export const webTools: Tool[] = [];
