// The input of a worker job that builds one segment (an immutable file of an index), and the code that saves its
// result.
import type { FileEntry } from '../catalog/file-entry.js';
import { CONTENTS, type Content } from '../text/chunks.js';
import type { SegmentContents, Unsaved } from './segment-file.js';
import { writeSegment } from './segment-writer.js';
import { STAMP_FIELDS, stampsOf } from './stamps-file.js';

/** Files as they are sent to another thread, where one string and two arrays arrive much faster than many objects. */
export interface PackedFiles {
  /** In path order, joined by NUL. */
  paths: string;
  sizes: Float64Array;
  /** Each file's mtime, ctime and inode, in the layout of stamps-file.ts. */
  stamps: Float64Array;
}

export interface SegmentTask {
  /** The workspace's absolute path, ending in a separator. */
  root: string;
  /** The path of the segment file to write. */
  path: string;
  format: string;
  files: PackedFiles;
}

export interface BuiltSegment {
  /** What each file holds, or undefined if it could not be read. The list ends early if the segment became full. */
  contents: (Content | undefined)[];
  unsaved?: Unsaved;
}

export interface ListedFile {
  path: string;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  ino: number;
}

export function packFiles(files: readonly FileEntry[]): PackedFiles {
  const paths = files.map(({ path }) => path).join('\0');
  return { paths, sizes: Float64Array.from(files, ({ size }) => size), stamps: stampsOf(files) };
}

export function filesIn({ paths, sizes, stamps }: PackedFiles): ListedFile[] {
  return paths.split('\0').map((path, slot) => {
    const at = slot * STAMP_FIELDS;
    return { path, size: sizes[slot], mtimeMs: stamps[at], ctimeMs: stamps[at + 1], ino: stamps[at + 2] };
  });
}

/** The last step of a job. The segment covers as many of the task's files as `contents` has items. */
export function saveSegment(
  { path, format, files: packed }: SegmentTask,
  contents: BuiltSegment['contents'],
  built: SegmentContents<unknown>,
): BuiltSegment {
  const count = contents.length;
  const files = {
    paths: packed.paths.split('\0', count).join('\0'),
    sizes: packed.sizes.slice(0, count),
    contents: Int8Array.from(contents, (content) => CONTENTS.indexOf(content!)),
    full: count < packed.sizes.length,
  };
  const stamps = packed.stamps.subarray(0, count * STAMP_FIELDS);
  return { contents, unsaved: writeSegment(path, { format, files, stamps }, built) };
}
