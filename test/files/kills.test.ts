// Processes that are killed while they edit. Set KILLS for a longer run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeText } from '../../src/files/edit/contents.js';
import { Dice, report, sizeOf } from '../faults/support.js';
import { Sandbox } from '../support/workspace.js';

/** A fifth of them are here, and the rest in test/faults/kills.test.ts. */
const KILLS = Math.ceil(sizeOf('KILLS', 40) / 5);
const EDIT = new URL('../../dist/src/files/edit/', import.meta.url);

function setUp(files = {}) {
  const box = new Sandbox(files);
  onTestFinished(() => box.remove());
  return {
    box,
    rules: { workspace: box.root, cacheDir: box.cache, allowSecrets: false, maxFileBytes: 2 ** 21 },
  };
}

/** Runs `script` until it prints, and gives a function that kills it. */
async function start(script: string) {
  const child = spawn(process.execPath, ['--input-type=module', '-e', script], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return () => child.kill('SIGKILL') && once(child, 'exit');
}

test(
  'after a kill at any moment the file is wholly old or wholly new',
  { timeout: 60_000 + 10_000 * KILLS },
  async () => {
    const versions = ['a', 'b'].map((letter) => `<${letter}>${'.'.repeat(1_500_000)}`);
    const { box, rules } = setUp({ 'd/f': versions[0] });
    const script = `
    import { replaceText, writeText } from '${EDIT}contents.js';
    const rules = ${JSON.stringify(rules)};
    for (;;) {
      await writeText(rules, 'd/f', '<a>' + '.'.repeat(1_500_000), { overwrite: true });
      await replaceText(rules, 'd/f', { old_text: '<a>', new_text: '<b>' }, {});
      console.log('going');
    }`;
    const dice = new Dice();
    for (let kills = 0; kills < KILLS; kills++) {
      const kill = await start(script);
      await sleep(dice.below(60));
      await kill();
      expect(versions.includes(readFileSync(box.path('d/f'), 'utf8'))).toBe(true);
    }
    await writeText(rules, 'other', '', {});
    expect(readdirSync(box.path('d'))).toEqual(['f']);
    report(`Kills while rewriting a large file: ${KILLS} survived`);
  },
);

test('a change gives up on a lock that stays held, and gets it once the holder is killed', async () => {
  const { box, rules } = setUp();
  const kill = await start(`
    import { withLock } from '${EDIT}lock.js';
    process.stdin.resume();
    await withLock(${JSON.stringify(box.root)}, undefined, () => new Promise(() => console.log('held')));`);
  let now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 5000));
  await expect(writeText(rules, 'f', 'early', {})).rejects.toThrow(/30 seconds. Nothing was changed/);
  clock.mockRestore();
  const waiting = writeText(rules, 'f', 'late', {});
  await kill();
  expect(await waiting).toMatchObject({ created: true });
});
