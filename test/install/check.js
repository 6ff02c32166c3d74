// Installs Dowser as users do, each way into an empty folder outside the checkout, and uses it there.
// Usage: npm run check:install [-- tarball git bundle]. The git way installs the last commit.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { npm } from '../../.config/npm.js';
import { checkTypes, useInstalled } from './use.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const base = realpathSync(mkdtempSync(join(tmpdir(), 'dowser-install-')));

/** Each gives the arguments for `npm install`. */
const WAYS = {
  tarball() {
    const [{ filename, files, size }] = JSON.parse(
      npm(['pack', '--json', '--silent', '--pack-destination', base], root),
    );
    const paths = files.map(({ path }) => path);
    assert.deepEqual(
      paths.filter((path) => !isNeeded(path)),
      [],
      'The package holds files that it does not need.',
    );
    for (const path of ['README.md', 'LICENSE'])
      assert.ok(paths.includes(path), `The package has no ${path}.`);
    console.log(`The tarball has ${paths.length} files in ${Math.round(size / 1024)} KB.`);
    return [join(base, filename)];
  },
  git: () => [`git+${pathToFileURL(root).href.replace(/\/$/, '')}`],
  bundle() {
    const bundle = npm(['run', '--silent', 'bundle', '--', base], root).trim().split('\n').at(-1);
    // With an empty cache, `--offline` fails if anything at all is wanted from a registry.
    return [bundle, '--offline', '--cache', join(base, 'empty-cache')];
  },
};

/** Compiled output counts only while its source exists: `tsc` leaves that of deleted files behind. */
function isNeeded(path) {
  if (/^dist\/grammars\/\w+\.(?:wasm\.gz|scm|LICENSE)$/.test(path)) return true;
  const compiled = /^dist\/((?:src|workers)\/.+?)\.(?:(c?)js|d\.(c?)ts)$/.exec(path);
  if (compiled) return existsSync(join(root, `${compiled[1]}.${compiled[2] ?? compiled[3]}ts`));
  return ['package.json', 'README.md', 'LICENSE', 'dist/kernel.wasm', 'dist/csv-kernel.wasm'].includes(path);
}

try {
  for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
    assert.ok(Object.hasOwn(WAYS, way), `The ways are: ${Object.keys(WAYS).join(', ')}.`);
    const folder = join(base, way);
    mkdirSync(folder);
    const manifest = { private: true, type: 'module', allowScripts: { 'better-sqlite3': true } };
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
    npm(['install', ...WAYS[way]()], folder);
    await useInstalled(folder);
    checkTypes(folder, root);
    console.log(`${way}: the command, the MCP server, its workers, a plugin package and the types work.`);
  }
} finally {
  rmSync(base, { recursive: true, force: true, maxRetries: 5 });
}
