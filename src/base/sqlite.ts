// The one place that loads SQLite, whose binary may be missing or built for another Node.
//
// Two releases of better-sqlite3 are optional dependencies, so that neither can fail an install. Release 13 carries
// its binaries, and npm leaves it out on Node 20. Release 12 downloads or compiles one, for everywhere else:
// 12.9 is the last that has a download for Node 20.
import { createRequire } from 'node:module';
import { toNamespacedPath } from 'node:path';
import type Database from 'better-sqlite3';
import { DowserError } from './errors.js';

const require = createRequire(import.meta.url);

/** Loading release 13 under an older Node-API crashes the process. */
const PACKAGES = [...(Number(process.versions.napi) >= 10 ? ['better-sqlite3-13'] : []), 'better-sqlite3'];
/** Windows' limit of 260, less room for the names of a journal. */
const MAX_PLAIN_PATH = 240;

interface Loaded {
  name: string;
  Sqlite: typeof Database;
}

/** The package, or why there is none. */
let loaded: Loaded | DowserError | undefined;

function load(): Loaded | DowserError {
  const causes: unknown[] = [];
  for (const name of PACKAGES) {
    try {
      const Sqlite = require(name) as typeof Database;
      // The binary is looked for only when a database is opened.
      new Sqlite(':memory:').close();
      return { name, Sqlite };
    } catch (cause) {
      causes.push(cause);
    }
  }
  // From a lock file, npm runs node-gyp for release 13 needlessly, and drops the package if that fails.
  const remedy =
    PACKAGES.length > 1
      ? 'Install Dowser again under this Node, with --ignore-scripts and without --omit=optional'
      : 'Install Dowser again under Node 22.14 or later, which needs no compiler, or under this Node with ' +
        "npm's scripts on, so that better-sqlite3 can download or compile its binary";
  return new DowserError(
    'unavailable',
    `This needs SQLite, which is not built for this Node (${process.version}). ${remedy}. ` +
      'Then run "dowser stop", and restart the client.',
    { cause: new AggregateError(causes) },
  );
}

export function hasSqlite(): boolean {
  return !((loaded ??= load()) instanceof DowserError);
}

/** Without SQLite, throws an error that says what to do. */
export function requireSqlite(): Loaded {
  if ((loaded ??= load()) instanceof DowserError) throw loaded;
  return loaded;
}

/** An absolute path as SQLite needs it. Node adds Windows' prefix for long paths only in its own calls. */
export function sqlitePath(path: string): string {
  return path.length > MAX_PLAIN_PATH ? toNamespacedPath(path) : path;
}

/** `file` is an absolute path, a `file:` URI, or empty for a temporary database. */
export function openSqlite(file: string, options?: Database.Options): Database.Database {
  return new (requireSqlite().Sqlite)(file.startsWith('file:') ? file : sqlitePath(file), options);
}
