// What a pool's job is given to build one segment, and how it saves the result.
import type { FileEntry } from '../catalog/file-entry.js';
import { CONTENTS, type Content } from '../text/chunks.js';
import { writeSegment, type FileList, type Unsaved } from './segment-file.js';

export interface SegmentTask {
  /** The workspace, with its closing separator. */
  root: string;
  /** Where the segment goes. */
  path: string;
  files: FileList;
}

export interface BuiltSegment {
  /** Undefined for a file that could not be read. */
  contents: (Content | undefined)[];
  unsaved?: Unsaved;
}

export interface ListedFile {
  path: string;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  ino: number;
  content?: Content;
}

/** Size, mtime, ctime, inode, and the place in CONTENTS or -1. */
const FIELDS = 5;

export function packFileList(files: readonly FileEntry[], format: string): FileList {
  const stamps = new Float64Array(files.length * FIELDS);
  // A racy stamp could outlive a further write, so it is saved as one that no file has.
  files.forEach(({ size, mtimeMs, ctimeMs, ino, racy }, slot) =>
    stamps.set([size, racy ? NaN : mtimeMs, ctimeMs, ino, -1], slot * FIELDS),
  );
  return { format, paths: files.map(({ path }) => path).join('\0'), stamps };
}

export function filesIn({ paths, stamps }: FileList): ListedFile[] {
  return paths.split('\0').map((path, slot) => {
    const at = slot * FIELDS;
    const content = stamps[at + 4] < 0 ? undefined : CONTENTS[stamps[at + 4]];
    return {
      path,
      size: stamps[at],
      mtimeMs: stamps[at + 1],
      ctimeMs: stamps[at + 2],
      ino: stamps[at + 3],
      content,
    };
  });
}

/** The last step of a job. */
export function saveSegment(
  { path, files }: SegmentTask,
  contents: BuiltSegment['contents'],
  { tables, pages }: { tables: unknown; pages: Uint8Array[] },
): BuiltSegment {
  contents.forEach((content, slot) => (files.stamps[slot * FIELDS + 4] = CONTENTS.indexOf(content!)));
  return { contents, unsaved: writeSegment(path, files, tables, pages) };
}
