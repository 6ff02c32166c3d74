// The benchmarks' folders, made once and kept.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { WORK } from './dowser.js';

/** Makes a folder under its final name only once it is whole. */
export async function made(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const [folder, draft] = [join(WORK, name), join(WORK, `${name}.draft`)];
  if (existsSync(folder)) return folder;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  await fill(draft);
  renameSync(draft, folder);
  return folder;
}
