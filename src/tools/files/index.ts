// The `files` toolset.
import type { Tool } from '../tool.js';
import { fileOperation } from './file-operation.js';
import { getFileInfo } from './get-file-info.js';
import { listDirectory } from './list-directory.js';
import { projectTree } from './project-tree.js';
import { readFile } from './read-file.js';
import { readMarkdown } from './read-markdown.js';
import { searchLogError } from './search-log-error.js';

export const filesTools: Tool[] = [
  readFile,
  listDirectory,
  getFileInfo,
  projectTree,
  readMarkdown,
  searchLogError,
  fileOperation,
];
