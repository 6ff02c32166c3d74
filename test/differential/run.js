// The long run of the comparisons with ripgrep. FUZZ_RUNS and FUZZ_SEED change its size and its cases.
import { execFileSync, spawnSync } from 'node:child_process';

// The tests skip themselves without ripgrep 15, which must not pass for agreement here.
if (!execFileSync('rg', ['--version'], { encoding: 'utf8' }).startsWith('ripgrep 15.')) {
  throw new Error('Put ripgrep 15 on PATH.');
}
const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', '.config/vitest.config.js'];
const { status } = spawnSync(process.execPath, [...vitest, '--testTimeout=0', 'test/differential'], {
  env: { FUZZ_RUNS: '20000', ...process.env },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
