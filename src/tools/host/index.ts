// The `host` toolset.
import type { Tool } from '../tool.js';
import { getHostInfo } from './get-host-info.js';

export const hostTools: Tool[] = [getHostInfo];
