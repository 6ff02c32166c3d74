// The jobs of the pool that reads logs.
import { summariseLog } from '../src/logs/job.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs({ summariseLog });
