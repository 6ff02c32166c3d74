// The installed product, as scenario.js uses it. Arguments: the install, a folder to work in, and an empty drive.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export const [installed, work, emptyDrive] = process.argv.slice(2);
export const MAIN = join(installed, 'node_modules/dowser-mcp/dist/src/cli/main.js');

const home = join(work, 'home');
mkdirSync(home, { recursive: true });
// The cache and the data go to their usual places in this home. Wine is many times slower than Windows.
const env = { ...process.env, USERPROFILE: home, DOWSER_SEARCH_TIMEOUT: '120' };

export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (dirname(dirname(path)) !== dirname(path)) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return folder;
}

/** Gives the output of a command that must end with `status`. */
export function dowser(cwd, args, { status = 0, ...options } = {}) {
  const ended = spawnSync(process.execPath, [MAIN, ...args], { cwd, env, encoding: 'utf8', ...options });
  assert.equal(ended.status, status, `${ended.error ?? ended.stderr}`);
  return ended.stdout;
}

export async function serve(args, { command = process.execPath, before = [MAIN], cwd = work } = {}) {
  const client = new Client({ name: 'windows-check', version: '1' });
  const slow = { timeout: 300_000 };
  await client.connect(new StdioClientTransport({ command, args: [...before, ...args], cwd, env }), slow);
  const call = async (name, input, fails) => {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: input }, slow);
    assert.equal(isError ?? false, fails, `${name} ${JSON.stringify(input)}: ${content[0].text}`);
    return { text: content[0].text, data: structuredContent };
  };
  const data = async (name, input = {}) => (await call(name, input, false)).data;
  return {
    data,
    text: async (name, input = {}) => (await call(name, input, false)).text,
    error: async (name, input) => (await call(name, input, true)).text,
    change: (action, path, rest) => data('file_operation', { action, path, ...rest }),
    found: async (keyword, rest) =>
      (await data('search_text', { keyword, ...rest })).result
        .map(({ path, line }) => `${path}:${line}`)
        .sort(),
    close: () => client.close(),
  };
}

export async function until(check) {
  for (const deadline = Date.now() + 300_000; !(await check()); await sleep(250))
    assert.ok(Date.now() < deadline, `Still false: ${check}`);
}
