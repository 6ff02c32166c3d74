// A segment's index, tied to the catalog's files.
import { lowerBound, type HasPath } from '../../base/sorted-paths.js';
import { arraysOf, type SegmentData } from './segment.js';
import { FileEntry } from '../../catalog/file-entry.js';

const NEVER = 0xffffffff;

export class Segment {
  /** The epoch at which each file left the segment. A search that began before that still reads it here. */
  readonly #retiredAt: Uint32Array;
  readonly memoryBytes: number;
  liveFiles: number;
  liveBytes = 0;
  deadBlocks = 0;

  /** `slots` is in path order. A slot that is no entry keeps the place of a file that is indexed elsewhere or gone. */
  constructor(
    readonly data: SegmentData,
    readonly slots: readonly (FileEntry | HasPath)[],
  ) {
    this.#retiredAt = new Uint32Array(slots.length).fill(NEVER);
    this.memoryBytes = arraysOf(data).reduce((sum, array) => sum + array.byteLength, 0);
    this.liveFiles = slots.length;
    slots.forEach((file, slot) => {
      if (file instanceof FileEntry) this.liveBytes += file.size;
      else this.#retire(slot, 0);
    });
  }

  /** The file in a slot, as of an epoch; by default, as of now. */
  fileAt(slot: number, epoch = NEVER - 1): FileEntry | undefined {
    return this.#retiredAt[slot] > epoch ? (this.slots[slot] as FileEntry) : undefined;
  }

  files(epoch?: number): FileEntry[] {
    return this.slots.filter((_, slot) => this.fileAt(slot, epoch)) as FileEntry[];
  }

  /** The slot that holds this very entry as of an epoch, or -1. */
  slotOf(file: FileEntry, epoch?: number): number {
    const slot = lowerBound(this.slots, file.path);
    return slot < this.slots.length && this.fileAt(slot, epoch) === file ? slot : -1;
  }

  /** Whether the entry was here. */
  remove(file: FileEntry, epoch: number): boolean {
    const slot = this.slotOf(file);
    if (slot < 0) return false;
    this.liveBytes -= file.size;
    this.#retire(slot, epoch);
    return true;
  }

  #retire(slot: number, epoch: number): void {
    this.#retiredAt[slot] = epoch;
    this.liveFiles--;
    this.deadBlocks += this.data.firstBlock[slot + 1] - this.data.firstBlock[slot];
  }
}
