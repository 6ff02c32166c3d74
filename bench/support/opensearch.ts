// Real OpenSearch nodes on loopback, for `check:cluster` and `bench:cluster`.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { timeProcess } from './timing.js';

const PACKAGE = 'opensearch=3.5.0';
/** OpenSearch refuses to run as root. */
const NOBODY = 65_534;
const START_MS = 600_000;
/** The others only slow a node's start. */
const MODULES = ['analysis-common', 'lang-painless', 'transport-netty4'];

/** Installs from conda-forge into `prefix`, unless that was done. */
export async function installOpenSearch(prefix: string): Promise<void> {
  const plugins = join(prefix, 'libexec/opensearch/plugins');
  if (!existsSync(join(prefix, 'libexec/opensearch'))) {
    const downloads = `${prefix}.downloads`;
    const place = ['--root-prefix', downloads, '--prefix', prefix];
    const args = ['create', '-q', '-y', ...place, '--override-channels', '-c', 'conda-forge', PACKAGE];
    const env = { ...process.env, CONDA_PKGS_DIRS: downloads };
    await timeProcess('micromamba', args, { env, okCodes: [0] }).finally(() =>
      rmSync(downloads, { recursive: true, force: true }),
    );
  }
  const modules = join(prefix, 'libexec/opensearch/modules');
  for (const name of readdirSync(modules))
    if (!MODULES.includes(name)) rmSync(join(modules, name), { recursive: true });
  mkdirSync(plugins, { recursive: true });
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export interface NodesOptions {
  prefix: string;
  /** For the nodes' data, which a later start finds again. */
  folder: string;
  count: number;
  jvmOptions: string[];
}

export interface Nodes {
  /** The first is the cluster's manager. */
  nodes: { url: string; pid: number }[];
  stop(): Promise<void>;
}

function launch(options: NodesOptions, at: number, settings: Record<string, unknown>): ChildProcess {
  const own = join(options.folder, `node-${at}`);
  const [home, config] = [join(options.prefix, 'libexec/opensearch'), join(own, 'config')];
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  for (const folder of [own, config]) {
    mkdirSync(folder, { recursive: true });
    if (user) chownSync(folder, user.uid, user.gid);
  }
  chmodSync(options.folder, 0o755);
  copyFileSync(join(home, 'config/log4j2.properties'), join(config, 'log4j2.properties'));
  const usual = readFileSync(join(home, 'config/jvm.options'), 'utf8').replace(
    /^.*(?:logs\/|HeapDump).*$/gm,
    '',
  );
  writeFileSync(join(config, 'jvm.options'), [usual, ...options.jvmOptions].join('\n'));
  const all = { ...settings, 'path.data': join(own, 'data'), 'path.logs': join(own, 'logs') };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  writeFileSync(join(config, 'opensearch.yml'), lines.join(''));
  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_PATH_CONF: config,
    OPENSEARCH_TMPDIR: own,
    OPENSEARCH_JAVA_HOME: join(options.prefix, 'lib/jvm'),
  };
  return spawn(join(home, 'bin/opensearch'), { ...user, env, cwd: own, stdio: ['ignore', 'pipe', 'pipe'] });
}

/** Resolves when every node has joined and every shard is in place. */
export async function startNodes(options: NodesOptions): Promise<Nodes> {
  const { count } = options;
  const ports = await freePorts(2 * count);
  let output = '';
  const children = Array.from({ length: count }, (_, at) => {
    const child = launch(options, at, {
      'node.name': `node-${at}`,
      'node.roles': at === 0 ? ['cluster_manager', 'data'] : ['data'],
      'network.host': '127.0.0.1',
      'http.port': ports[at],
      'transport.port': ports[count + at],
      'discovery.seed_hosts': [`127.0.0.1:${ports[count]}`],
      'cluster.initial_cluster_manager_nodes': ['node-0'],
      'cluster.routing.allocation.disk.threshold_enabled': false,
    });
    for (const stream of [child.stdout!, child.stderr!])
      stream.on('data', (chunk: Buffer) => (output = (output + chunk.toString()).slice(-4000)));
    return child;
  });
  const running = (): ChildProcess[] =>
    children.filter((child) => (child.exitCode ?? child.signalCode) === null);
  const kill = (): void => running().forEach((child) => child.kill('SIGKILL'));
  // Before whatever clears their folder away.
  process.prependOnceListener('exit', kill);
  const stop = async (): Promise<void> => {
    const ended = running().map((child) => once(child, 'exit'));
    kill();
    await Promise.all(ended);
  };

  const nodes = children.map(({ pid }, at) => ({ url: `http://127.0.0.1:${ports[at]}`, pid: pid! }));
  const health = `/_cluster/health?wait_for_nodes=${count}&wait_for_status=green&timeout=2s`;
  const isUp = ({ url }: { url: string }): Promise<boolean> =>
    fetch(url + health).then(
      ({ ok }) => ok,
      () => false,
    );
  for (
    const until = Date.now() + START_MS;
    running().length === count && Date.now() < until;
    await sleep(500)
  )
    if ((await Promise.all(nodes.map(isUp))).every(Boolean)) return { nodes, stop };
  await stop();
  throw new Error(`OpenSearch did not start:\n${output}`);
}
