#!/usr/bin/env node
// The `dowser` command: the one place that chooses an exit code.
import { flush } from '../base/stderr.js';
import { runProgram } from './program.js';

const code = await runProgram(process.argv.slice(2));
await flush();
// A plugin's timer or socket must not keep a finished command alive.
process.exit(code);
