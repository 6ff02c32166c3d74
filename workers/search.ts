// Short jobs that a search waits for.
import { readLines } from '../src/engine/search/context-job.js';
import { scanPieces } from '../src/engine/search/scan-job.js';
import { serveJobs } from '../src/pool/jobs.js';
import { listFolders } from '../src/workspace/listing.js';

export default serveJobs({ listFolders, readLines, scanPieces });
