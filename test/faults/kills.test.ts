// SIGKILL at random moments of each kind of work. KILLS sets how many, and only those that cut work short count.
import { readdirSync, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SHARED, addressOf, filesOf, hasEnded } from '../daemon/support.js';
import { until, useDowser, type Server } from '../support/server.js';
import { Dice, NEEDLE, expectPlainScan, report, sizeOf, sourcePath } from './support.js';

const PER_PHASE = Math.ceil(sizeOf('KILLS', 5) / 5);
const OPTIONS = { timeout: 60_000 + 20_000 * PER_PHASE };
const FILES = 200;
const WRITE = { ...SHARED, flags: ['--allow-write'] };

async function kill(pid: number) {
  process.kill(pid, 'SIGKILL');
  await until(() => hasEnded(pid));
}

async function setUp(salt: number) {
  const dice = new Dice(salt);
  const dowser = useDowser(dice.tree(FILES, 200));
  const witness = await dowser.serve(SHARED);
  const check = () => expectPlainScan(witness, dowser.sandbox.root, [NEEDLE, dice.query(), dice.query()]);
  const { folder } = filesOf(dowser);

  /** `round` kills once, and says whether that cut its work short. */
  async function repeat(phase: string, round: () => Promise<boolean>) {
    let [kills, answers] = [0, 0];
    for (let landed = 0; landed < PER_PHASE; kills++) {
      if (await round()) landed++;
      answers += await check();
      expect(kills, 'the kills keep coming too late').toBeLessThan(20 + 5 * PER_PHASE);
    }
    report(
      `Kills while ${phase}: ${PER_PHASE} survived, and ${kills - PER_PHASE} that came late; ${answers} searches checked`,
    );
  }

  let span = 300;
  /** Kills the daemon during a `reindex`. The moments are drawn from the time that the last whole one took. */
  async function killDuringReindex(args: object) {
    const [{ pid }, started] = [addressOf(dowser), Date.now()];
    let took = 0;
    const call = witness.data('reindex', args).then(() => (took = Date.now() - started));
    await sleep(dice.below(span));
    const early = took === 0;
    span = took || span;
    await kill(pid);
    await call;
    return early;
  }

  await witness.data('reindex');
  return { dice, dowser, witness, folder, repeat, killDuringReindex };
}

test('building', OPTIONS, async () => {
  const { dowser, witness, folder, repeat, killDuringReindex } = await setUp(1);
  await repeat('building', async () => {
    await kill(addressOf(dowser).pid);
    for (const name of readdirSync(folder)) if (name.endsWith('.segment')) rmSync(join(folder, name));
    await witness.data('list_files');
    return killDuringReindex({ full: true });
  });
});

test('saving', OPTIONS, async () => {
  const { dice, dowser, witness, folder, repeat } = await setUp(2);
  const unfinished = () => readdirSync(folder).filter((name) => name.endsWith('.saving')).length;
  await repeat('saving', async () => {
    // The index on disk is then out of date, and the next daemon starts from it.
    dowser.sandbox.write({ [sourcePath(dice.below(FILES))]: dice.text() });
    const [{ pid }, before] = [addressOf(dowser), unfinished()];
    let writes = dice.below(2);
    const watcher = watch(folder, (_, name) => {
      if (name?.endsWith('.saving') && writes-- === 0) process.kill(pid, 'SIGKILL');
    });
    await witness.data('reindex').finally(() => watcher.close());
    return unfinished() > before;
  });
});

test('compacting', OPTIONS, async () => {
  const { dice, dowser, witness, repeat, killDuringReindex } = await setUp(3);
  // With this many of its files dead, a segment is rebuilt from the rest.
  const wearOut = () => {
    for (let n = 0; n < FILES / 3; n++)
      dowser.sandbox.write({ [sourcePath(dice.below(FILES))]: dice.text(200) });
  };
  wearOut();
  expect((await witness.data('reindex')).files_indexed).toBe(FILES);
  await repeat('compacting', () => {
    wearOut();
    return killDuringReindex({});
  });
});

/** Keeps three calls in flight, so that the front is always at work, and kills it and sometimes its daemon. */
async function killAtWork(server: Server, dice: Dice, daemon: number, work: (lane: number) => Promise<void>) {
  const lanes = [0, 1, 2];
  await Promise.all(lanes.map(work));
  const ends = lanes.map(async (lane) => {
    for (;;) await work(lane);
  });
  const outcomes = Promise.allSettled(ends);
  await sleep(dice.below(100));
  await Promise.all([server.pid, ...(dice.below(2) ? [daemon] : [])].map(kill));
  for (const { reason } of (await outcomes) as any[])
    expect(String(reason)).toMatch(/closed|not connected|EPIPE/i);
}

test('editing', OPTIONS, async () => {
  const { dice, dowser, repeat } = await setUp(4);
  const bodies = [0, 1, 2].map(() => dice.text(6000));
  const version = (lane: number, n: number) => `<${n}>\n${bodies[lane]}<${n}>\n`;
  const acknowledged = [0, 0, 0];
  bodies.forEach((_, lane) => dowser.sandbox.write({ [`edited${lane}`]: version(lane, 0) }));
  await repeat('editing', async () => {
    const server = await dowser.serve(WRITE);
    await killAtWork(server, dice, addressOf(dowser).pid, async (lane) => {
      const n = acknowledged[lane];
      const change = lane
        ? { action: 'replace', old_text: `<${n}>`, new_text: `<${n + 1}>`, replace_all: true }
        : { action: 'write', content: version(lane, n + 1), overwrite: true };
      await server.text('file_operation', { path: `edited${lane}`, ...change });
      acknowledged[lane]++;
    });
    acknowledged.forEach((n, lane) => {
      const text = readFileSync(dowser.sandbox.path(`edited${lane}`), 'utf8');
      const ahead = [version(lane, n), version(lane, n + 1)].indexOf(text);
      expect(ahead, 'neither the old file nor the new').not.toBe(-1);
      acknowledged[lane] += ahead;
    });
    return true;
  });
});

test('writing tasks', OPTIONS, async () => {
  const { dice, dowser, witness, repeat } = await setUp(5);
  const acknowledged = new Map<string, string[]>();
  await repeat('writing tasks', async () => {
    const server = await dowser.serve(SHARED);
    await killAtWork(server, dice, addressOf(dowser).pid, async () => {
      const { task_id } = await server.data('agent', { action: 'start', goal: dice.word() });
      acknowledged.set(task_id, []);
      const { notes } = await server.data('agent', { action: 'progress', task_id, note: dice.word() });
      acknowledged.set(task_id, notes);
    });
    const kept = new Map<string, string[]>();
    let cursor: string | undefined;
    do {
      const page = await witness.data('agent', { action: 'list', cursor });
      for (const { task_id, notes } of page.result) kept.set(task_id, notes);
      cursor = page.next_cursor;
    } while (cursor);
    for (const [id, notes] of acknowledged) expect(kept.get(id)?.slice(0, notes.length), id).toEqual(notes);
    return true;
  });
  report(`  ${acknowledged.size} acknowledged tasks, all kept`);
});
