// The thread that holds the flexsearch line index.
import { lineJobs } from '../src/index/words/line-jobs.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs(lineJobs());
