// Opens a user's database so that nothing in it changes and nothing appears beside it.
import { existsSync } from 'node:fs';
import type Database from 'better-sqlite3';
import { DowserError } from '../../base/errors.js';
import { openSqlite, sqlitePath } from '../../base/sqlite.js';
import { withFileBytes } from '../../workspace/file-bytes.js';
import { addFunctions } from './functions.js';

const MAGIC = 'SQLite format 3\0';
/** This byte of the header is 2 in write-ahead mode. */
const READ_VERSION = 19;

export function openDatabaseFile(path: string): Database.Database {
  const header = withFileBytes(path, undefined, (bytes) => bytes.read(0, 100));
  if (header.length > 0 && header.toString('latin1', 0, MAGIC.length) !== MAGIC) {
    throw new DowserError(
      'invalid_input',
      'The file is not a SQLite database, or is an encrypted one. For CSV files, use csv_query.',
    );
  }
  // Even a read-only connection creates the -wal and -shm files of a write-ahead database, and leaves them.
  // If both are there, it shares them with their owner. With no log, the file alone is the database. A log
  // without its index, as in a copy, is indexed in memory, which SQLite does under an exclusive lock: here a
  // lock that is never really taken. The engine checks afterwards that nobody wrote meanwhile.
  const hasLog = existsSync(`${path}-wal`);
  const logAlone = hasLog && !existsSync(`${path}-shm`);
  const noLocks = process.platform === 'win32' ? 'win32-none' : 'unix-none';
  const query = logAlone ? `?vfs=${noLocks}` : header[READ_VERSION] === 2 && !hasLog ? '?immutable=1' : '';
  // Escaped whole, a path reaches SQLite as it is, be it on a drive, on a share or behind the prefix for long ones.
  const db = openSqlite(`file:${encodeURIComponent(sqlitePath(path))}${query}`, { readonly: true });
  if (logAlone) db.pragma('locking_mode = EXCLUSIVE');
  addFunctions(db);
  return db;
}
