// The `code` toolset.
import type { Tool } from '../tool.js';
import { findCode } from './find-code.js';
import { findReferences } from './find-references.js';
import { findSymbol } from './find-symbol.js';
import { outline } from './outline.js';

export const codeTools: Tool[] = [findSymbol, findReferences, outline, findCode];
