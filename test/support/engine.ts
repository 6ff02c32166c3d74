// The built engine in the test's own process, for property tests that make thousands of calls.
import { createLocalEngine } from '../../dist/src/engine/local-engine.js';
import { worded } from '../../dist/src/text/notes/note.js';
import type { Sandbox } from './workspace.js';

const quiet = () => undefined;

export function openEngine(sandbox: Sandbox, settings: object = {}, background = true) {
  const warnings: unknown[] = [];
  const log = { debug: quiet, info: quiet, warn: (line: unknown) => warnings.push(line), error: quiet };
  const defaults = { rankedIndexBytes: 0, indexBytes: 2 ** 31, maxFiles: 1e6, csvCacheBytes: 2 ** 24 };
  const engine: any = createLocalEngine(
    { workspace: sandbox.root, cacheDir: sandbox.cache, ...defaults, ...settings },
    { log, background },
  );
  return {
    warnings,
    call: (method: string, request: object = {}) =>
      engine.call(method, request).then((reply: any) => (reply?.notes?.[0]?.code ? worded(reply) : reply)),
    close: () => engine.close(),
    /** Every result of a search, page after page. */
    async all(request: object) {
      const results: any[] = [];
      let cursor: string | undefined;
      do {
        const page = await engine.call('search', { max_results: 1000, ...request, cursor });
        results.push(...page.result);
        cursor = page.next_cursor;
      } while (cursor);
      return results;
    },
  };
}

export const places = (results: any[]) => results.map(({ path, line }) => `${path}:${line}`);

/** The number of runs of a property, which FUZZ_RUNS raises for a long check. */
export const runs = (usual: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? 20261225),
  numRuns: Number(process.env.FUZZ_RUNS ?? usual),
});
