// Compiles the TypeScript sources into dist/.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
process.exitCode = spawnSync(process.execPath, [tsc], { stdio: 'inherit' }).status ?? 1;
