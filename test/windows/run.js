// `npm run check:windows`: installs the tarball for Windows, and runs scenario.js against it on Windows' own Node.
// On Linux that takes Wine, from Debian, and Node from conda-forge. WINDOWS_PREFIX keeps them for the next run.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { npm } from '../../.config/npm.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const scenario = fileURLToPath(new URL('scenario.js', import.meta.url));
const base = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'dowser-windows-')));
const kept = process.env.WINDOWS_PREFIX ?? base;
const filters = process.argv.slice(2).map((name) => `--test-name-pattern=${name}`);

const run = (command, args, options) => execFileSync(command, args, { stdio: 'inherit', ...options });

function nodeFor(platform) {
  const prefix = join(kept, platform);
  const from = ['--override-channels', '-c', 'conda-forge', '--platform', platform];
  // Windows' Node needs no library that Wine lacks.
  const alone = platform === 'win-64' ? ['--no-deps'] : [];
  if (!fs.existsSync(prefix))
    run('micromamba', ['create', '-q', '-y', '-p', prefix, ...from, ...alone, 'nodejs=22']);
  return join(prefix, platform === 'win-64' ? 'node.exe' : 'bin/node');
}

/** npm picks optional packages by the Node that runs it. */
function install(folder, node) {
  const [{ filename }] = JSON.parse(
    npm(['pack', '--json', '--ignore-scripts', '--pack-destination', base], root),
  );
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, 'package.json'), '{}');
  const flags = ['--os=win32', '--cpu=x64', '--ignore-scripts', '--no-audit', '--no-fund'];
  run(node, [process.env.npm_execpath, 'install', ...flags, join(base, filename)], { cwd: folder });
}

function onWindows() {
  install(join(base, 'installed'), process.execPath);
  const args = [...filters, scenario, join(base, 'installed'), join(base, 'work')];
  return spawnSync(process.execPath, args, { stdio: 'inherit' }).status;
}

function underWine() {
  if (spawnSync('wine', ['--version']).error) {
    const apt = process.getuid() === 0 ? ['apt-get'] : ['sudo', 'apt-get'];
    for (const args of [['update'], ['install', '-y', '--no-install-recommends', 'wine', 'wine64']])
      run(apt[0], [...apt.slice(1), ...args]);
  }
  const prefix = join(kept, 'wine');
  // Wine reads file names in the locale's encoding. The overrides keep it from asking to download .NET and a browser.
  const settings = {
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    LC_ALL: 'C.UTF-8',
  };
  const env = { PATH: process.env.PATH, HOME: base, ...settings };
  const node = nodeFor('win-64');
  if (!fs.existsSync(prefix)) run('wine', ['winecfg', '-v', 'win10'], { env });
  for (const drive of ['d', 'e']) {
    const link = join(prefix, 'dosdevices', `${drive}:`);
    fs.mkdirSync(join(base, drive));
    fs.rmSync(link, { force: true });
    fs.symlinkSync(join(base, drive), link);
  }
  install(join(base, 'd/Program Files/工具'), nodeFor('linux-64'));
  // Under Wine, Node cannot use a Unix pipe or terminal for its output.
  const log = join(base, 'output.txt');
  const output = fs.openSync(log, 'w');
  const places = ['D:\\Program Files\\工具', 'D:\\用户 Li', 'E:\\'];
  try {
    const args = [node, '--test-reporter=spec', ...filters, `Z:${scenario}`, ...places];
    return spawnSync('wine', args, { env, cwd: base, stdio: ['ignore', output, output] }).status;
  } finally {
    process.stdout.write(fs.readFileSync(log));
    // Ends whatever still runs in this prefix, and nothing else.
    spawnSync('wineserver', ['-k'], { env });
  }
}

try {
  process.exitCode = (process.platform === 'win32' ? onWindows() : underWine()) ?? 1;
} finally {
  fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 });
}
