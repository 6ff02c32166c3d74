// Opens regular files, and nothing else: a read from a pipe or a device may never end.
import { createHash } from 'node:crypto';
import { constants, type Dirent, type Stats } from 'node:fs';
import { open, stat, type FileHandle } from 'node:fs/promises';
import { DowserError } from '../base/errors.js';
import { byteSize } from '../text/amounts.js';
import { SNIFF_BYTES } from '../text/binary.js';
import { explained } from './failures.js';
import type { GuardedPath } from './guard.js';

export type FileKind = 'file' | 'directory' | 'symlink' | 'special';

/**
 * The little that reading needs of a file, so that it works both on a file on disk and on a published file in memory.
 */
export interface ReadableFile {
  /** The path to show in messages. */
  path: string;
  handle: {
    read(buffer: Buffer, offset: number, length: number, position: number): Promise<{ bytesRead: number }>;
    readFile(): Promise<Buffer>;
  };
  stats: { size: number };
  /** Enough of the first bytes to tell the file's type. */
  head: Buffer;
}

export interface OpenFile extends ReadableFile {
  handle: FileHandle;
  stats: Stats;
}

/**
 * Flags for opening a file to read it. They guard against its being replaced after it was checked: opening a pipe does
 * not block, and opening a symbolic link fails. Windows has neither flag.
 */
export const READ_FLAGS = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0) | (constants.O_NOFOLLOW ?? 0);

export function kindOf(entry: Stats | Dirent): FileKind {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'symlink' : 'special';
}

/** Throws an error for the user unless `stats` describe a regular file. */
export function assertRegular(path: string, stats: Stats): void {
  if (stats.isFile()) return;
  const what = stats.isDirectory()
    ? 'a folder. See what it holds with list_directory'
    : 'a pipe, socket or device';
  throw new DowserError('invalid_input', `${path} is not a regular file but ${what}.`);
}

/** Opens a regular file, calls `use`, and closes it. System errors are turned into messages that name the file. */
export function withFile<T>(file: GuardedPath, use: (file: OpenFile) => Promise<T>): Promise<T> {
  const path = file.relative || '.';
  return explained(`read ${path}`, async () => {
    // Check before opening as well as after, because opening a named pipe would wake a program that waits at its other
    // end.
    assertRegular(path, await stat(file.absolute));
    const handle = await open(file.absolute, READ_FLAGS);
    try {
      const stats = await handle.stat();
      assertRegular(path, stats);
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(SNIFF_BYTES), 0, SNIFF_BYTES, 0);
      return await use({ path, handle, stats, head: buffer.subarray(0, bytesRead) });
    } finally {
      await handle.close();
    }
  });
}

export function fileInMemory(path: string, bytes: Buffer): ReadableFile {
  const handle: ReadableFile['handle'] = {
    read: (buffer, offset, length, position) =>
      Promise.resolve({ bytesRead: bytes.copy(buffer, offset, position, position + length) }),
    readFile: () => Promise.resolve(bytes),
  };
  return { path, handle, stats: { size: bytes.length }, head: bytes.subarray(0, SNIFF_BYTES) };
}

/**
 * Reads a file in chunks, from `start` up to the size that it had when it was opened. All chunks share one buffer, so
 * use each before asking for the next.
 */
export async function* chunksOf(
  { handle, stats }: ReadableFile,
  { start = 0, size = 1 << 20, signal }: { start?: number; size?: number; signal?: AbortSignal },
): AsyncGenerator<Buffer> {
  const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(size, stats.size - start)));
  for (let at = start; at < stats.size;) {
    signal?.throwIfAborted();
    const { bytesRead } = await handle.read(buffer, 0, Math.min(buffer.length, stats.size - at), at);
    if (bytesRead === 0) return;
    at += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/**
 * Reads a whole file, or throws if it has over `maxBytes`. `instead` is a sentence for that error, which says what the
 * user can do.
 */
export function readWhole(file: OpenFile, maxBytes: number, instead: string): Promise<Buffer> {
  if (file.stats.size <= maxBytes) return file.handle.readFile();
  throw new DowserError(
    'limit',
    `${file.path} has ${byteSize(file.stats.size)}, over the limit of ${maxBytes} bytes (MCP_MAX_FILE_BYTES). ${instead}`,
  );
}

/** The error for a binary file that a tool was asked to read as text. */
export function binaryFile(file: ReadableFile): DowserError {
  return new DowserError(
    'invalid_input',
    `${file.path} is a binary file (${byteSize(file.stats.size)}), not text. ${wayToRead(file)}`,
  );
}

function wayToRead({ path, head }: ReadableFile): string {
  const start = head.toString('latin1', 0, 16);
  if (start.startsWith('PK') && /\.xls[xm]$/i.test(path))
    return 'Read a workbook with csv_profile or csv_query.';
  if (start === 'SQLite format 3\0') return 'Read a SQLite database with query_sqlite.';
  return 'If it is UTF-16 without a BOM, pass encoding: "utf-16le".';
}

/** The largest file that is hashed. A larger one could take longer than a call's deadline on a slow disk. */
export const MAX_HASHED_BYTES = 2 ** 31;

export async function sha256Of(file: OpenFile, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(file, { signal })) hash.update(chunk);
  return hash.digest('hex');
}
