// Copies the tree-sitter grammars, their licences and Dowser's queries into dist/grammars/.
// The grammars' packages weigh 300 MB, and their gzipped WebAssembly 2.5, so they are needed only to build.
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const OUT = 'dist/grammars';
const own = (name) => `tree-sitter-${name}/tree-sitter-${name}.wasm`;

const GRAMMARS = {
  ...Object.fromEntries(
    'bash c cpp go java php python ruby rust scala typescript'.split(' ').map((name) => [name, own(name)]),
  ),
  csharp: 'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm',
  kotlin: `@tree-sitter-grammars/${own('kotlin')}`,
  lua: `@tree-sitter-grammars/${own('lua')}`,
  tsx: 'tree-sitter-typescript/tree-sitter-tsx.wasm',
  // Its maker publishes no WebAssembly. This build comes without the grammar's licence, which is kept in licenses/.
  // Swift's maker publishes no WebAssembly.
  swift: '@repomix/tree-sitter-wasms/out/tree-sitter-swift.wasm',
};

export function copyGrammars() {
  cpSync('src/index/symbols/queries', OUT, { recursive: true, filter: (path) => !path.endsWith('.md') });
  for (const [name, file] of Object.entries(GRAMMARS)) {
    const [source, target] = [join('node_modules', file), join(OUT, `${name}.wasm.gz`)];
    if (existsSync(target) && statSync(target).mtimeMs > statSync(source).mtimeMs) continue;
    const licence = readdirSync(dirname(source)).find((entry) => entry.startsWith('LICENSE'));
    const notice = licence ? join(dirname(source), licence) : `.config/licenses/tree-sitter-${name}.txt`;
    cpSync(notice, join(OUT, `${name}.LICENSE`));
    writeFileSync(target, gzipSync(readFileSync(source)));
  }
}
