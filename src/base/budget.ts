// How large a reply may be. Hosts count bytes or tokens, and a Chinese character is three bytes.

/** The most UTF-8 that a tool's reply may hold, as text and again as JSON. */
export const REPLY_BYTES = 30_000;
/** A list's page stays under this unless the caller chose its size. */
export const PAGE_BYTES = 8000;

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** The first items that fit into `room` as a JSON list. Always one, so that paging moves on. */
export function takeWithin<Item>(items: readonly Item[], room: number): Item[] {
  const over = items.findIndex((item) => (room -= jsonBytes(item) + 1) < 0);
  return items.slice(0, over < 0 ? undefined : Math.max(1, over));
}

/** The room for a list's items, once its cursor, counts and notes are in. */
export function listRoom(chosenSize: number | undefined): number {
  return chosenSize === undefined ? PAGE_BYTES - 1200 : REPLY_BYTES - 4500;
}
