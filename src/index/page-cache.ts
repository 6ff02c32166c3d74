// The pages of segments that were read last. It is one ring of bytes, so it has a fixed size and makes no garbage.

/** A search reads about 1 MB of a 150 MB index. A miss costs one read from the system's own cache. */
const RING_BYTES = 8 * 1024 * 1024;

export class PageCache {
  /** The system gives it memory only as it fills. */
  readonly #ring = Buffer.allocUnsafeSlow(RING_BYTES);
  /** A page's ticket is the count of bytes handed out before it. It starts so that 0 is no valid ticket. */
  #next = 2 * RING_BYTES;

  /** Whether a page of this size may be kept. */
  static takes(bytes: number): boolean {
    return bytes <= RING_BYTES / 8;
  }

  holds(ticket: number): boolean {
    return this.#next - ticket <= RING_BYTES;
  }

  /** Makes room by overwriting the oldest pages, and gives the new page's ticket. */
  reserve(bytes: number): number {
    const left = RING_BYTES - (this.#next % RING_BYTES);
    const ticket = this.#next + (bytes > left ? left : 0);
    // Aligned, so that a page can be read as words.
    this.#next = ticket + ((bytes + 7) & ~7);
    return ticket;
  }

  page(ticket: number, bytes: number): Uint8Array {
    return new Uint8Array(this.#ring.buffer, ticket % RING_BYTES, bytes);
  }
}
