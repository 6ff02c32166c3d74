// SIGKILL at random moments of each kind of work, with the answers checked after each. KILLS sets how many.
//
// A kill costs one start of a process: the daemon that answers the checks is the next to be killed, and each kind
// of work has a workspace that wakes no other index.
import { readdirSync, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openSqlite } from '../../dist/src/base/sqlite.js';
import { Link, LinkLost } from '../../src/daemon/link.js';
import { SHARED, addressOf, filesOf, hasEnded } from '../daemon/support.js';
import { places } from '../support/engine.js';
import { until, useDowser, type Server } from '../support/server.js';
import type { Files } from '../support/workspace.js';
import { Dice, NEEDLE, expectPlainScan, literal, regex, report, scan, sizeOf } from './support.js';

/** Each kind of work gets a share of the kills. The fifth that is left goes to test/files/kills.test.ts. */
const shareOf = (percent: number) => Math.ceil((sizeOf('KILLS', 10) * percent) / 100);
const OPTIONS = { timeout: 60_000 + 30_000 * shareOf(10) };
const FILES = 24;
const LANES = [0, 1, 2];

const pathOf = (n: number, suffix = 'txt') => `d${n % 4}/f${n}.${suffix}`;
const tree = (text: () => string, suffix?: string): Files =>
  Object.fromEntries(Array.from({ length: FILES }, (_, n) => [pathOf(n, suffix), text()]));

async function kill(pid: number) {
  process.kill(pid, 'SIGKILL');
  await until(() => hasEnded(pid));
}

async function setUp(dice: Dice, files: Files, { percent = 10, words = false } = {}) {
  const share = shareOf(percent);
  const dowser = useDowser(files);
  const { sandbox } = dowser;
  const options = { ...SHARED, env: words ? undefined : { DOWSER_RANKED_INDEX_BYTES: '0' } };
  const witness = await dowser.serve(options);
  await witness.data('reindex');
  const { folder } = filesOf(dowser);
  const search = (...more: (typeof NEEDLE)[]) =>
    expectPlainScan(witness, sandbox.root, [NEEDLE, dice.query(), ...more]);

  /**
   * Kills the daemon while it does `work` over and over. Half the kills are aimed at a file whose name fits
   * `unfinished`, which exists only during a write. The work goes past the front, which would repeat a lost call and
   * so repair the damage before `check` looks.
   */
  async function killDaemons(
    name: string,
    {
      work,
      check,
      unfinished,
    }: { work: (link: Link) => Promise<unknown>; check?: () => Promise<void>; unfinished?: RegExp },
  ) {
    const leftovers = () => readdirSync(folder).filter((file) => unfinished?.test(file)).length;
    let torn = 0;
    for (let kills = 0; kills < share; kills++) {
      const [address, before] = [addressOf(dowser), leftovers()];
      const link = (await Link.open(address, 40_000)) as Link;
      const watcher = watch(folder);
      const moment =
        unfinished && dice.below(2)
          ? new Promise((resolve) =>
              watcher.on('change', (_, file) => unfinished.test(`${file}`) && resolve(0)),
            )
          : sleep(dice.below(100));
      const working = forever(() => work(link));
      await Promise.race([moment, working]).finally(() => watcher.close());
      await kill(address.pid);
      await expect(working).rejects.toBeInstanceOf(LinkLost);
      if (leftovers() > before) torn++;
      await check?.();
      await search();
    }
    report(
      `Kills while ${name}: ${share} survived${unfinished ? `, ${torn} of them left a write unfinished` : ''}`,
    );
  }

  /** Kills a front that has three calls in flight, and sometimes its daemon too. */
  async function killFronts(
    name: string,
    { work, check }: { work: (server: Server, lane: number) => Promise<void>; check: () => Promise<unknown> },
  ) {
    const start = () => dowser.serve({ ...options, flags: ['--allow-write'] });
    let server = await start();
    for (let kills = 0; kills < share; kills++) {
      const first = LANES.map((lane) => work(server, lane));
      const outcomes = Promise.allSettled(
        LANES.map((lane) => first[lane].then(() => forever(() => work(server, lane)))),
      );
      // By then the front has loaded its code, and has acknowledged something.
      await Promise.race(first);
      await sleep(dice.below(100));
      await Promise.all([server.pid, ...(dice.below(5) ? [] : [addressOf(dowser).pid])].map(kill));
      for (const { reason } of (await outcomes) as any[])
        expect(String(reason)).toMatch(/closed|not connected|EPIPE/i);
      // A start undoes the change that was under way, even if all its files had been written.
      server = await start();
      await check();
    }
    report(`Kills while ${name}: ${share} survived`);
  }

  return { sandbox, witness, folder, search, killDaemons, killFronts };
}

