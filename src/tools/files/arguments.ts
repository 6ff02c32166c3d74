// Arguments that several file tools share.
import { z } from 'zod';

export const encoding = z.string().optional().describe('For a legacy file, such as gb18030. A BOM wins.');

export const startLine = z.int().describe('From 1; a negative one counts from the end.');

export const lineCount = z.int().min(1).optional().describe('As many as fit, unless given.');
