// Packs the compiled `dowser grep` into a few CommonJS files. Node takes longer to load its sixty ES modules one by one
// than the command takes to answer.
import { rmSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import { build } from 'rolldown';

const FOLDER = 'dist/grep';

/** A module finds the daemon's entry and the kernel from its own place, so it is told where that was. */
const ownPlace = {
  name: 'own-place',
  transform(code, id) {
    const place = `require('node:path').join(__dirname, ${JSON.stringify(relative(FOLDER, id).replaceAll('\\', '/'))})`;
    return code.replaceAll('import.meta.url', `require('node:url').pathToFileURL(${place})`);
  },
};

export async function packGrep() {
  rmSync(FOLDER, { recursive: true, force: true });
  await build({
    input: 'dist/src/cli/grep/main.js',
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && !id.startsWith('dist/'),
    plugins: [ownPlace],
    output: { dir: FOLDER, format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' },
  });
}
