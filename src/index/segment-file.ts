// A segment on disk. It is written once, under another name, and renamed into place when whole.
//
//   "DOWSERSG"
//   the files:  the format's name; then, deflated, their paths and for each its size, mtime, ctime, inode and kind of content
//   the head:   the index's own tables, and each page's end and checksum
//   the pages
//
// The files and the head are each a length and a CRC-32 (32 bits, little-endian), then a value as V8 serialises it.
// The head stays in memory. A page is read when a search asks for it, and checked then.
import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { messageOf } from '../base/errors.js';
import { renamePatientlySync } from '../base/rename.js';
import { attempt } from '../workspace/real-path.js';
import { PageCache } from './page-cache.js';

const MAGIC = Buffer.from('DOWSERSG');

/** One string and one array cross between threads, and load, much faster than many objects. */
export interface FileList {
  format: string;
  /** In path order, joined by NUL. */
  paths: string;
  stamps: Float64Array;
}

/** What an index keeps of a run of files. An array of pages is one such, and a file on disk is another. */
export interface SegmentData<Tables> {
  tables: Tables;
  /** A page is good until the next is asked for. Undefined when it cannot be had, and so rules nothing out. */
  pages: { at(page: number): Uint8Array | undefined };
}

/** A segment that could not be written, and is kept in memory instead. */
export interface Unsaved {
  bytes: Uint8Array;
  reason: string;
}

interface Head<Tables> {
  tables: Tables;
  ends: Uint32Array;
  checksums: Uint32Array;
}

export class DamagedSegment extends Error {}

function framed(value: unknown): Buffer[] {
  const [frame, part] = [Buffer.alloc(8), serialize(value)];
  frame.writeUInt32LE(part.length);
  frame.writeUInt32LE(crc32(part), 4);
  return [frame, part];
}

let writersCache: PageCache | undefined;

/** The checksums make a flush to disk needless. */
export function writeSegment(
  path: string,
  { format, ...list }: FileList,
  tables: unknown,
  pages: Uint8Array[],
): Unsaved | undefined {
  const cache = (writersCache ??= new PageCache());
  let end = 0;
  const ends = Uint32Array.from(pages, ({ length }) => (end += length));
  const head: Head<unknown> = {
    tables,
    ends,
    checksums: Uint32Array.from(pages, (page) => cache.checksum(page)),
  };
  const bytes = Buffer.concat([
    MAGIC,
    ...framed({ format, list: deflateRawSync(serialize(list), { level: 1 }) }),
    ...framed(head),
    ...pages,
  ]);
  const temporary = `${path}.saving`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, bytes, { mode: 0o600 });
    renamePatientlySync(temporary, path);
    return undefined;
  } catch (error) {
    attempt(() => rmSync(temporary, { force: true }));
    return { bytes, reason: messageOf(error) };
  }
}

