#!/usr/bin/env node
// The `dowser-rg` command, which `dowser grep` runs too.
import { flush } from '../../base/stderr.js';
import { processHost } from './host.js';
import { grep } from './run.js';

void grep(process.argv.slice(2), processHost()).then(async (code) => {
  await flush();
  process.exit(code);
});
