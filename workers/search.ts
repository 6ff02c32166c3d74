// Short jobs that a search waits for.
import { listFolders } from '../src/catalog/listing.js';
import { serveJobs } from '../src/pool/jobs.js';
import type { LinesTask } from '../src/search/verify/context-job.js';
import type { ScanTask } from '../src/search/verify/scan-job.js';

// The first walk, which every first answer waits for, needs none of the matcher.
let scanning: Promise<typeof import('../src/search/verify/scan-job.js')> | undefined;

export default serveJobs({
  listFolders,
  readLines: async (task: LinesTask) => (await import('../src/search/verify/context-job.js')).readLines(task),
  scanCandidates: async (task: ScanTask) =>
    (await (scanning ??= import('../src/search/verify/scan-job.js'))).scanCandidates(task),
});
