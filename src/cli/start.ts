// Runs a command, and ends the process with its exit code.
import { flush } from '../base/stderr.js';
import { runProgram } from './program.js';

void runProgram(process.argv.slice(2)).then(async (code) => {
  await flush();
  // A plugin's timer or socket must not keep a finished command alive.
  process.exit(code);
});
