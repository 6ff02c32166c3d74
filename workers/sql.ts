// The process that runs one statement of a user's SQL.
import { serveQuery } from '../src/tables/sql/child.js';

serveQuery();
