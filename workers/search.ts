// Short jobs that a search waits for.
import { readLines } from '../src/search/verify/context-job.js';
import { scanCandidates } from '../src/search/verify/scan-job.js';
import { serveJobs } from '../src/pool/jobs.js';
import { listFolders } from '../src/catalog/listing.js';

export default serveJobs({ listFolders, readLines, scanCandidates });
