import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // test/cluster/run.js starts the nodes that the checks need.
    include: ['test/**/*.test.ts', ...(process.env.CLUSTER_NODES ? ['test/**/*.check.ts'] : [])],
    // Most tests start real processes, which a loaded machine delays.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
