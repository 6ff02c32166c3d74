// Compiles the TypeScript sources and the WebAssembly kernel into dist/, and copies the grammars there.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { copyGrammars } from './grammars.js';

const { resolve } = createRequire(import.meta.url);
const kernel = '--runtime stub --enable simd -O3 --noAssert --use abort= --outFile dist/kernel.wasm';

copyGrammars();
for (const command of [
  [resolve('assemblyscript/bin/asc.js'), 'src/text/kernel/index.ts', ...kernel.split(' ')],
  [resolve('typescript/bin/tsc')],
]) {
  const { status } = spawnSync(process.execPath, command, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}
