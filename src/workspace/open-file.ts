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

/** What reading takes of a file, wherever its bytes are. */
export interface ReadableFile {
  /** For messages. */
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

/** Against a swap after the checks: a pipe then opens without waiting, and a link does not open. Windows has neither. */
export const FLAGS = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0) | (constants.O_NOFOLLOW ?? 0);

export function kindOf(entry: Stats | Dirent): FileKind {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'symlink' : 'special';
}

export function assertRegular(path: string, stats: Stats): void {
  if (stats.isFile()) return;
  const what = stats.isDirectory()
    ? 'a folder. See what it holds with list_directory'
    : 'a pipe, socket or device';
  throw new DowserError('invalid_input', `${path} is not a regular file but ${what}.`);
}

export function withFile<T>(file: GuardedPath, use: (file: OpenFile) => Promise<T>): Promise<T> {
  const path = file.relative || '.';
  return explained(`read ${path}`, async () => {
    // Merely opening a pipe would wake whoever waits at its other end.
    assertRegular(path, await stat(file.absolute));
    const handle = await open(file.absolute, FLAGS);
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

/** The file from `start` to the size it had when opened. Each chunk is overwritten by the next. */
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

/** `instead` tells what to do with a file that is too large. */
export function readWhole(file: OpenFile, maxBytes: number, instead: string): Promise<Buffer> {
  if (file.stats.size <= maxBytes) return file.handle.readFile();
  throw new DowserError(
    'limit',
    `${file.path} has ${byteSize(file.stats.size)}, over the limit of ${maxBytes} bytes (MCP_MAX_FILE_BYTES). ${instead}`,
  );
}

export function binaryFile({ path, stats }: ReadableFile): DowserError {
  return new DowserError(
    'invalid_input',
    `${path} is a binary file (${byteSize(stats.size)}), not text. If it is UTF-16 without a BOM, pass encoding: "utf-16le".`,
  );
}

/** Hashing more would outlast a call's deadline on a slow disk. */
export const MAX_HASHED_BYTES = 2 ** 31;

export async function sha256Of(file: OpenFile, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(file, { signal })) hash.update(chunk);
  return hash.digest('hex');
}
