// Tests on single bytes, and the trimming of ASCII space.

export function isDigit(byte: u32): bool {
  return byte - 48 < 10;
}

export function isLetter(byte: u32): bool {
  return (byte | 32) - 97 < 26;
}

function isSpace(byte: u32): bool {
  return byte <= 32 && (byte === 32 || byte - 9 < 5);
}

export function trimmedStart(start: usize, end: usize): usize {
  while (start < end && inline.always(isSpace(load<u8>(start)))) start++;
  return start;
}

export function trimmedEnd(start: usize, end: usize): usize {
  while (start < end && inline.always(isSpace(load<u8>(end - 1)))) end--;
  return end;
}
