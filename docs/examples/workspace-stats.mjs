// A tool built on `context`: it calls Dowser's own tools, passes a path through the guard and reports progress.
//
//   dowser --plugin docs/examples/workspace-stats.mjs call workspace_stats '{"folder": "src"}'
import { stat } from 'node:fs/promises';

const MARKERS = ['TODO', 'FIXME'];

/** @type {import('dowser-mcp').Register} */
export const register = ({ tool, z }) => {
  tool({
    name: 'workspace_stats',
    description: "Counts a folder's files, and its lines marked TODO or FIXME.",
    input: z.object({ folder: z.string().default('.') }),
    annotations: { readOnlyHint: true },
    async run({ folder }, { call, resolve, progress, log }) {
      if (!(await stat(resolve(folder))).isDirectory()) throw new Error(`${folder} is not a folder.`);
      const files = await call('list_files', { subdir: folder, max_results: 1 });
      if (files.isError) return files;

      /** @type {Record<string, unknown>} */
      const stats = { files: files.structuredContent?.total };
      for (const [index, keyword] of MARKERS.entries()) {
        log.info(`Counting ${keyword}`);
        const found = await call('search_text', {
          keyword,
          subdir: folder,
          case_sensitive: true,
          output: 'count',
        });
        if (found.isError) return found;
        stats[keyword] = found.structuredContent?.total;
        progress(index + 1, MARKERS.length);
      }
      return stats;
    },
  });
};
