// Scans that may take until their deadline: huge files, and regexes that backtrack.
import { scanPieces } from '../src/search/verify/scan-job.js';
import { serveJobs } from '../src/pool/jobs.js';
import { lowerThreadPriority } from '../src/pool/priority.js';

lowerThreadPriority();
export default serveJobs({ scanPieces });
