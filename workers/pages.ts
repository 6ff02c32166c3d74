// The jobs of the thread that converts documentation pages.
import { serveJobs } from '../src/pool/jobs.js';
import { pageToMarkdown } from '../src/web/page-markdown.js';

export default serveJobs({ pageToMarkdown });
