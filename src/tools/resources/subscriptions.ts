// Tells subscribers when a resource changes, by asking for its version twice a second. Polling a few paths
// costs next to nothing, needs no watches beside the engine's, and survives renames and deleted folders.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { DowserError, messageOf } from '../../base/errors.js';
import type { Registry } from '../registry.js';
import type { ToolContext } from '../tool.js';

const POLL_MS = 500;
/** Hundreds of subscriptions are each polled less often, or they would take a whole core. */
const MS_PER_URI = 10;
/** Different URIs, over all the clients of one process. */
export const MAX_SUBSCRIBED_URIS = 500;

type Listener = (uri: string) => void;
type Version = (context: ToolContext) => unknown;

export class Subscriptions {
  readonly #byUri = new Map<string, Set<{ listener: Listener }>>();
  readonly #closed = new AbortController();

  constructor(private readonly registry: Registry) {
    setMaxListeners(MAX_SUBSCRIBED_URIS, this.#closed.signal);
  }

  /** Gives the function that ends the subscription. A listener that is added twice hears of a change once. */
  add(uri: string, version: Version, listener: Listener): () => void {
    let holders = this.#byUri.get(uri);
    if (!holders) {
      if (this.#byUri.size >= MAX_SUBSCRIBED_URIS) {
        throw new DowserError(
          'limit',
          `${MAX_SUBSCRIBED_URIS} resources are subscribed to already. End some first.`,
        );
      }
      this.#byUri.set(uri, (holders = new Set()));
      void this.#poll(uri, version, holders);
    }
    const holder = { listener };
    holders.add(holder);
    return () => {
      if (holders.delete(holder) && holders.size === 0) this.#byUri.delete(uri);
    };
  }

  close(): void {
    this.#byUri.clear();
    this.#closed.abort();
  }

  async #poll(uri: string, version: Version, holders: Set<{ listener: Listener }>): Promise<void> {
    const live = (): boolean => this.#byUri.get(uri) === holders;
    let last = await this.#ask(version);
    while (
      await sleep(Math.max(POLL_MS, MS_PER_URI * this.#byUri.size), undefined, { ref: false }).then(live)
    ) {
      const now = await this.#ask(version);
      if (now === last) continue;
      last = now;
      for (const listener of new Set([...holders].map((holder) => holder.listener))) listener(uri);
    }
  }

  /** A failure counts as a version: a resource that can no longer be read has changed. */
  async #ask(version: Version): Promise<string> {
    try {
      // Polls take no place among the calls, or many subscriptions would crowd those out.
      return JSON.stringify(await this.registry.withContext({}, this.#closed.signal, version));
    } catch (error) {
      return messageOf(error);
    }
  }
}
