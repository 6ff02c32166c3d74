// The workspace that a front serves, which may be swapped while it runs. A call keeps the one that it began with.
import { DowserError } from '../base/errors.js';
import type { Settings } from '../config/settings.js';
import type { Engine } from '../engine/api.js';

export interface Workspace {
  settings: Settings;
  engine: Engine;
}

/** A workspace, or why there is none. */
export type Served = Workspace | DowserError;

export class WorkspaceSlot {
  /** The workspace of the latest call. */
  latest?: Workspace;
  #served?: Promise<Served>;
  #closed = false;
  readonly #calls = new Set<Promise<unknown>>();
  #retiring: Promise<unknown> = Promise.resolve();

  /** Takes over the engines that it is given. A function is asked only if a call comes before the first swap. */
  constructor(private readonly first: Workspace | (() => Served)) {
    if (typeof first !== 'function') this.#served = Promise.resolve(first);
  }

  /** Waits for a swap that is under way, and throws while no workspace is served. */
  use<Result>(work: (workspace: Workspace) => Result | Promise<Result>): Promise<Result> {
    this.#served ??= Promise.resolve((this.first as () => Served)());
    const call = this.#served.then((served) =>
      served instanceof DowserError ? Promise.reject(served) : work((this.latest = served)),
    );
    this.#calls.add(call);
    return call.finally(() => this.#calls.delete(call));
  }

  /** Calls from now on get what `choose` gives, which may be what it was given. `choose` must not reject. */
  swap(choose: (current?: Served) => Served | Promise<Served>): void {
    if (this.#closed) return;
    const [before, calls] = [Promise.resolve(this.#served), [...this.#calls]];
    this.#served = before.then(choose);
    const retired = Promise.all([before, this.#served, Promise.allSettled(calls)]).then(([old, next]) =>
      old === next ? undefined : release(old),
    );
    this.#retiring = Promise.allSettled([this.#retiring, retired]);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await release(await this.#served);
    await this.#retiring;
  }
}

async function release(served?: Served): Promise<void> {
  if (!(served instanceof DowserError)) await served?.engine.close();
}