export class SegmentFile<Tables> implements SegmentData<Tables> {
  readonly tables: Tables;
  readonly pages = { at: (page: number) => this.#page(page) };
  readonly size: number;
  /** Told when a page turns out to be damaged. */
  onDamage?: (error: unknown) => void;
  readonly #head: Head<Tables>;
  readonly #headBytes: number;
  readonly #tickets: Float64Array;
  readonly #stamp?: string;
  /** A descriptor, the bytes of an unsaved segment, or nothing once closed. */
  #source?: number | Uint8Array;
  #files?: FileList;
  /** Where the next part starts; after the head, where the pages do. */
  #offset = MAGIC.length;

  /** Throws `DamagedSegment` for a file that cannot be trusted. */
  constructor(
    readonly path: string,
    format: string,
    private readonly cache: PageCache,
    readonly unsaved?: Unsaved,
  ) {
    const source = (this.#source = unsaved?.bytes ?? openSync(path, 'r'));
    try {
      const stats = typeof source === 'number' ? fstatSync(source) : undefined;
      this.size = stats?.size ?? unsaved!.bytes.length;
      this.#stamp = stats && stampOf(stats);
      if (!MAGIC.equals(this.#bytes(0, MAGIC.length))) throw new DamagedSegment('it is of another version');
      const { list, ...named } = this.#part<{ format: string; list?: Uint8Array }>();
      if (named.format !== format || !list) throw new DamagedSegment('it is of another version');
      this.#files = { format, ...(deserialize(inflateRawSync(list)) as Omit<FileList, 'format'>) };
      const headStart = this.#offset;
      this.#head = this.#part<Head<Tables>>();
      this.#headBytes = this.#offset - headStart;
      if (!this.#head.ends || this.#offset + (this.#head.ends.at(-1) ?? 0) !== this.size)
        throw new DamagedSegment('its length is wrong');
    } catch (error) {
      this.close();
      throw error;
    }
    this.tables = this.#head.tables;
    this.#tickets = new Float64Array(this.#head.ends.length);
  }

  /** Gives the list once, since the catalog holds the same from then on. */
  takeFiles(): FileList {
    const files = this.#files!;
    this.#files = undefined;
    return files;
  }

  /** Apart from its pages in the cache. */
  get memoryBytes(): number {
    return this.#headBytes + (this.unsaved?.bytes.length ?? 0);
  }

  /** Whether the file is still there as it was opened. */
  get intact(): boolean {
    return this.#stamp === undefined || attempt(() => stampOf(statSync(this.path))) === this.#stamp;
  }

  /** Reads every page, so that damage comes to light. */
  verify(): void {
    this.#tickets.fill(0).forEach((_, page) => this.#page(page));
  }

  close(): void {
    if (typeof this.#source === 'number') closeSync(this.#source);
    this.#source = undefined;
  }

  #length(page: number): number {
    return this.#head.ends[page] - (page > 0 ? this.#head.ends[page - 1] : 0);
  }

  #page(page: number): Uint8Array | undefined {
    const { cache } = this;
    const length = this.#length(page);
    if (cache.holds(this.#tickets[page])) return cache.page(this.#tickets[page], length);
    if (this.#source === undefined) return undefined;
    const ticket = PageCache.takes(length) ? cache.reserve(length) : 0;
    const bytes = ticket ? cache.page(ticket, length) : new Uint8Array(length);
    try {
      this.#read(bytes, this.#offset + this.#head.ends[page] - length);
      if (cache.checksum(bytes) !== this.#head.checksums[page])
        throw new DamagedSegment('a checksum is wrong');
    } catch (error) {
      this.close();
      return void this.onDamage?.(error);
    }
    this.#tickets[page] = ticket;
    return bytes;
  }

  #read(target: Uint8Array, position: number): void {
    const source = this.#source!;
    if (typeof source !== 'number') target.set(source.subarray(position, position + target.length));
    else if (readSync(source, target, 0, target.length, position) < target.length)
      throw new DamagedSegment('it is cut short');
  }

  #bytes(position: number, length: number): Buffer {
    if (length > this.size - position) throw new DamagedSegment('it is cut short');
    const bytes = Buffer.allocUnsafeSlow(length);
    this.#read(bytes, position);
    return bytes;
  }

  #part<Value>(): Value {
    const frame = this.#bytes(this.#offset, 8);
    const part = this.#bytes(this.#offset + 8, frame.readUInt32LE());
    if (crc32(part) !== frame.readUInt32LE(4)) throw new DamagedSegment('a checksum is wrong');
    this.#offset += 8 + part.length;
    try {
      return deserialize(part) as Value;
    } catch (cause) {
      // A stretch of zeros passes as an empty part, and a later Node may write what this one cannot read.
      throw new DamagedSegment('a part of it cannot be read', { cause });
    }
  }
}

function stampOf({ ino, size, mtimeMs }: { ino: number; size: number; mtimeMs: number }): string {
  return `${ino} ${size} ${mtimeMs}`;
}