async function forever(work: () => Promise<unknown>) {
  for (;;) await work();
}

test.each([
  ['building', 1, 0],
  ['saving', 2, 1],
  // With a third of its files dead, a segment is rebuilt from the rest.
  ['compacting', 3, FILES / 3],
])('%s the token index', OPTIONS, async (name, salt, changes) => {
  const dice = new Dice(salt);
  const { sandbox, folder, killDaemons } = await setUp(
    dice,
    tree(() => dice.text()),
  );
  await killDaemons(`${name} the token index`, {
    unfinished: /^tokens-.*\.saving$/,
    work(link) {
      for (let n = 0; n < changes; n++) sandbox.write({ [pathOf(dice.below(FILES))]: dice.text() });
      for (const file of changes ? [] : readdirSync(folder))
        if (file.endsWith('.segment')) rmSync(join(folder, file), { force: true });
      return link.call('reindex', { full: changes === 0 });
    },
  });
});

test('parsing and saving symbols', OPTIONS, async () => {
  const dice = new Dice(4);
  // The comments would be found by a search of the text, and move the code to other lines.
  const remarks = () => '# needle()\n'.repeat(dice.below(9));
  const code = () => `${remarks()}def needle():\n    pass\n${remarks()}def other():\n    needle()\n`;
  const { sandbox, witness, killDaemons } = await setUp(dice, tree(code, 'py'), { percent: 8 });
  await killDaemons('parsing and saving symbols', {
    unfinished: /^symbols-.*\.saving$/,
    work(link) {
      for (let n = dice.below(4); n >= 0; n--) sandbox.write({ [pathOf(dice.below(FILES), 'py')]: code() });
      return link.call('reindex', {});
    },
    async check() {
      for (const [tool, pattern] of [
        ['find_symbol', '^def needle'],
        ['find_references', '^ +needle'],
      ]) {
        const { result, partial } = await witness.data(tool, { name: 'needle', max_results: 100 });
        expect(places(result).sort()).toEqual(scan(sandbox.root, [regex(pattern)])[0].sort());
        expect(partial).toBeFalsy();
      }
    },
  });
});

test('updating the word index', OPTIONS, async () => {
  const dice = new Dice(5);
  const { sandbox, witness, killDaemons } = await setUp(
    dice,
    tree(() => dice.text(6)),
    { percent: 4, words: true },
  );
  const request = { keyword: 'needle', mode: 'ranked', max_results: 100 };
  await killDaemons('updating the word index', {
    work(link) {
      sandbox.write({ [pathOf(dice.below(FILES))]: dice.text(6) });
      return link.call('search', request);
    },
    async check() {
      const { result, coverage } = await witness.data('search_text', request);
      expect(places(result).sort()).toEqual(scan(sandbox.root, [NEEDLE])[0].sort());
      expect(coverage.ranked).toBe('every line');
    },
  });
});

