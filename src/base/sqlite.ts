// The one place that loads SQLite, whose binary may be missing or built for another Node.
import { createRequire } from 'node:module';
import type Database from 'better-sqlite3';
import { DowserError } from './errors.js';

const require = createRequire(import.meta.url);

/** The package, or why it cannot be used. */
let loaded: typeof Database | DowserError | undefined;

function load(): typeof Database | DowserError {
  try {
    const Sqlite = require('better-sqlite3') as typeof Database;
    // The binary is looked for only when a database is opened.
    new Sqlite(':memory:').close();
    return Sqlite;
  } catch (cause) {
    return new DowserError(
      'unavailable',
      'This needs SQLite, which is not built for this Node. Run "npm rebuild better-sqlite3" where Dowser is ' +
        'installed, then "dowser stop", and restart the client.',
      { cause },
    );
  }
}

export function hasSqlite(): boolean {
  return !((loaded ??= load()) instanceof DowserError);
}

/** Without SQLite, throws an error that says what to do. */
export function requireSqlite(): typeof Database {
  if ((loaded ??= load()) instanceof DowserError) throw loaded;
  return loaded;
}

export function openSqlite(file: string, options?: Database.Options): Database.Database {
  return new (requireSqlite())(file, options);
}
