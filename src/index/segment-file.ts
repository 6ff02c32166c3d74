// Reads a segment: one immutable file of an index, which covers some of the files in the workspace.
//
//   "DOWSERSG"
//   the files:  the name of the format and, deflated, each file's path, size and kind of content
//   the head:   the index's own tables, where each section ends, and a checksum for each sector of the body
//   the body:   the sections, each starting at a multiple of eight bytes
//
// The files and the head are each a length and a CRC-32 (32 bits, little-endian), then a value as V8 serialises it.
// The head stays in memory. The body is read a few sectors at a time, and every read is checked. segment-writer.ts
// writes it.
// Nothing here depends on which folder the files lie in: their times and inodes are saved by stamps-file.ts.
import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { deserialize } from 'node:v8';
import { crc32, inflateRawSync } from 'node:zlib';
import { messageOf } from '../base/errors.js';
import { Kernel } from '../text/kernel.js';
import { attempt } from '../workspace/real-path.js';

export const MAGIC = Buffer.from('DOWSERSG');
/**
 * The unit in which the body is read and checksummed. A smaller read is hardly faster, and needs more checksums in
 * memory.
 */
export const SECTOR_BYTES = 2048;
export const SECTORS_AT_ONCE = 64;
/** The most that all the segments of a process keep in memory of their bodies. The Linux kernel's take 19 MB. */
const MAX_HELD_BYTES = 32 * 1024 * 1024;

/** The files of a segment. One string and a few arrays load much faster than many objects. */
export interface FileList {
  /** In path order, joined by NUL. */
  paths: string;
  sizes: Float64Array;
  /** Each file's kind of content, as an index into `CONTENTS`, or -1 if it could not be read. */
  contents: Int8Array;
  /** Whether the segment had no room for more files, so that merging it with others would gain nothing. */
  full: boolean;
}

/** What an index stores for a run of files: small tables that stay in memory, and sections that are read on demand. */
export interface SegmentContents<Tables> {
  tables: Tables;
  sections: Uint8Array[];
}

/** A segment that could not be written, and is kept in memory instead. */
export interface Unsaved {
  bytes: Uint8Array;
  reason: string;
}

/** The memory of a WebAssembly kernel that can compute checksums. */
export interface CheckingKernel {
  bytes: Uint8Array;
  api: { checksum(start: number, end: number, seed: number): number };
}

export interface Head<Tables> {
  tables: Tables;
  sectionEnds: Uint32Array;
  checksums: Int32Array;
}

/** Thrown by whatever finds that a segment cannot be trusted, or can no longer be read. */
export class DamagedSegment extends Error {}

let scratch: Kernel | undefined;
let heldBytes = 0;

export function scratchKernel(bytes: number): Kernel {
  (scratch ??= new Kernel()).reserve(bytes);
  return scratch;
}

export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

export class SegmentFile<Tables> {
  readonly tables: Tables;
  readonly size: number;
  readonly full: boolean;
  /** Called when a read finds damage. */
  onDamage?: (error: unknown) => void;
  readonly #head: Head<Tables>;
  readonly #headBytes: number;
  readonly #stamp?: string;
  /** Where reads come from: a file descriptor, or the bytes of an unsaved segment. Undefined once closed. */
  #source?: number | Uint8Array;
  #files?: FileList;
  #held?: { section: number; bytes: Uint8Array };
  /** Where the next framed part starts; after the head, where the body does. */
  #offset = MAGIC.length;

