// Files that a thread holds in memory in place of a disk. Whatever reads a file for a search asks here first.

let source: ((path: string) => Buffer) | undefined;

/** From now on this thread's searches read only what `read` gives. */
export function holdFiles(read: (path: string) => Buffer): void {
  source = read;
}

/** Undefined in a thread that reads from the disk. */
export function heldFile(path: string): Buffer | undefined {
  return source?.(path);
}
