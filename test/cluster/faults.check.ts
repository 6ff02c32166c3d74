// The second node is frozen, and then killed, under one index with replicas and one without.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Dowser, isAlive, until, type Server } from '../support/server.js';
import { admin, NODES, TestCluster } from './support.js';

/** These names fall into different shards. */
const NAMES = ['alpha', 'beta', 'gamma', 'delta'];
const dowser = new Dowser(
  Object.fromEntries([...NAMES, 'here'].map((name) => [`${name}/a.txt`, `marker ${name}\n`])),
);
const [copied, single] = [new TestCluster(dowser), new TestCluster(dowser)];
const [survivor, victim] = NODES;
let withReplicas: Server[], without: Server;

beforeAll(async () => {
  for (const name of NAMES) await Promise.all([copied.publish(name), single.publish(name)]);
  const settings = {
    auto_expand_replicas: false,
    number_of_replicas: 0,
    'routing.allocation.total_shards_per_node': 1,
  };
  await admin('PUT', `/${single.prefix}-files-*/_settings`, settings);
  await until(async () => {
    const shards = await admin('GET', `/_cat/shards/${single.prefix}-files-*?format=json`);
    return (
      shards.every(({ state }) => state === 'STARTED') && new Set(shards.map(({ node }) => node)).size === 2
    );
  });
  await admin('GET', '/_cluster/health?wait_for_status=green&wait_for_no_relocating_shards=true');
  const root = ['--root', dowser.sandbox.path('here')];
  [without, ...withReplicas] = await Promise.all([
    dowser.serve(single.options({ DOWSER_SEARCH_TIMEOUT: '4' }, root)),
    dowser.serve(copied.options({ DOWSER_CLUSTER_URL: `${victim.url},${survivor.url}` }, root)),
    dowser.serve(copied.options({ DOWSER_CLUSTER_URL: survivor.url }, root)),
  ]);
}, 180_000);
afterAll(() => dowser.close());

const search = (server: Server) => server.data('search_text', { keyword: 'marker' });

/** Twice, since each request starts at another node. */
async function expectWhole(servers: Server[]) {
  for (const server of [...servers, ...servers])
    expect(await search(server)).toMatchObject({ total: 5, total_exact: true });
}

test('with both nodes, every answer is whole', () => expectWhole([without, ...withReplicas]));

test('with a node frozen, a replica answers; without one, the local root does and the cause is named', async () => {
  process.kill(victim.pid, 'SIGSTOP');
  onTestFinished(() => void process.kill(victim.pid, 'SIGCONT'));
  const [reply] = await Promise.all([search(without), expectWhole(withReplicas)]);
  expect(reply).toMatchObject({ partial: true, total_exact: false, result: [{ path: 'here/a.txt' }] });
  expect(reply.notes[0]).toMatch(/the cluster did not answer.*frozen/);
});

test('once it thaws, every answer is whole again', () => expectWhole([without, ...withReplicas]));

test('with a node killed, a replica answers and takes a publish; without one, the answer is partial', async () => {
  process.kill(victim.pid, 'SIGKILL');
  await until(() => !isAlive(victim.pid));
  await expectWhole(withReplicas);
  await admin('GET', '/_cluster/health?wait_for_nodes=1');
  const reply = await search(without);
  expect(reply).toMatchObject({ partial: true, total_exact: false });
  expect(reply.notes[0]).toContain("only 1 of the cluster's 2 shards");
  const found = reply.result.map(({ path }) => path.split('/')[0]);
  const lost = NAMES.filter((name) => !found.includes(name));
  expect([found.includes('here'), lost.length > 0, lost.length < NAMES.length]).toEqual([true, true, true]);
  expect(await without.error('read_file', { file_path: `${lost[0]}/a.txt` })).toMatch(
    /cluster.*(?:shard|503)/,
  );

  dowser.sandbox.write({ 'alpha/b.txt': 'marker again\n' });
  await copied.publish('alpha');
  expect(await search(withReplicas[0])).toMatchObject({ total: 6, total_exact: true });
});