  /** Throws `DamagedSegment` for a file that cannot be trusted. */
  constructor(
    readonly path: string,
    format: string,
    readonly unsaved?: Unsaved,
  ) {
    const source = (this.#source = unsaved?.bytes ?? openSync(path, 'r'));
    try {
      const stats = typeof source === 'number' ? fstatSync(source) : undefined;
      this.size = stats?.size ?? unsaved!.bytes.length;
      this.#stamp = stats && stampOf(stats);
      if (!MAGIC.equals(this.#bytes(0, MAGIC.length))) throw new DamagedSegment('it is of another version');
      const { list, ...named } = this.#framedPart<{ format: string; list?: Uint8Array }>();
      if (named.format !== format || !list) throw new DamagedSegment('it is of another version');
      this.#files = deserialize(inflateRawSync(list)) as FileList;
      const headStart = this.#offset;
      this.#head = this.#framedPart<Head<Tables>>();
      this.#headBytes = this.#offset - headStart;
      if (this.#offset + this.#head.checksums?.length * SECTOR_BYTES !== this.size)
        throw new DamagedSegment('its length is wrong');
    } catch (error) {
      this.close();
      throw error;
    }
    this.tables = this.#head.tables;
    this.full = this.#files.full;
  }

  /** Returns the list of files and forgets it, since the catalog holds the same paths from then on. */
  takeFiles(): FileList {
    const files = this.#files!;
    this.#files = undefined;
    return files;
  }

  get memoryBytes(): number {
    return this.#headBytes + (this.#held?.bytes.length ?? 0) + (this.unsaved?.bytes.length ?? 0);
  }

  /** Whether the file is still there as it was opened. */
  get intact(): boolean {
    return this.#stamp === undefined || attempt(() => stampOf(statSync(this.path))) === this.#stamp;
  }

  /** Whether the file has a second name, as it has when another workspace borrowed it or lent it. */
  get shared(): boolean {
    return typeof this.#source === 'number' && fstatSync(this.#source).nlink > 1;
  }

  /**
   * Keeps the first `length` bytes of a section in memory from now on, if there is room, and says whether they are kept.
   * A segment can do so for one section. Throws `DamagedSegment`.
   */
  hold(section: number, length: number): boolean {
    if (!this.#held && heldBytes + length <= MAX_HELD_BYTES) {
      const bytes = this.read(section, 0, length)?.slice();
      if (!bytes) throw new DamagedSegment('it cannot be read');
      this.#held = { section, bytes };
      heldBytes += length;
    }
    return this.#held !== undefined;
  }

  /**
   * Reads part of a section into a kernel's memory, and returns the address of its first byte. Whole sectors are read
   * to `address`, which needs room for two more than `length`. Throws `DamagedSegment`.
   */
  readInto(kernel: CheckingKernel, address: number, section: number, offset: number, length: number): number {
    const held = this.#held;
    if (held?.section === section && offset + length <= held.bytes.length) {
      kernel.bytes.set(held.bytes.subarray(offset, offset + length), address);
      return address;
    }
    const start = this.#sectionStart(section) + offset;
    const first = Math.floor(start / SECTOR_BYTES);
    this.#readSectors(kernel, address, first, Math.ceil((start + length) / SECTOR_BYTES));
    return address + start - first * SECTOR_BYTES;
  }

  /**
   * Reads a section, or `length` bytes of it from `offset`. The bytes are valid only until the next read. Returns
   * undefined if the segment is damaged.
   */
  read(section: number, offset = 0, length = Infinity): Uint8Array | undefined {
    length = Math.min(length, this.#head.sectionEnds[section] - this.#sectionStart(section) - offset);
    const kernel = scratchKernel(length + 2 * SECTOR_BYTES);
    return unlessDamaged(
      () =>
        new Uint8Array(
          kernel.bytes.buffer,
          this.readInto(kernel, kernel.text, section, offset, length),
          length,
        ),
    );
  }

  /** Reads the whole body, so that any damage comes to light. */
  verify(): void {
    const kernel = scratchKernel(SECTORS_AT_ONCE * SECTOR_BYTES);
    const sectors = this.#head.checksums.length;
    unlessDamaged(() => {
      for (let first = 0; first < sectors; first += SECTORS_AT_ONCE)
        this.#readSectors(kernel, kernel.text, first, Math.min(first + SECTORS_AT_ONCE, sectors));
    });
  }

  close(): void {
    if (typeof this.#source === 'number') closeSync(this.#source);
    heldBytes -= this.#held?.bytes.length ?? 0;
    this.#source = this.#held = undefined;
  }

  #sectionStart(section: number): number {
    return section > 0 ? roundUp(this.#head.sectionEnds[section - 1], 8) : 0;
  }

  #readSectors({ api, bytes }: CheckingKernel, address: number, first: number, end: number): void {
    if (this.#source === undefined) throw new DamagedSegment('it is closed');
    const { checksums } = this.#head;
    try {
      this.#copy(bytes, address, (end - first) * SECTOR_BYTES, this.#offset + first * SECTOR_BYTES);
      for (let sector = first; sector < end; sector++)
        if (api.checksum(address, (address += SECTOR_BYTES), sector) !== checksums[sector])
          throw new DamagedSegment('a checksum is wrong');
    } catch (cause) {
      this.close();
      this.onDamage?.(cause);
      throw new DamagedSegment(messageOf(cause), { cause });
    }
  }

  #copy(target: Uint8Array, at: number, length: number, position: number): void {
    const source = this.#source!;
    if (typeof source !== 'number') target.set(source.subarray(position, position + length), at);
    else if (readSync(source, target, at, length, position) < length)
      throw new DamagedSegment('it is cut short');
  }

  #bytes(position: number, length: number): Buffer {
    if (length > this.size - position) throw new DamagedSegment('it is cut short');
    const bytes = Buffer.allocUnsafeSlow(length);
    this.#copy(bytes, 0, length, position);
    return bytes;
  }

  #framedPart<Value>(): Value {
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

/** The result of `read`, or undefined if it met a damaged segment. */
export function unlessDamaged<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DamagedSegment) return undefined;
    throw error;
  }
}

function stampOf({ ino, size, mtimeMs }: { ino: number; size: number; mtimeMs: number }): string {
  return `${ino} ${size} ${mtimeMs}`;
}
