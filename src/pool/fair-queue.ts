// Hands a few slots to whoever has used them least, so that a long search cannot hold up a short one.

/** One search's account. */
export interface Customer {
  servedMs: number;
}

export class FairQueue {
  readonly #waiting: { customer: Customer; start: () => void }[] = [];

  constructor(private free: number) {}

  async run<T>(customer: Customer, work: () => Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((start) => this.#waiting.push({ customer, start }));
    const started = performance.now();
    try {
      return await work();
    } finally {
      customer.servedMs += performance.now() - started;
      this.#handOn();
    }
  }

  #handOn(): void {
    if (this.#waiting.length === 0) return void this.free++;
    let least = 0;
    this.#waiting.forEach(({ customer }, index) => {
      if (customer.servedMs < this.#waiting[least].customer.servedMs) least = index;
    });
    this.#waiting.splice(least, 1)[0].start();
  }
}
