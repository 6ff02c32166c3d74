// Runs `dowser grep`, and ends the process with its exit code.
import { flush } from '../../base/stderr.js';
import { processHost } from './host.js';
import { grep } from './run.js';

void grep(process.argv.slice(2), processHost()).then(async (code) => {
  await flush();
  process.exit(code);
});