test('filling the CSV cache', OPTIONS, async () => {
  const dice = new Dice(6);
  const table = () =>
    `k,v\n${Array.from({ length: 30 }, () => `${dice.word()},${100 + dice.below(900)}\n`).join('')}`;
  const paths = LANES.map((lane) => `t${lane}.csv`);
  const { sandbox, witness, folder, killDaemons } = await setUp(
    dice,
    Object.fromEntries(paths.map((path) => [path, table()])),
    { percent: 8 },
  );
  let hits = 0;
  await killDaemons('filling the CSV cache', {
    unfinished: /^csv\.sqlite-journal$/,
    async work(link) {
      sandbox.write({ [dice.pick(paths.slice(1))]: table() });
      // A file that was written a moment ago is not cached, so the first stays, and gets new questions.
      await link.call('csvProfile', { path: paths[0], options: {}, maxRows: 1 + dice.below(100_000) });
      await link.call('csvProfile', { path: dice.pick(paths), options: {} });
    },
    async check() {
      for (const file_path of paths) {
        const { numeric_stats, cached } = await witness.data('csv_profile', { file_path });
        const values = readFileSync(sandbox.path(file_path), 'utf8').match(/\d+$/gm)!;
        expect(numeric_stats.v.sum).toBe(values.reduce((sum, value) => sum + Number(value), 0));
        if (cached) hits++;
      }
      const db = openSqlite(join(folder, 'csv.sqlite'));
      expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
      db.close();
    },
  });
  if (shareOf(8) > 5) expect(hits, 'the cache never outlived a kill').toBeGreaterThan(0);
});

test.each([
  ['editing files', 7, 1],
  ['replacing across files', 8, 6],
])('%s', OPTIONS, async (name, salt, count) => {
  const dice = new Dice(salt);
  const body = dice.text(600 / count);
  const version = (n: number) => `<${n}>\n${body}<${n}>\n`;
  const pathsOf = (lane: number) => Array.from({ length: count }, (_, n) => `lane${lane}/f${n}`);
  const files = Object.fromEntries(LANES.flatMap(pathsOf).map((path) => [path, version(0)]));
  const { sandbox, search, killFronts } = await setUp(dice, files);
  const acknowledged = LANES.map(() => 0);
  await killFronts(name, {
    async work(server, lane) {
      const n = acknowledged[lane];
      const change =
        lane > 0 || count > 1
          ? { action: 'replace', old_text: `<${n}>`, new_text: `<${n + 1}>`, replace_all: true }
          : { action: 'write', content: version(n + 1), overwrite: true };
      await server.text('file_operation', { path: count > 1 ? `lane${lane}` : pathsOf(lane)[0], ...change });
      acknowledged[lane]++;
    },
    check() {
      acknowledged.forEach((n, lane) => {
        const ahead = pathsOf(lane).map((path) =>
          [version(n), version(n + 1)].indexOf(readFileSync(sandbox.path(path), 'utf8')),
        );
        expect(ahead, 'neither the old file nor the new').not.toContain(-1);
        expect(new Set(ahead).size, 'some files changed and others not').toBe(1);
        acknowledged[lane] += ahead[0];
      });
      return search(literal(`<${dice.pick(acknowledged)}>`));
    },
  });
});

test('writing tasks', OPTIONS, async () => {
  const dice = new Dice(9);
  const { witness, search, killFronts } = await setUp(
    dice,
    tree(() => dice.text(6)),
  );
  const acknowledged = new Map<string, string[]>();
  await killFronts('writing tasks', {
    async work(server) {
      const { task_id } = await server.data('agent', { action: 'start', goal: dice.word() });
      acknowledged.set(task_id, []);
      const { notes } = await server.data('agent', { action: 'progress', task_id, note: dice.word() });
      acknowledged.set(task_id, notes);
    },
    async check() {
      const kept = new Map<string, string[]>();
      let cursor: string | undefined;
      do {
        const page = await witness.data('agent', { action: 'list', cursor });
        for (const { task_id, notes } of page.result) kept.set(task_id, notes);
        cursor = page.next_cursor;
      } while (cursor);
      const lost = [...acknowledged].filter(
        ([id, notes]) => kept.get(id)?.slice(0, notes.length).join() !== notes.join(),
      );
      expect(lost).toEqual([]);
      await search();
    },
  });
  report(`  ${acknowledged.size} acknowledged tasks, all kept`);
});
