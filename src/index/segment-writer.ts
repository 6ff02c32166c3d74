// Writes a segment, in the layout that segment-file.ts describes. It is written under another name, and renamed into
// place when whole.
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { serialize } from 'node:v8';
import { crc32, deflateRawSync } from 'node:zlib';
import { messageOf } from '../base/errors.js';
import { renamePatientlySync } from '../base/rename.js';
import { attempt } from '../workspace/real-path.js';
import {
  MAGIC,
  roundUp,
  scratchKernel,
  SECTOR_BYTES,
  SECTORS_AT_ONCE,
  type FileList,
  type Head,
  type SegmentContents,
  type Unsaved,
} from './segment-file.js';
import { writeStamps } from './stamps-file.js';

function framed(value: unknown): Buffer[] {
  const [frame, part] = [Buffer.alloc(8), serialize(value)];
  frame.writeUInt32LE(part.length);
  frame.writeUInt32LE(crc32(part), 4);
  return [frame, part];
}

/** The checksum of each sector of the bytes that the parts make when joined. They fill their last sector. */
function sectorChecksums(parts: Uint8Array[]): Int32Array {
  const room = SECTORS_AT_ONCE * SECTOR_BYTES;
  const { api, bytes, text } = scratchKernel(room);
  const checksums: number[] = [];
  let held = 0;
  const flush = (): void => {
    for (let at = text; at < text + held; at += SECTOR_BYTES)
      checksums.push(api.checksum(at, at + SECTOR_BYTES, checksums.length));
    held = 0;
  };
  for (const part of parts) {
    for (let done = 0; done < part.length;) {
      const piece = part.subarray(done, (done += room - held));
      bytes.set(piece, text + held);
      if ((held += piece.length) === room) flush();
    }
  }
  flush();
  return Int32Array.from(checksums);
}

/** Saves a segment and its stamps. It needs no flush to disk, since the checksums reveal a write that was lost. */
export function writeSegment(
  path: string,
  { format, files, stamps }: { format: string; files: FileList; stamps: Float64Array },
  { tables, sections }: SegmentContents<unknown>,
): Unsaved | undefined {
  let end = 0;
  const sectionEnds = Uint32Array.from(sections, ({ length }) => (end = roundUp(end, 8) + length));
  const body = sections.flatMap((section) => [section, new Uint8Array(-section.length & 7)]);
  body.push(new Uint8Array(roundUp(end, SECTOR_BYTES) - roundUp(end, 8)));
  const head: Head<unknown> = { tables, sectionEnds, checksums: sectorChecksums(body) };
  const list = deflateRawSync(serialize(files), { level: 1 });
  const parts = [MAGIC, ...framed({ format, list }), ...framed(head), ...body];
  const temporary = `${path}.saving`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(temporary, 'w', 0o600);
    try {
      for (const part of parts) writeFileSync(descriptor, part);
    } finally {
      closeSync(descriptor);
    }
    writeStamps(path, stamps);
    renamePatientlySync(temporary, path);
    return undefined;
  } catch (error) {
    attempt(() => rmSync(temporary, { force: true }));
    return { bytes: Buffer.concat(parts), reason: messageOf(error) };
  }
}
