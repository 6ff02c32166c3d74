// Parsing that a caller waits for.
import { symbolJobs } from '../src/index/symbols/jobs.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs(symbolJobs);
