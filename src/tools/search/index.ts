// The `search` toolset.
import type { Tool } from '../tool.js';
import { listFiles } from './list-files.js';
import { reindex } from './reindex.js';
import { searchText } from './search-text.js';
import { workspaceInfo } from './workspace-info.js';

export const searchTools: Tool[] = [searchText, listFiles, workspaceInfo, reindex];
