// The thread that holds the flexsearch index of words.
import { wordJobs } from '../src/index/words/jobs.js';
import { serveJobs } from '../src/pool/jobs.js';

export default serveJobs(wordJobs());
