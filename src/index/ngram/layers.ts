// Where each file of the catalog stands: in exactly one segment, or pending, in which case searches scan it.
import { byPath } from '../../base/sorted-paths.js';
import type { FileEntry } from '../../catalog/file-entry.js';
import type { Change } from '../../catalog/file-set.js';
import type { Segment } from './live-segment.js';

/** The layers at one moment. Later edits and compactions do not move files out from under a search. */
export interface Snapshot {
  segments: readonly Segment[];
  /** In path order. */
  pending: readonly FileEntry[];
  epoch: number;
}

export class Layers {
  segments: readonly Segment[] = [];
  /** Each pending file, with the time from which it may be indexed. */
  readonly pending = new Map<FileEntry, number>();
  /** Goes up with every change to the segments. */
  epoch = 0;
  #sortedPending?: FileEntry[];

  get memoryBytes(): number {
    return this.segments.reduce((sum, segment) => sum + segment.memoryBytes, 0);
  }

  snapshot(): Snapshot {
    this.#sortedPending ??= [...this.pending.keys()].sort(byPath);
    return { segments: this.segments, pending: this.#sortedPending, epoch: this.epoch };
  }

  apply(changes: Change[], dueAt: (change: Change) => number): void {
    for (const change of changes) {
      if (change.before) this.#remove(change.before);
      if (change.after) this.pending.set(change.after, dueAt(change));
    }
    this.#tidy();
  }

  /** Moves the segment's files into it, from wherever they were. */
  install(segment: Segment): void {
    for (const file of segment.files()) this.#remove(file);
    this.segments = [...this.segments, segment];
    this.epoch++;
    this.#tidy();
  }

  /** Makes a file pending again. */
  evict(file: FileEntry, dueAt: number): void {
    this.#remove(file);
    this.pending.set(file, dueAt);
    this.#tidy();
  }

  #remove(file: FileEntry): void {
    if (this.pending.delete(file)) return;
    if (this.segments.some((segment) => segment.remove(file, this.epoch + 1))) this.epoch++;
  }

  #tidy(): void {
    this.#sortedPending = undefined;
    this.segments = this.segments.filter((segment) => segment.liveFiles > 0);
  }
}
