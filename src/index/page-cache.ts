// The pages of segments that were read last. It is one ring of bytes, so it has a fixed size and makes no garbage.
// The ring lies in a kernel's memory, where pages are checked.
import { Kernel } from '../text/kernel.js';

/**
 * A search reads about 1 MB of a 150 MB index. A miss costs one read from the system's own cache, which is less than
 * a hit in a ring so large that it leaves the processor's.
 */
const RING_BYTES = 2 * 1024 * 1024;
const MAX_PAGE_BYTES = RING_BYTES / 8;

export class PageCache {
  readonly #kernel = new Kernel();
  readonly #memory: ArrayBufferLike;
  /** A page's ticket is the count of bytes handed out before it. It starts so that 0 is no valid ticket. */
  #next = 2 * RING_BYTES;

  constructor() {
    // The system gives it memory only as it fills. After the ring is room for a page from elsewhere.
    this.#kernel.reserve(RING_BYTES + MAX_PAGE_BYTES);
    this.#memory = this.#kernel.bytes.buffer;
  }

  /** Whether a page of this size may be kept. */
  static takes(bytes: number): boolean {
    return bytes <= MAX_PAGE_BYTES;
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
    return new Uint8Array(this.#memory, this.#kernel.text + (ticket % RING_BYTES), bytes);
  }

  /** Of any bytes, in the ring or not. */
  checksum(bytes: Uint8Array): number {
    const kernel = this.#kernel;
    if (bytes.buffer === this.#memory)
      return kernel.api.checksum(bytes.byteOffset, bytes.byteOffset + bytes.length, 0) >>> 0;
    const spare = kernel.text + RING_BYTES;
    let [sum, at] = [0, 0];
    do {
      const part = bytes.subarray(at, (at += MAX_PAGE_BYTES));
      kernel.bytes.set(part, spare);
      sum = kernel.api.checksum(spare, spare + part.length, sum);
    } while (at < bytes.length);
    return sum >>> 0;
  }
}
