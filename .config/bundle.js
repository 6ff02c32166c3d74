// Makes a tarball that holds Dowser, its dependencies and the compiled SQLite binding, so that it installs
// with no registry and no compiler. Usage: npm run bundle [-- FOLDER]
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { npm } from './npm.js';

const SQLITE = 'node_modules/better-sqlite3';
const BINDING = `${SQLITE}/build/Release/better_sqlite3.node`;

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

try {
  // Throws unless the checkout's binding suits this Node.
  new Database(':memory:').close();
  ['package.json', 'package-lock.json'].forEach(copy);
  const { name, version, files } = editManifest('.', { scripts: undefined });
  [...files, 'README.md', 'LICENSE'].filter((path) => existsSync(join(root, path))).forEach(copy);
  npm(['ci', '--omit=dev', '--ignore-scripts'], stage);

  // With its script or its binding.gyp left in, npm would build the binding again on the offline machine,
  // and its list of files would keep the binding out of the tarball.
  copy(BINDING);
  editManifest(SQLITE, { scripts: undefined, files: undefined });
  for (const source of ['binding.gyp', 'deps', 'src'])
    rmSync(join(stage, SQLITE, source), { recursive: true });
  editManifest('.', {
    bundleDependencies: true,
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
