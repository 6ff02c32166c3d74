// `npm run check:hosts [-- HOST...]`: real hosts start Dowser from the printed entry, in two projects, and a mock model
// on loopback must receive each project's own lines as compact text. HOSTS_PREFIX keeps the installs for the next run.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { npm } from '../../.config/npm.js';
import { HOSTS, READ, SEARCH } from './hosts.js';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const base = realpathSync(mkdtempSync(join(tmpdir(), 'dowser-hosts-')));
const [home, prefix] = [join(base, 'home'), process.env.HOSTS_PREFIX ?? join(base, 'hosts')];
const projects = { first: join(base, 'first'), second: join(base, '第二 project') };

function run(command, args, options) {
  const running = promisify(execFile)(command, args, { timeout: 240_000, ...options });
  running.child.stdin.end();
  return running;
}

function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

let host;
let received;
const model = createServer(async (request, response) => {
  const body = await text(request);
  if (!/\/responses$|:streamGenerateContent/.test(request.url)) return response.writeHead(404).end();
  received = host.results(JSON.parse(body));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(host.respond(JSON.parse(body), received.length));
});
await once(model.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${model.address().port}`;
// The mock is the proxy too, and opens no tunnels, so a host that obeys the variable reaches nothing else.
const env = { PATH: process.env.PATH, HOME: home, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' };
const dowser = (cwd, ...args) => run(process.execPath, [MAIN, ...args], { cwd, env });

async function check(name) {
  host = HOSTS[name];
  npm(['install', '--prefix', prefix, '--ignore-scripts', host.package]);
  write(home, host.files(url, Object.values(projects)));
  // The entry is printed once, in the first project, and the second gets a copy, as a clone would.
  const { stdout: entry, stderr: advice } = await dowser(projects.first, 'config', name);
  const file = /Add this to (\S+)/.exec(advice)[1];
  for (const [label, cwd] of Object.entries(projects)) {
    write(cwd, { [file]: entry });
    received = [];
    const program = join(prefix, 'node_modules', '.bin', name);
    const { stderr } = await run(program, host.args, {
      cwd,
      env: { ...env, ...host.env(url) },
      timeout: 90_000,
    });
    assert.equal(
      received.length,
      2,
      `The model was not offered Dowser's tools on its first turn.\n${stderr}`,
    );
    const [found, page] = received;
    const { stdout } = await dowser(cwd, 'call', 'search_text', JSON.stringify(SEARCH));
    // What follows the file and its line depends on the state of the index.
    const compact = stdout.split('\n', 2).join('\n');
    assert.match(compact, new RegExp(`^${label}\\.py\\n.*project_marker`));
    assert.ok(found.includes(compact) && !found.includes('"result"'), `The model received:\n${found}`);
    const whole = (await dowser(cwd, 'call', 'read_file', JSON.stringify(READ))).stdout.trim();
    assert.ok(page.includes(whole), `The page was cut:\n${page.replace(/字+/g, '字')}`);
    console.log(`${host.package}, in the ${label} project: a page of Chinese arrived whole, and\n${found}\n`);
  }
}

mkdirSync(home);
for (const [label, project] of Object.entries(projects)) {
  write(project, {
    [`${label}.py`]: `project_marker = "${label}"\n`,
    'long.txt': `${'字'.repeat(100)}\n`.repeat(300),
  });
}
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(HOSTS)) await check(name);
} finally {
  model.close().closeAllConnections();
  for (const project of Object.values(projects)) await dowser(project, 'stop');
  rmSync(base, { recursive: true, force: true, maxRetries: 5 });
}
