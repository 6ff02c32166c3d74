// The `data` toolset.
import type { Tool } from '../tool.js';
import { csvGroupSum } from './csv-group-sum.js';
import { csvProfile } from './csv-profile.js';
import { csvQuery } from './csv-query.js';
import { querySqlite } from './query-sqlite.js';

export const dataTools: Tool[] = [csvProfile, csvGroupSum, csvQuery, querySqlite];
