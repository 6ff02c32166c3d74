// `dowser reindex`, with a progress bar on a terminal.
import type { Progress } from '../base/call.js';
import { harmless, say } from '../base/stderr.js';
import { count, size } from './figures.js';
import { worded } from '../text/notes/note.js';
import type { Invocation } from './invocation.js';
import { print } from './terminal.js';
import { withEngine } from './with-engine.js';

const BAR_CELLS = 30;
const REDRAW_MS = 50;

export async function reindex({
  settings,
  args: [subdir],
  options,
}: Invocation<{ full?: boolean }>): Promise<number> {
  const screen = process.stderr.isTTY ? process.stderr : undefined;
  const draw = (text: string): void =>
    void screen?.write(`\r${text.slice(0, (screen.columns || 80) - 1)}\x1b[K`);
  let drawnAt = -Infinity;
  const onProgress = (progress: Progress): void => {
    if (progress.done !== progress.total && performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    draw(progressBar(progress));
  };
  const done = await withEngine(settings, (engine) =>
    engine
      .call('reindex', { subdir, full: options.full }, { onProgress: screen && onProgress })
      .finally(() => draw('')),
  );
  await print(
    `Indexed ${count(done.files_indexed, 'file')} (${size(done.bytes_indexed)}) in ${done.seconds.toFixed(1)} s. ` +
      `The workspace has ${count(done.files, 'file')}, and its index takes ${size(done.index_bytes)}.\n`,
  );
  for (const note of worded(done).notes) say(note);
  return done.partial ? 2 : 0;
}

function progressBar({ done, total, message = '' }: Progress): string {
  if (!total) return harmless(message || 'Indexing');
  const share = Math.min(done / total, 1);
  const cells = '#'.repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, '-');
  return `[${cells}] ${String(Math.floor(share * 100)).padStart(3)}% ${harmless(message)}`;
}
