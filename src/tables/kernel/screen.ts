// A prefilter for rows that may be no data: blanks, repeated headers, notes and totals. It flags the unusual
// ones, so that JavaScript need not look at the rest.
import { isDigit, trimmedEnd, trimmedStart } from './bytes';
import { cells, recordCount, records } from './split';

/** How a cell starts. The first three are those of ../csv/screen.ts. */
const BLANK = 1;
const DIGIT = 2;
const OTHER = 4;
const WIDE_SPACE = 8;
const UNUSUAL = 1;

/** A label stands in the first few cells. */
const LABEL_CELLS = 3;
const LABEL_BYTES: usize = 48;
const STEM_BITS = 13;
/** In a slot that two stems share. */
const ANY_STEM = 1;
const STEMS = memory.data(4 << STEM_BITS, 4);

function stemSlot(stem: u32): usize {
  return STEMS + (((stem * 0x9e3779b1) >> (32 - STEM_BITS)) << 2);
}

/** Four bytes that make a row unusual when they stand in its label, in either case. */
export function addStem(bytes: u32): void {
  const stem = bytes | 0x20202020;
  const known = load<u32>(stemSlot(stem));
  store<u32>(stemSlot(stem), known === 0 || known === stem ? stem : ANY_STEM);
}

function holdsStem(at: usize, end: usize): bool {
  for (; at + 4 <= end; at++) {
    const stem = load<u32>(at) | 0x20202020;
    const known = load<u32>(stemSlot(stem));
    if (known !== 0 && (known === stem || known === ANY_STEM)) return true;
  }
  return false;
}

function startOf(cell: usize): i32 {
  const end = load<u32>(cell, 4);
  const start = trimmedStart(load<u32>(cell), end);
  if (start === end) return BLANK;
  const bytes = load<u32>(start);
  const first = bytes & 0xff;
  if (first < 128) return isDigit(first === 45 ? (bytes >> 8) & 0xff : first) ? DIGIT : OTHER;
  const three = bytes & 0xffffff;
  // U+00A0, U+3000 and the BOM.
  return (bytes & 0xffff) === 0xa0c2 || three === 0x8080e3 || three === 0xbfbbef ? WIDE_SPACE : OTHER;
}

function isUsual(first: usize, width: i32, starts: usize, nameLength: usize, nameByte: u8): bool {
  let seen = 0;
  for (let column = 0; column < width; column++) {
    const start = startOf(first + (column << 3));
    if (!(start & load<u8>(starts + column))) return false;
    seen |= start;
  }
  const from = trimmedStart(load<u32>(first), load<u32>(first, 4));
  const length = trimmedEnd(from, load<u32>(first, 4)) - from;
  const likeHeader = !(seen & DIGIT) && length === nameLength && (!length || load<u8>(from) === nameByte);
  const labelEnd = <usize>load<u32>(first + ((min(width, LABEL_CELLS) - 1) << 3), 4);
  return seen !== BLANK && !likeHeader && !holdsStem(from, min(labelEnd, from + LABEL_BYTES));
}

/** `starts` has a byte for each column: the ways in which its cells usually start. The name is the header's first. */
export function screen(width: i32, starts: usize, nameLength: usize, nameByte: u8): void {
  for (let record = records; record < records + ((<usize>recordCount) << 4); record += 16) {
    const first = cells + (load<u32>(record) << 3);
    if (load<i32>(record, 4) !== width || !isUsual(first, width, starts, nameLength, nameByte)) {
      store<u32>(record, load<u32>(record, 12) | UNUSUAL, 12);
    }
  }
}
