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
  },
});
