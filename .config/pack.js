// Packs the programs whose start somebody waits for, each part with V8's bytecode beside it. src/base/packed.ts loads
// them. Node takes twice as long to load their hundreds of ES modules one by one.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build, rolldown } from 'rolldown';

const FOLDER = 'dist/packed';
const { bin, imports } = JSON.parse(readFileSync('package.json', 'utf8'));
const SDK = '@modelcontextprotocol/server';
/** The packages that a start needs. The others stay where npm put them. */
const PACKED =
  /^(?:zod|commander|chokidar|fastest-levenshtein|@exodus\/bytes|@modelcontextprotocol\/(?:server|core|node))\b/;

/** A packed module is still told where its own file is, and imports other packages as an ES module does. */
const ownModules = {
  name: 'own-modules',
  transform(code, id) {
    if (relative('dist', id).startsWith('..')) return undefined;
    const place = JSON.stringify(relative(FOLDER, id).replaceAll('\\', '/'));
    // Node takes some milliseconds to resolve its first `#name`.
    const located = (_, name) => JSON.stringify(relative(dirname(id), imports[name]).replaceAll('\\', '/'));
    return code
      .replace(/'(#package|#kernel)'/g, located)
      .replaceAll('import.meta.url', `loader.urlOf(${place})`)
      .replaceAll('import.meta.resolve', 'loader.resolve')
      .replace(/\bimport\((?!['"]\.)/g, 'loader.import(');
  },
};

/** The tables of legacy encodings are read only when one is used. */
const lazyTables = {
  name: 'lazy-tables',
  load(id) {
    if (!id.endsWith('multi-byte.encodings.json')) return undefined;
    cpSync(id, join(FOLDER, 'encodings.json'));
    return { code: `module.exports = loader.json('encodings.json');`, moduleType: 'js' };
  },
};

/** Of every function, and not only of those that have run. */
function bytecodeOf(source, filename) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

async function packTogether(programs, prefix) {
  const bundle = await rolldown({
    input: Object.fromEntries(Object.entries(programs).map(([name, path]) => [name, `dist/${path}.js`])),
    platform: 'node',
    external: (id, importer = '') =>
      !/^(?:\.|dist\/)/.test(id) &&
      !isAbsolute(id) &&
      !PACKED.test(id) &&
      relative('node_modules', importer).startsWith('..'),
    plugins: [ownModules, lazyTables],
    // The SDK's light build. Its other one loads Ajv, 300 KB, for elicitation, which Dowser does not use.
    resolve: { alias: { [`${SDK}/_shims`]: resolve('node_modules', SDK, 'dist/shimsBrowser.mjs') } },
  });
  const { output } = await bundle.generate({
    format: 'cjs',
    exports: 'named',
    entryFileNames: '[name].js',
    chunkFileNames: `${prefix}-[name].js`,
    dynamicImportInCjs: false,
    minifyInternalExports: false,
    // V8 keeps a source with one character beyond Latin-1 at two bytes for each.
    minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
    comments: { legal: true, annotation: false, jsdoc: false },
  });
  for (const { fileName, code } of output) {
    // The flag says that a required package is CommonJS, which would hide an ES module's default export.
    const mended = code.replace(/(__toESM\(\w+), 1\)/g, '$1)');
    const source = `(function (exports, require, loader) {${mended}\n})`;
    const path = join(FOLDER, fileName);
    writeFileSync(path, source);
    writeFileSync(`${path}.cache`, bytecodeOf(source, path));
  }
}

export async function pack() {
  const { grep, ...others } = (await import('../dist/src/base/packed.js')).PROGRAMS;
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  await packTogether(others, 'part');
  // `dowser-rg` races ripgrep, so it shares no parts, and starts without Node's loader of ES modules. Its file lies as
  // deep as src/base/packed.ts, which finds the parts from there.
  await packTogether({ grep }, 'grep');
  await build({
    input: 'dist/src/cli/grep/main.js',
    platform: 'node',
    checks: { emptyImportMeta: false },
    output: { file: bin['dowser-rg'], format: 'cjs' },
  });
}
