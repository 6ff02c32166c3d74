// Jobs that build the n-gram index.
import { buildSegment } from '../src/index/ngram/job.js';
import { serveJobs } from '../src/pool/jobs.js';
import { lowerThreadPriority } from '../src/pool/priority.js';

lowerThreadPriority();
export default serveJobs({ buildSegment });
