// Work on the files that the cluster offered.
import { sliceJobs } from '../src/cluster/slice/jobs.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs(sliceJobs);
