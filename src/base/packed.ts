// Loads the programs that .config/pack.js has packed for a quick start. V8 passes over bytecode that another
// version of it made, and compiles the source instead.

// An `import` of one of Node's modules would load all that it loads on demand.
const { readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const { Script } = process.getBuiltinModule('node:vm');

export const PROGRAMS = {
  cli: 'src/cli/start',
  grep: 'src/cli/grep/start',
  daemon: 'src/daemon/start',
  search: 'workers/search',
  runaway: 'workers/runaway',
  ngram: 'workers/ngram',
};

export type Program = keyof typeof PROGRAMS;

const FOLDER = new URL('../../packed/', import.meta.url);
const requirePackage = createRequire(import.meta.url);
const parts = new Map<string, object>();

const loader = {
  urlOf: (path: string): string => new URL(path, FOLDER).href,
  resolve: (name: string): string => import.meta.resolve(name),
  json: (name: string): unknown => requirePackage(fileURLToPath(new URL(name, FOLDER))),
  import: (name: string): Promise<unknown> => import(name),
};

function load(name: string): unknown {
  if (!name.startsWith('./')) return requirePackage(name);
  if (parts.has(name)) return parts.get(name);
  const filename = fileURLToPath(new URL(name, FOLDER));
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: readFileSync(`${filename}.cache`),
  });
  const exports = {};
  parts.set(name, exports);
  try {
    (script.runInThisContext() as (...given: unknown[]) => void)(exports, load, loader);
  } catch (error) {
    parts.delete(name);
    throw error;
  }
  return exports;
}

/** Runs a program, and gives what it exports. */
export function runPacked(program: Program): unknown {
  return load(`./${program}.js`);
}
