// The first file of every pool's thread. piscina loads it with `require`, and Node 20 aborts the whole process when a
// thread is ended while it `require`s an ES module. So this file is CommonJS, and imports the real entry.
const entry = process.getBuiltinModule('node:worker_threads').workerData as string;

export = import('../src/base/packed.js')
  .then(({ PROGRAMS, runPacked }) =>
    entry in PROGRAMS ? runPacked(entry as keyof typeof PROGRAMS) : import(`#workers/${entry}`),
  )
  .then((jobs) => (jobs as { default: unknown }).default);
