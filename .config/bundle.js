// Makes a tarball that holds Dowser, its dependencies and this machine's SQLite binary, so that it installs
// with no registry and no compiler. Usage: npm run bundle [-- FOLDER]
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { requireSqlite } from '../dist/src/base/sqlite.js';
import { npm } from './npm.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const destination = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? '.');
const nodeMajor = process.versions.node.split('.')[0];
const stage = mkdtempSync(join(tmpdir(), 'dowser-bundle-'));
const copy = (path) => cpSync(join(root, path), join(stage, path), { recursive: true });

function editManifest(folder, edit) {
  const file = join(stage, folder, 'package.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...manifest, ...edit }, null, 2));
  return manifest;
}

/** Leaves the SQLite package with this machine's binary, and with nothing that would make npm build another. */
function trimSqlite(folder) {
  const binary = Object.keys(createRequire(import.meta.url).cache).find((path) => path.endsWith('.node'));
  for (const part of ['binding.gyp', 'deps', 'src', 'prebuilds'])
    rmSync(join(stage, folder, part), { recursive: true, force: true });
  // Both releases look here first.
  cpSync(binary, join(stage, folder, 'build/Release/better_sqlite3.node'));
  // Its list of files would keep the binary out of the tarball.
  editManifest(folder, { scripts: undefined, files: undefined });
}

try {
  // Throws unless the checkout has a binary that suits this Node.
  const sqlite = requireSqlite().name;
  ['package.json', 'package-lock.json'].forEach(copy);
  const { name, version, files, dependencies, optionalDependencies } = editManifest('.', {
    scripts: undefined,
  });
  [...files, 'README.md', 'LICENSE'].filter((path) => existsSync(join(root, path))).forEach(copy);
  npm(['ci', '--omit=dev', '--ignore-scripts'], stage);

  trimSqlite(join('node_modules', sqlite));
  editManifest('.', {
    dependencies: { ...dependencies, [sqlite]: optionalDependencies[sqlite] },
    bundleDependencies: true,
    optionalDependencies: undefined,
    devDependencies: undefined,
    os: [process.platform],
    cpu: [process.arch],
    engines: { node: `${nodeMajor}.x` },
  });

  const [{ filename }] = JSON.parse(npm(['pack', '--json'], stage));
  const bundle = join(
    destination,
    `${name}-${version}-${process.platform}-${process.arch}-node${nodeMajor}.tgz`,
  );
  mkdirSync(destination, { recursive: true });
  cpSync(join(stage, filename), bundle);
  console.log(bundle);
} finally {
  rmSync(stage, { recursive: true, force: true });
}
