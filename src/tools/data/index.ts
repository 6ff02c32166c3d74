// The `data` toolset.
import type { Tool } from '../tool.js';

export const dataTools: Tool[] = [];
