// Pages of the code tools' lists. A cursor is a count of the items already given.
import { jsonBytes, listRoom, takeWithin } from '../base/budget.js';
import { openCursor, sealCursor } from '../base/cursor.js';
import type { CodeList, CodeRequest } from './api.js';

/** What `listRoom` leaves for notes, less their wording. */
const NOTES_BYTES = 500;

export class Paging {
  readonly offset: number;
  readonly size: number;
  /** The bytes that a page's items may take. A caller who chose its size gets all that a reply can hold. */
  readonly room: number;
  readonly #identity: unknown;

  constructor(request: CodeRequest, usualSize: number) {
    const { cursor, max_results: size = usualSize } = request;
    const chosen = Object.entries(request).filter(
      ([key]) => !['cursor', 'max_results', 'timeout_ms'].includes(key),
    );
    this.#identity = chosen.sort(([a], [b]) => (a < b ? -1 : 1));
    this.offset = cursor ? Number(openCursor(this.#identity, cursor)[0]) : 0;
    this.size = size;
    this.room = request.unbounded ? Infinity : listRoom(size === Infinity ? size : request.max_results);
  }

  get end(): number {
    return this.offset + this.size;
  }

  /** `items` starts at the offset.  */
  page<Item>(items: readonly Item[], frame: Omit<CodeList<Item>, 'result'>): CodeList<Item> {
    const room = this.room - Math.max(0, jsonBytes(frame.notes) - NOTES_BYTES);
    const result = takeWithin(items.slice(0, this.size), room);
    const given = this.offset + result.length;
    const goesOn = result.length > 0 && given < frame.total;
    return { result, ...frame, ...(goesOn && { next_cursor: sealCursor(this.#identity, [given]) }) };
  }
}
