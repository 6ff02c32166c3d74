// `npm run check:hosts [-- HOST...]`: real hosts start Dowser from the printed entry, in two projects, and a mock model
// on loopback must receive each project's own lines as compact text. Claude Code is also taken into a git work tree
// and out again. HOSTS_PREFIX keeps the installs for the next run. HOSTS_REQUESTS names a folder, in which each host's
// last request to the model is saved as HOST.json.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { npm } from '../../.config/npm.js';
import { ALWAYS_LOADED } from '../../dist/src/tools/toolsets.js';
import { HOSTS } from './hosts.js';

const MAIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const base = realpathSync(mkdtempSync(join(tmpdir(), 'dowser-hosts-')));
const [home, prefix] = [join(base, 'home'), process.env.HOSTS_PREFIX ?? join(base, 'hosts')];
const projects = { first: join(base, 'first'), second: join(base, '第二 project') };
const checkout = join(base, 'checkout');
const workTree = join(checkout, '.claude/worktrees/fix');

const MODEL_PATHS = /\/responses$|:streamGenerateContent|\/v1\/messages(?:\?|$)/;
const SEARCH = ['search_text', { keyword: 'project_marker' }];
const READ = ['read_file', { file_path: 'long.txt' }];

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

/** The conversation under way: its host, the calls that the model is to make, and the requests that it has had. */
let conversation;
const model = createServer(async (request, response) => {
  const body = await text(request);
  if (!MODEL_PATHS.test(request.url)) return response.writeHead(404).end();
  const { host, calls, requests } = conversation;
  requests.push(JSON.parse(body));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(host.respond(requests.at(-1), calls[host.results(requests.at(-1)).length]));
});
await once(model.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${model.address().port}`;
const env = {
  PATH: process.env.PATH,
  HOME: home,
  // The mock is the proxy too, and opens no tunnels, so a host that obeys the variable reaches nothing else.
  HTTPS_PROXY: url,
  NO_PROXY: '127.0.0.1',
  // Dowser offers get_docs only if the host lets this variable through.
  TAVILY_API_KEY: 'mock',
};
const dowser = (cwd, ...args) => run(process.execPath, [MAIN, ...args], { cwd, env });

/** Runs the host while the model makes `calls`. Gives the model's first request, and the reply to each call. */
async function converse(name, cwd, calls, flags = []) {
  const host = HOSTS[name];
  const ownName = ([tool]) => (/^[A-Z]/.test(tool) ? tool : `mcp__dowser__${tool}`);
  const search = host.defersTools ? [['ToolSearch', { query: `select:${calls.map(ownName)}` }]] : [];
  conversation = { host, calls: [...search, ...calls], requests: [] };
  const [command, ...args] = host.script
    ? [process.execPath, join(prefix, 'node_modules', host.script)]
    : [join(prefix, 'node_modules', '.bin', name)];
  const options = { cwd, env: { ...env, ...host.env(url) }, timeout: 90_000 };
  const { stderr } = await run(command, [...args, ...host.args, ...flags], options);
  if (process.env.HOSTS_REQUESTS)
    write(process.env.HOSTS_REQUESTS, {
      [`${name}.json`]: JSON.stringify(conversation.requests.at(-1) ?? null),
    });
  const replies = host.results(conversation.requests.at(-1)).slice(search.length);
  assert.equal(replies.length, calls.length, `The model was not offered Dowser's tools.\n${stderr}`);
  // On a busy machine, Claude Code sends its first request while its servers are still connecting.
  return { first: conversation.requests[search.length], replies };
}

function checkFirstRequest(host, request) {
  const shown = host.shown(request).filter((name) => toolNames.includes(name));
  assert.deepEqual(shown.toSorted(), (host.defersTools ? ALWAYS_LOADED : toolNames).toSorted());
  const everything = JSON.stringify(request);
  assert.ok(everything.includes('in place of grep'), "The model did not get Dowser's instructions.");
  assert.ok(everything.includes('get_docs'), 'The exported key did not reach Dowser.');
  assert.ok(!everything.includes('old_text'), 'A read-only server offered the arguments for writing.');
  return shown;
}

