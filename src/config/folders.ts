// The platform's usual folders. They depend on the home folder alone, since AI clients pass on little else.
import { posix, win32 } from 'node:path';

export function usualFolder(use: 'cache' | 'data', home: string, platform = process.platform): string {
  if (platform === 'win32') return win32.join(home, 'AppData', 'Local', 'dowser', use);
  const parents =
    platform === 'darwin'
      ? { cache: 'Library/Caches', data: 'Library/Application Support' }
      : { cache: '.cache', data: '.local/share' };
  return posix.join(home, parents[use], 'dowser');
}
