// `npm run check:clients`: the MCP Inspector's CLI and the Python SDK list and call the tools over every transport.
// PATH needs Node 22.19 or later, for the Inspector, and a Python with `mcp`; conda-forge has `nodejs` and `mcp`.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const INSPECTOR = '@modelcontextprotocol/inspector@2.12.0';
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const run = async (command, ...args) =>
  (await promisify(execFile)(command, args, { timeout: 300_000 })).stdout;

const base = mkdtempSync(join(tmpdir(), 'dowser-interop-'));
const [workspace, state] = [join(base, 'ws'), join(base, 'state')];
mkdirSync(workspace);
writeFileSync(join(workspace, 'mm.c'), 'int pages;\n// 内存管理\n');
const flags = ['--workspace', workspace, '--cache-dir', state, '--data-dir', state, '--toolsets', 'all'];
const dowser = [beside('../../dist/src/cli/main.js'), ...flags];

/** Each gives the replies to tools/list and to a search. */
const CLIENTS = {
  async Inspector(transport, [target, ...args]) {
    const config = join(base, 'inspector.json');
    const entry = transport === 'stdio' ? { command: target, args } : { url: target };
    writeFileSync(config, JSON.stringify({ mcpServers: { dowser: { type: transport, ...entry } } }));
    const cli = ['--yes', INSPECTOR, '--cli', '--config', config, '--server', 'dowser', '--method'];
    const search = ['tools/call', '--tool-name', 'search_text', '--tool-arg', 'keyword=内存'];
    return [await run('npx', ...cli, 'tools/list'), await run('npx', ...cli, ...search)].map((text) =>
      JSON.parse(text),
    );
  },
  Python: async (transport, target) =>
    JSON.parse(await run('python', beside('client.py'), transport, ...target)),
};

const server = spawn(process.execPath, [...dowser, '--transport', 'streamable-http', '--port', '0']);
try {
  const [greeting] = await once(server.stderr, 'data');
  const origin = /http:\/\/[^/]+/.exec(greeting)?.[0] ?? assert.fail(String(greeting));
  const expected = JSON.parse(await run(process.execPath, ...dowser, 'tools', '--json')).map(
    (tool) => tool.name,
  );
  const targets = { stdio: [process.execPath, ...dowser], sse: [`${origin}/sse`], http: [`${origin}/mcp`] };
  for (const [name, client] of Object.entries(CLIENTS)) {
    for (const [transport, target] of Object.entries(targets)) {
      const [{ tools }, reply] = await client(transport, target);
      assert.deepEqual(
        tools.map((tool) => tool.name),
        expected,
      );
      assert.equal(reply.structuredContent.result[0].preview, '// 内存管理');
      console.log(`${name} over ${transport}: listed ${tools.length} tools, and found the line`);
    }
  }
} finally {
  if (server.kill()) await once(server, 'exit');
  await run(process.execPath, ...dowser, 'stop');
  rmSync(base, { recursive: true });
}
