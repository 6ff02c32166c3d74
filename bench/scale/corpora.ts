// The folders that the scale benchmark makes: many small files, and copies of the kernel.
import { readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { made } from '../support/folders.js';
import { timeProcess } from '../support/timing.js';

const PACKAGES =
  '@mui/icons-material@5.15.0 @mui/material@5.15.0 date-fns@3.6.0 rxjs@7.8.1 lodash@4.17.21 core-js@3.38.1 ' +
  'antd@5.20.0 effect@3.10.0 next@14.2.15 @aws-sdk/client-s3@3.600.0';

function renameModules(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true }).filter((each) => each.isDirectory())) {
    renameModules(join(folder, entry.name));
    if (entry.name === 'node_modules') renameSync(join(folder, entry.name), join(folder, 'modules'));
  }
}

/** A large `node_modules`, renamed so that it is indexed. Nothing in it is run. */
export function smallFiles(): Promise<string> {
  return made('small-files', async (folder) => {
    const flags = [
      '--prefix',
      folder,
      '--ignore-scripts',
      '--no-save',
      '--legacy-peer-deps',
      '--omit=optional',
    ];
    await timeProcess('npm', ['install', ...flags, ...PACKAGES.split(' ')], { okCodes: [0] });
    renameModules(folder);
  });
}

/** With `linked`, the copies are hard links, and must not be edited. */
export function copies(source: string, count: number, linked: boolean): Promise<string> {
  return made(`${linked ? 'links' : 'copies'}-${count}`, async (folder) => {
    for (let copy = 0; copy < count; copy++) {
      await timeProcess('cp', [linked ? '-al' : '-a', source, join(folder, String(copy))], { okCodes: [0] });
    }
  });
}
