// A headless Chromium, for the search page's check and its benchmark.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';

const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** CHROMIUM names another than those on the PATH and Playwright's own. */
function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? [...onPath, chromium.executablePath()].find(existsSync);
}

/** Root on Debian gets Debian's build, and anyone else Playwright's, which needs no rights. */
export function installChromium(): void {
  if (findChromium()) return;
  const run = (command: string, ...args: string[]): unknown =>
    execFileSync(command, args, {
      stdio: 'inherit',
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', 'update', '-qq');
    const packages = ['chromium-headless-shell', 'fonts-dejavu-core', 'fonts-wqy-microhei'];
    run('apt-get', 'install', '-qq', '--no-install-recommends', ...packages);
  } else run(process.execPath, 'node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium');
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
}
