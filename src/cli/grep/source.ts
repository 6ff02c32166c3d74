// The bytes of a file or of standard input as they are searched: without a BOM, and decoded where that is asked for.
import { readSync } from 'node:fs';
import { systemCode } from '../../base/errors.js';
import { hasUtf16Bom, hasUtf8Bom } from '../../text/binary.js';
import { whenReady } from './host.js';

/** Gives how many bytes it put there; 0 at the end. */
export type Read = (into: Buffer, at: number, length: number) => number;

export interface Decoder {
  decode(bytes: Uint8Array, options: { stream: boolean }): string;
}

/** What -E said. */
export interface Encoding {
  /** The standard name, `auto` or `none`. */
  name: string;
  /** Present for a standard name. */
  decoder?: () => Decoder;
}

const BOM_BYTES = 3;
const DECODED_AT_ONCE = 8 * 1024;

export async function encodingOf(label: string): Promise<Encoding> {
  if (label === 'auto' || label === 'none') return { name: label };
  const { namedEncoding, TextDecoder } = await import('../../text/codec.js');
  const name = namedEncoding(label);
  return { name, decoder: () => new TextDecoder(name) };
}

export function readerOf(fd: number): Read {
  return (into, at, length) => {
    try {
      return whenReady(() => readSync(fd, into, at, length, null));
    } catch (error) {
      // How Windows reports the end of a pipe.
      if (systemCode(error) === 'EOF') return 0;
      throw error;
    }
  };
}

/** Serves `first`, and then whatever `next` gives, until that is undefined. */
function served(first: Buffer, next: () => Buffer | undefined): Read {
  let held: Buffer | undefined = first;
  return (into, at, length) => {
    while (held?.length === 0) held = next();
    const count = held?.copy(into, at, 0, length) ?? 0;
    held = held?.subarray(count);
    return count;
  };
}

function decoded(read: Read, decoder: Decoder): Read {
  const piece = Buffer.allocUnsafe(DECODED_AT_ONCE);
  let stream = true;
  return served(Buffer.alloc(0), () => {
    if (!stream) return undefined;
    const count = read(piece, 0, piece.length);
    stream = count > 0;
    return Buffer.from(decoder.decode(piece.subarray(0, count), { stream }));
  });
}

/**
 * The first three bytes come by themselves, as in ripgrep, where that decides which lines are searched before a NUL
 * is seen. The text is `plain` when it is the file's own bytes.
 */
export function openText(read: Read, encoding: Encoding): { read: Read; plain: boolean } {
  let head = Buffer.alloc(BOM_BYTES);
  let size = 0;
  for (let count = 1; count > 0 && size < BOM_BYTES; size += count)
    count = read(head, size, BOM_BYTES - size);
  const ended = size < BOM_BYTES;
  head = head.subarray(0, size);
  const sniffs = encoding.name !== 'none' && !ended;
  const utf8 = sniffs && hasUtf8Bom(head);
  const decoder =
    sniffs && hasUtf16Bom(head)
      ? new TextDecoder(head[0] === 0xff ? 'utf-16le' : 'utf-16be')
      : encoding.decoder?.();
  if (utf8) head = head.subarray(BOM_BYTES);
  const rest: Read = (into, at, length) => {
    if (head.length === 0) return ended ? 0 : read(into, at, length);
    const count = head.copy(into, at, 0, length);
    head = head.subarray(count);
    return count;
  };
  return { read: decoder ? decoded(rest, decoder) : rest, plain: !decoder && !utf8 };
}
