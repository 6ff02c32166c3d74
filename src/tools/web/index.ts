// The `web` toolset. Its libraries load with the first call.
import type { Tool } from '../tool.js';
import { getDocs } from './get-docs.js';
import { webSearch } from './web-search.js';

export const webTools: Tool[] = [webSearch, getDocs];
