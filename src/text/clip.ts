// Cutting strings without splitting a code point.

/** `index`, moved back by one if it falls inside a surrogate pair. */
export function codePointBoundary(text: string, index: number): number {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** The longest start of `text` that takes at most `maxBytes` of UTF-8. */
export function headWithin(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes))).read);
}

/** At most `max` UTF-16 units of `text`, ending in `…` when something was cut. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, codePointBoundary(text, max - 1))}…`;
}
