#!/usr/bin/env node
// The `dowser` command: the one place that chooses an exit code, but for `dowser grep`, which is a program of its own.
import { createRequire } from 'node:module';

if (process.argv[2] === 'grep') {
  process.argv.splice(2, 1);
  createRequire(import.meta.url)('#grep');
} else {
  const [{ runProgram }, { flush }] = await Promise.all([
    import('./program.js'),
    import('../base/stderr.js'),
  ]);
  const code = await runProgram(process.argv.slice(2));
  await flush();
  // A plugin's timer or socket must not keep a finished command alive.
  process.exit(code);
}
