// Arguments that several file tools share.
import { z } from 'zod';

export const encoding = z.string().optional().describe('If not UTF-8, such as gb18030.');

export const startLine = z.int().describe('From 1; a negative one counts from the end.');

export const lineCount = z.int().min(1).optional().describe('As many as fit, unless given.');