async function check(name) {
  const host = HOSTS[name];
  npm(['install', '--prefix', prefix, '--ignore-scripts', host.package]);
  write(home, host.files(url, Object.values(projects)));
  // The entry is printed once, in the first project, and the second gets a copy, as a clone would.
  const { stdout: entry, stderr: advice } = await dowser(projects.first, 'config', name);
  const file = /Add this to (\S+)/.exec(advice)[1];
  for (const [label, cwd] of Object.entries(projects)) {
    write(cwd, { [file]: entry });
    const { first, replies } = await converse(name, cwd, [SEARCH, READ]);
    const shown = checkFirstRequest(host, first);
    const [found, page] = replies;
    const own = async ([tool, args]) => (await dowser(cwd, 'call', tool, JSON.stringify(args))).stdout;
    // What follows the file and its line depends on the state of the index.
    const compact = (await own(SEARCH)).split('\n', 2).join('\n');
    assert.match(compact, new RegExp(`^${label}\\.py\\n.*project_marker`));
    assert.ok(found.includes(compact) && !found.includes('"result"'), `The model received:\n${found}`);
    assert.ok(page.includes((await own(READ)).trim()), `The page was cut:\n${page.replace(/字+/g, '字')}`);
    console.log(
      `${host.package}, in the ${label} project: the model saw ${shown.length} of ${toolNames.length} tools at once, ` +
        `a page of Chinese arrived whole, and\n${found}\n`,
    );
  }
  if (name === 'claude') await checkMoves();
}

/** Claude Code enters a git work tree and leaves it again, and then runs with a second folder. */
async function checkMoves() {
  write(checkout, { 'a.py': 'place = "unchanged"\n' });
  await dowser(checkout, 'config', 'claude', '--write', '--allow-write');
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'First']])
    await run('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: checkout,
      env,
    });
  const read = ['read_file', { file_path: 'a.py' }];
  const { replies } = await converse('claude', checkout, [
    read,
    ['EnterWorktree', { name: basename(workTree) }],
    ['file_operation', { action: 'replace', path: 'a.py', old_text: 'unchanged', new_text: 'edited' }],
    ['ExitWorktree', { action: 'keep' }],
    read,
  ]);
  assert.equal(readFileSync(join(checkout, 'a.py'), 'utf8'), 'place = "unchanged"\n');
  assert.equal(readFileSync(join(workTree, 'a.py'), 'utf8'), 'place = "edited"\n', replies.join('\n'));
  assert.match(replies.at(-1), /unchanged/, 'Dowser stayed in the work tree after Claude Code had left it.');
  console.log('In a work tree, the edit changed the work tree and left the main checkout alone.');

  const both = await converse('claude', checkout, [SEARCH], ['--add-dir', projects.first]);
  assert.match(JSON.stringify(both.first), /each path starts with a root's name/);
  assert.match(both.replies[0], /^first\/first\.py/);
  console.log("With --add-dir, paths start with a root's name, as the instructions say.");
}

mkdirSync(home);
for (const [label, project] of Object.entries(projects)) {
  write(project, {
    [`${label}.py`]: `project_marker = "${label}"\n`,
    'long.txt': `${'字'.repeat(100)}\n`.repeat(300),
  });
}
const listed = await dowser(projects.first, 'tools', '--json', '--no-daemon');
const toolNames = JSON.parse(listed.stdout).map(({ name }) => name);
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(HOSTS)) await check(name);
} finally {
  model.close().closeAllConnections();
  for (const folder of [...Object.values(projects), checkout, workTree])
    if (existsSync(folder)) await dowser(folder, 'stop');
  rmSync(base, { recursive: true, force: true, maxRetries: 5 });
}
