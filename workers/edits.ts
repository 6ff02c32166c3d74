// The thread that runs a user's regex for `replace`, where one that backtracks can be ended.
import { patternMatches } from '../src/files/edit/pattern-matches.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs({ patternMatches });
