// Runs every server scenario of the official MCP conformance suite against Dowser with a fixture plugin.
// The suite needs Node 22 or later: run this under it, or name such a Node in CONFORMANCE_NODE.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { npm } from '../../.config/npm.js';

const SUITE = '@modelcontextprotocol/conformance';
const VERSION = '0.1.16';
/** Dowser never asks a client's model or user for anything. */
const NOT_OFFERED = /sampling|elicitation/;

const node = process.env.CONFORMANCE_NODE ?? process.execPath;
if (!(parseInt(spawnSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' }).stdout) >= 22)) {
  throw new Error('The suite needs Node 22 or later. Set CONFORMANCE_NODE to the path of one.');
}

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'dowser-conformance-'));
const suite = (...args) =>
  spawnSync(node, [join(folder, 'node_modules', SUITE, 'dist/index.js'), ...args], {
    cwd: folder,
    encoding: 'utf8',
  }).stdout;

async function urlOf(server) {
  for await (const line of createInterface(server.stderr)) {
    const url = /http:\/\/\S+\/mcp/.exec(line)?.[0];
    if (url) return url;
    console.error(line);
  }
  throw new Error('Dowser did not start.');
}

/** Prints the scenario's outcome, and gives whether it passed. */
function run(scenario, url) {
  const output = join(folder, 'results', scenario);
  suite('server', '--url', url, '--scenario', scenario, '--output-dir', output);
  const checks = JSON.parse(readFileSync(join(output, readdirSync(output)[0], 'checks.json'), 'utf8'));
  const passed = checks.length > 0 && checks.every(({ status }) => status !== 'FAILURE');
  console.log(`${passed ? 'pass' : 'FAIL'} ${scenario}`);
  for (const { status, errorMessage } of checks) {
    if (status === 'FAILURE' || status === 'WARNING')
      console.log(`     ${status.toLowerCase()}: ${errorMessage}`);
  }
  return passed;
}

// The suite is kept out of package.json, because it does not install cleanly on the oldest Node that Dowser supports.
writeFileSync(join(folder, 'package.json'), '{}');
npm(['install', '--silent', '--ignore-scripts', `${SUITE}@${VERSION}`], folder);
const server = spawn(
  process.execPath,
  [
    here('../../dist/src/cli/main.js'),
    '--transport',
    'streamable-http',
    '--port',
    '0',
    '--stateful-http',
    '--no-daemon',
  ],
  {
    cwd: folder,
    env: {
      HOME: join(folder, 'home'),
      USERPROFILE: join(folder, 'home'),
      MCP_TOOLKIT_PLUGINS: here('plugin.js'),
    },
  },
);
const ended = once(server, 'exit');
try {
  const url = await urlOf(server);
  const listed = [...suite('list', '--server').matchAll(/^ +- (\S+)/gm)].map(([, name]) => name);
  const scenarios = listed.filter((name) => !NOT_OFFERED.test(name));
  const passed = scenarios.filter((scenario) => run(scenario, url)).length;
  console.log(
    `${passed} of ${scenarios.length} passed; ${listed.length - scenarios.length} on sampling and elicitation left out.`,
  );
  process.exitCode = passed > 0 && passed === scenarios.length ? 0 : 1;
} finally {
  server.kill();
  await ended;
  rmSync(folder, { recursive: true, force: true });
}
