// The jobs of the threads that read CSV files.
import { csvJobs } from '../src/tables/jobs.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs(csvJobs);
