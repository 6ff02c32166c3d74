// What the tests of the file tools share.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { Dowser, type RunOptions, type Server } from '../support/server.js';
import type { Files } from '../support/workspace.js';

export const WRITE = { flags: ['--allow-write'] };

/** `中文` in GBK, which is not valid UTF-8. */
export const GBK = Buffer.from([0xd6, 0xd0, 0xce, 0xc4]);

export const bytes = (...parts: (string | Buffer)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
export const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
export const numberedLines = (count: number) =>
  Array.from({ length: count }, (_, i) => `line ${i + 1}\n`).join('');

/** One server for all the tests of a file, which therefore each use names of their own. */
export function sharedServer(files: Files = {}, options?: RunOptions) {
  const dowser = new Dowser(files);
  const box = dowser.sandbox;
  const shared = {
    dowser,
    box,
    server: undefined as unknown as Server,
    read: (path: string) => readFileSync(box.path(path)),
    text: (path: string) => readFileSync(box.path(path), 'utf8'),
    names: (path: string) => readdirSync(box.path(path)).sort(),
  };
  beforeAll(async () => void (shared.server = await dowser.serve(options)));
  afterAll(() => dowser.close());
  return shared;
}
