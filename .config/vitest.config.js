import { defineConfig } from 'vitest/config';

const { CLUSTER_NODES, FAULT_REPORT } = process.env;

export default defineConfig({
  test: {
    // The checks are for test/cluster/run.js, which starts their nodes, and for test/faults/run.js.
    include: ['test/**/*.test.ts', ...(CLUSTER_NODES || FAULT_REPORT ? ['test/**/*.check.ts'] : [])],
    // Most tests start real processes, which a loaded machine delays.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // Loading the MCP SDK again for each file would take a tenth of the run. So a test puts back what it stubs.
    isolate: false,
    // The built product runs as Node loads it, and not through Vite's slower module runner.
    server: { deps: { external: [/\/dist\//] } },
  },
});
