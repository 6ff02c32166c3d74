// Loads the saved index into the layers and saves it again. A cache that fails costs time, never an answer.
import { statSync } from 'node:fs';
import { messageOf } from '../../base/errors.js';
import type { Logger } from '../../base/log.js';
import { attempt } from '../../workspace/real-path.js';
import type { FileSet } from '../../catalog/file-set.js';
import { loadIndex, saveIndex } from './index-file.js';
import type { Layers } from './layers.js';
import { Segment } from './live-segment.js';

export class IndexStore {
  /** The size of the saved index. */
  bytes = 0;
  /** Why the last save failed. */
  trouble?: string;
  #savedEpoch = 0;
  #saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly path: string,
    private readonly layers: Layers,
    private readonly log: Logger,
  ) {}

  /** Reads the file while the first walk runs, then keeps what it says of each file that is unchanged. */
  async restore(files: FileSet, walked: Promise<unknown>, maxBytes: number): Promise<void> {
    const loading = loadIndex(this.path).catch((error: unknown) => {
      this.log.warn(`The saved index is being rebuilt, because ${messageOf(error)}`);
    });
    const [saved] = await Promise.all([loading, walked]);
    if (!saved) return;
    for (const { data, paths, fileAt } of saved.segments) {
      const slots = paths.map((path, slot) => {
        const [file, then] = [files.get(path), fileAt(slot)];
        if (!then.content || !file?.matches(then) || !this.layers.pending.has(file)) return { path };
        files.learn(file, then.content);
        return file;
      });
      const segment = new Segment(data, slots);
      if (this.layers.memoryBytes + segment.memoryBytes <= maxBytes) this.layers.install(segment);
    }
    this.bytes = saved.bytes;
    this.#savedEpoch = this.layers.epoch;
  }

  /** Saves, one save at a time. Only when the segments have changed or, with `check`, the file has gone. */
  save(check = false): Promise<void> {
    return (this.#saving = this.#saving.then(async () => {
      const { epoch, segments } = this.layers;
      if (epoch === this.#savedEpoch && (!check || attempt(() => statSync(this.path).size) === this.bytes))
        return;
      try {
        this.bytes = await saveIndex(this.path, segments);
        this.#savedEpoch = epoch;
        this.trouble = undefined;
      } catch (error) {
        this.trouble = `The index could not be saved (${messageOf(error)}), so the next start builds it again. Free some space or set DOWSER_CACHE_DIR.`;
        this.log.warn(this.trouble);
      }
    }));
  }
}
