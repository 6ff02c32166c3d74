// The saved n-gram index. It is renamed into place once whole, and anything doubtful is thrown away.
//
//   "DOWSERIX", then parts: the format's name, the number of segments, and 13 parts for each segment.
//   A part is its length and its CRC-32 (32 bits each, little-endian), then its bytes.
//   A segment's parts: its paths joined by NUL; five 64-bit floats for each file (size, mtime, ctime, inode,
//   and its place in CONTENTS, or -1 for a file to read again); then the 11 arrays of `arraysOf`.
import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, writeFile, type FileHandle } from 'node:fs/promises';
import { endianness } from 'node:os';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { systemCode } from '../../base/errors.js';
import { arraysOf, segmentFrom, type SegmentData } from './segment.js';
import { DEFINITIONS_VERSION } from '../../text/definitions.js';
import { CONTENTS, type Content } from '../../text/chunks.js';
import type { Segment } from './live-segment.js';

const MAGIC = Buffer.from('DOWSERIX');
/** Raise the number with any change to blocks, hashes or layout. Case folding follows the Unicode version. */
const FORMAT = `4 ${DEFINITIONS_VERSION} ${process.versions.unicode} ${endianness()}`;
const FIELDS = 5;
const ARRAYS = 11;
/** No save takes this long, so an older temporary file was left by a process that died. */
const ABANDONED_MS = 10 * 60_000;

export interface SavedFile {
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  ino: number;
  content?: Content;
}

export interface SavedSegment {
  data: SegmentData;
  paths: string[];
  fileAt: (slot: number) => SavedFile;
}

export class DamagedIndex extends Error {}

function bytesOf(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

function partsOf(segment: Segment): Buffer[] {
  const fields = new Float64Array(segment.slots.length * FIELDS).fill(-1);
  segment.slots.forEach((_, slot) => {
    const file = segment.fileAt(slot);
    if (!file?.content || file.young) return;
    fields.set(
      [file.size, file.mtimeMs, file.ctimeMs, file.ino, CONTENTS.indexOf(file.content)],
      slot * FIELDS,
    );
  });
  const paths = Buffer.from(segment.slots.map(({ path }) => path).join('\0'));
  return [paths, ...[fields, ...arraysOf(segment.data)].map(bytesOf)];
}

function* serialise(segments: readonly Segment[]): Generator<Buffer> {
  yield MAGIC;
  const framed = (part: Buffer): Buffer[] => {
    const head = Buffer.alloc(8);
    head.writeUInt32LE(part.length);
    head.writeUInt32LE(crc32(part), 4);
    return [head, part];
  };
  yield* [FORMAT, String(segments.length)].flatMap((text) => framed(Buffer.from(text)));
  for (const segment of segments) yield* partsOf(segment).flatMap(framed);
}

/** Gives the size of the file. The checksums make a flush to disk needless. */
export async function saveIndex(path: string, segments: readonly Segment[]): Promise<number> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await removeAbandoned(dirname(path));
  const temporary = `${path}.${randomUUID()}.saving`;
  try {
    await writeFile(temporary, serialise(segments), { mode: 0o600 });
    const { size } = await stat(temporary);
    await rename(temporary, path);
    return size;
  } finally {
    await rm(temporary, { force: true });
  }
}

async function removeAbandoned(folder: string): Promise<void> {
  for (const name of (await readdir(folder)).filter((each) => each.endsWith('.saving'))) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await rm(join(folder, name), { force: true });
  }
}

class PartReader {
  #position = 0;

  constructor(
    private readonly handle: FileHandle,
    readonly size: number,
  ) {}

  async bytes(length: number): Promise<Buffer> {
    if (length > this.size - this.#position) throw new DamagedIndex('it is cut short');
    const buffer = Buffer.from(new SharedArrayBuffer(length));
    await this.handle.read(buffer, 0, length, this.#position);
    this.#position += length;
    return buffer;
  }

  async part(unit = 1): Promise<Buffer> {
    const head = await this.bytes(8);
    const part = await this.bytes(head.readUInt32LE());
    // A stretch of zeros would pass as empty parts, whose CRC is zero too; the caller checks for those.
    if (crc32(part) !== head.readUInt32LE(4) || part.length % unit !== 0)
      throw new DamagedIndex('a checksum is wrong');
    return part;
  }

  get ended(): boolean {
    return this.#position === this.size;
  }
}

async function readSegment(reader: PartReader): Promise<SavedSegment> {
  const paths = (await reader.part()).toString().split('\0');
  const fields = new Float64Array((await reader.part(8)).buffer);
  const arrays: Uint32Array[] = [];
  while (arrays.length < ARRAYS) arrays.push(new Uint32Array((await reader.part(4)).buffer));
  const data = segmentFrom(arrays);
  const complete = data.blockFile.length === 0 || data.grams.rows.length > 0;
  if (fields.length !== paths.length * FIELDS || data.firstBlock.length !== paths.length + 1 || !complete) {
    throw new DamagedIndex('its parts disagree');
  }
  const fileAt = (slot: number): SavedFile => {
    const at = slot * FIELDS;
    const content = fields[at + 4] < 0 ? undefined : CONTENTS[fields[at + 4]];
    return {
      size: fields[at],
      mtimeMs: fields[at + 1],
      ctimeMs: fields[at + 2],
      ino: fields[at + 3],
      content,
    };
  };
  return { data, paths, fileAt };
}

/** Undefined when nothing was saved. Throws `DamagedIndex` for a file that cannot be trusted. */
export async function loadIndex(
  path: string,
): Promise<{ segments: SavedSegment[]; bytes: number } | undefined> {
  const handle = await open(path).catch((error: unknown) => {
    if (systemCode(error) !== 'ENOENT') throw error;
  });
  if (!handle) return undefined;
  try {
    const reader = new PartReader(handle, (await handle.stat()).size);
    if (!MAGIC.equals(await reader.bytes(MAGIC.length)) || (await reader.part()).toString() !== FORMAT) {
      throw new DamagedIndex('it is of another version');
    }
    const count = parseInt((await reader.part()).toString());
    if (Number.isNaN(count)) throw new DamagedIndex('a part of it is blank');
    const segments: SavedSegment[] = [];
    while (segments.length < count) segments.push(await readSegment(reader));
    if (!reader.ended) throw new DamagedIndex('it goes on past its end');
    return { segments, bytes: reader.size };
  } finally {
    await handle.close();
  }
}
