// The engine's part in `dowser grep`: it says which files to read, and the command reads them.
import type { RuleLine } from '../../catalog/rule-list.js';
import type { PatternSpec } from '../../text/pattern/pattern.js';

/** Which entries ripgrep's flags let through. */
export interface Filter {
  /** From -g and --iglob. */
  globs: RuleLine[];
  /** From -t and -T, as globs of the same kind. */
  types: RuleLine[];
  /** Whether a file needs one of the types. */
  needsType: boolean;
  hidden: boolean;
  noIgnore: boolean;
  maxDepth?: number;
  maxBytes?: number;
}

export interface GrepRequest {
  /** The folder to search: relative to the root, with `/` and without links. */
  subdir: string;
  /** What stands before a path from that folder when it is matched against the globs. */
  globPrefix: string;
  filter: Filter;
  /** Without it, every file is given. */
  pattern?: PatternSpec;
  encoding?: string;
  /** Whether binary files are wanted too. */
  binary: boolean;
  /** Whether parts of files will do. */
  parts: boolean;
  /** Whether `passed` has to be exact. */
  counts: boolean;
}

/** A file's size, ctime and inode, and then the start, end and first line of each part that may hold a match. */
export type Parts = number[];

/** Paths are relative to `subdir`. */
export interface GrepFiles {
  /** The files that may match, joined by NUL. */
  paths: string;
  /** For the first so many of them, the parts to read; empty for a whole file. */
  parts: Parts[];
  /** Entries that the catalog does not look into. The command judges and walks them itself. */
  unlisted: string[];
  /** The files that pass the filter and cannot match. Without `counts`, it only tells none from some. */
  passed: { files: number; bytes: number };
}

export interface GrepMethods {
  /** Null for a folder that the catalog does not hold. */
  grepFiles(request: GrepRequest): GrepFiles | null;
}
