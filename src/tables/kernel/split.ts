// Cuts UTF-8 lines into cells, 16 bytes at a time, for as long as each cell is a plain stretch of the text.
//
// A cell is two u32: its start and its end. A record is four: its first cell, its width, its line, and flags.

const LF: u8 = 10;
const CR: u8 = 13;
const QUOTE: u8 = 34;

export let records: usize = 0;
export let cells: usize = 0;
export let recordCount: i32 = 0;
export let cellCount: i32 = 0;
export let lineCount: i32 = 0;

export function begin(recordsAt: usize, cellsAt: usize): void {
  records = recordsAt;
  cells = cellsAt;
  recordCount = cellCount = lineCount = 0;
}

export function addCell(start: usize, end: usize): void {
  store<u64>(cells + ((<usize>cellCount) << 3), (<u64>start) | ((<u64>end) << 32));
  cellCount++;
}

export function addRecord(firstCell: i32, width: i32, span: i32, flags: i32): void {
  v128.store(records + ((<usize>recordCount) << 4), i32x4(firstCell, width, lineCount, flags));
  recordCount++;
  lineCount += span;
}

/** The first line end, quote or `other` at or after `at`. */
function nextStop(at: usize, other: v128): usize {
  while (true) {
    const bytes = v128.load(at);
    const ends = v128.or(i8x16.eq(bytes, i8x16.splat(LF)), i8x16.eq(bytes, i8x16.splat(CR)));
    const signs = v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.eq(bytes, other));
    const mask = i8x16.bitmask(v128.or(ends, signs));
    if (mask) return at + ctz(mask);
    at += 16;
  }
}

/**
 * Adds a record for each line, and gives the start of the first line that it did not take: one with an escape,
 * a line break in a cell or an irregular quote, or one past a limit. The text must end with a line end.
 */
export function split(
  at: usize,
  end: usize,
  delimiter: u8,
  escape: u8,
  maxRecords: i32,
  maxWidth: i32,
  maxBytes: usize,
): usize {
  const delimiters = i8x16.splat(delimiter);
  const escapes = i8x16.splat(escape);
  while (at < end && recordCount < maxRecords) {
    const first = cells + ((<usize>cellCount) << 3);
    let cell = first;
    let next = at;
    let sign: u8;
    do {
      const quoted = <usize>(load<u8>(next) === QUOTE);
      store<u32>(cell, next + quoted);
      next = nextStop(next + quoted, quoted ? escapes : delimiters);
      if (quoted && load<u8>(next) !== QUOTE) return at;
      store<u32>(cell, next, 4);
      cell += 8;
      sign = load<u8>(next + quoted);
      next += quoted + 1;
    } while (sign === delimiter);
    const width = <i32>((cell - first) >> 3);
    if ((sign !== LF && sign !== CR) || width > maxWidth || next - at > maxBytes) return at;
    addRecord(cellCount, width, 1, 0);
    cellCount += width;
    at = next + <usize>(sign === CR && load<u8>(next) === LF);
  }
  return at;
}
