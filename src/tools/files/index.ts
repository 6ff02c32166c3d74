// The `files` toolset.
import type { Tool } from '../tool.js';

export const filesTools: Tool[] = [];
