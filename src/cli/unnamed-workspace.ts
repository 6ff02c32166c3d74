// Chooses the workspace of a server on stdio that was not given one: the current folder, or its client's roots.
import { isDeepStrictEqual } from 'node:util';
import { DowserError } from '../base/errors.js';
import { say } from '../base/stderr.js';
import { namedRoots } from '../config/roots.js';
import type { Settings } from '../config/settings.js';
import { holds, realFolder, refusalUnlessNamed } from '../config/workspace-folder.js';
import type { RootsListener } from '../mcp/roots.js';
import { WorkspaceSlot, type Served } from '../tools/workspace-slot.js';
import { openWorkspace } from './open.js';

/** How long the current folder's engine waits for a client to speak. It may be a folder that nobody wants indexed. */
const WARM_UP_MS = 1500;

export class UnnamedWorkspace {
  readonly slot: WorkspaceSlot;
  /** Set for as long as nothing could be served. */
  refusal?: DowserError;
  #roots: string[] = [];

  constructor(private readonly settings: Settings) {
    this.refusal = refusalUnlessNamed(settings.workspace);
    this.slot = new WorkspaceSlot(() => this.#serve());
    setTimeout(() => this.follow(Promise.resolve(undefined)), WARM_UP_MS).unref();
  }

  readonly follow: RootsListener = (folders) =>
    this.slot.swap(async (current) => {
      this.#roots = (await folders)?.flatMap((folder) => realFolder(folder) ?? []) ?? this.#roots;
      return this.#serve(current);
    });

  #serve(current?: Served): Served {
    const here = this.settings.workspace;
    const inRoot = this.#roots.some((root) => holds(root, here));
    const choices = inRoot ? [here, ...this.#roots] : [...this.#roots, here];
    const usable = this.#roots.filter((folder) => !refusalUnlessNamed(folder));
    const named = namedRoots(usable);
    const folders = Object.values(named);
    const roots = folders.length > 1 ? named : {};
    // Roots inside another are served through that one.
    const outer = folders.length === 1 && new Set(usable).size > 1 ? folders[0] : undefined;
    const workspace = outer ?? choices.find((folder) => !refusalUnlessNamed(folder));
    if (workspace === undefined) {
      const refusal = refusalUnlessNamed(here)!;
      if (!(current instanceof DowserError)) say(refusal.message);
      return refusal;
    }
    this.refusal = undefined;
    const settings = { ...this.settings, workspace, roots };
    if (current && !(current instanceof DowserError) && isDeepStrictEqual(current.settings, settings))
      return current;
    if (folders.length > 1) say(`Serving the client's roots ${folders.join(', ')}`);
    else if (workspace !== here) say(`Serving the client's root ${workspace}`);
    return openWorkspace(settings, true);
  }
}
