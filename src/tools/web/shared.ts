// What the two web tools have in common.
import { z } from 'zod';
import { READ_ONLY } from '../tool.js';

export const WEB_TOOL = {
  annotations: { ...READ_ONLY, openWorldHint: true },
  // MCP_REQUEST_TIMEOUT ends these calls first; this only has to stay clear of any sensible value of it.
  deadlineSeconds: 600,
};

export const webQuery = z.string().trim().min(1).max(1500).describe('What to look for');
