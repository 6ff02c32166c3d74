// The first file of every pool's thread. piscina loads it with `require`, and Node 20 aborts the whole process when a
// thread is ended while it `require`s an ES module. So this file is CommonJS, and imports the real entry.
const entry = process.getBuiltinModule('node:worker_threads').workerData as string;

export = import(entry).then((jobs: { default: unknown }) => jobs.default);
