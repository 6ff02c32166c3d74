// Parsing that fills the symbol index in the background.
import { symbolJobs } from '../src/index/symbols/jobs.js';
import { serveJobs } from '../src/pool/jobs.js';
import { lowerThreadPriority } from '../src/pool/priority.js';

lowerThreadPriority();
export default serveJobs(symbolJobs);
