// Real temporary folders for tests.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Uint8Array>;

/** A workspace, with a home, a cache and a data folder beside it, all inside `base`. */
export class Sandbox {
  readonly base = realpathSync(mkdtempSync(join(tmpdir(), 'dowser-')));
  readonly home = join(this.base, 'home');
  readonly cache = join(this.base, 'cache');
  readonly data = join(this.base, 'data');
  readonly root: string;

  constructor(files: Files = {}, rootName = 'ws') {
    this.root = join(this.base, rootName);
    mkdirSync(this.root, { recursive: true });
    mkdirSync(this.home);
    this.write(files);
  }

  path(relative: string) {
    return join(this.root, relative);
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  remove() {
    rmSync(this.base, { recursive: true, force: true, maxRetries: 5 });
  }
}
