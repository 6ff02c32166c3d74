// The thread that holds the flexsearch line index.
import { lineJobs } from '../src/engine/ranked/line-jobs.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs(lineJobs());
