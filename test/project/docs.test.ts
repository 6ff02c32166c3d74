// The generated pages say what the declarations say.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../support/workspace.js';

const GENERATED = ['tools.md', 'settings.md', 'commands.md'];

test('the generated pages are current (`npm run docs` rewrites them)', () => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  execFileSync(process.execPath, ['.config/docs.js', sandbox.root]);
  for (const page of GENERATED) {
    expect(readFileSync(`docs/${page}`, 'utf8')).toBe(readFileSync(sandbox.path(page), 'utf8'));
  }
});
