// The SQL process: takes one job, answers it, and waits to be ended.
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { errorToData } from '../../base/errors.js';
import { openCsvTables } from './csv-tables.js';
import { openDatabaseFile } from './database-file.js';
import type { ChildMessage, QueryJob } from './protocol.js';
import { checkStatement, runStatement } from './statement.js';

export function serveQuery(): void {
  const watchdog = createRequire(import.meta.url).resolve('#workers/sql-watchdog');
  // By now the parent may be dead, and `ppid` that of whoever adopted this process.
  new Worker(watchdog, { workerData: Number(process.argv[2]) }).unref();
  process.on('message', (job: QueryJob) => {
    answer(job).catch((error: unknown) => send({ error: errorToData(error) }));
  });
}

/** Resolves once the message has left, as the event loop will not turn while SQLite works. */
function send(message: ChildMessage): Promise<void> {
  return new Promise((resolve) => process.send?.(message, undefined, undefined, () => resolve()));
}

async function answer({ source, sql, ...limits }: QueryJob): Promise<void> {
  checkStatement(sql);
  const warnings = new Set<string>();
  const db =
    'database' in source
      ? openDatabaseFile(source.database)
      : await openCsvTables(source.tables, sql, warnings, (progress) => send({ progress }));
  await send({ started: true });
  const result = runStatement(db, sql, limits);
  db.close();
  await send({ result: { ...result, warnings: [...result.warnings, ...warnings] } });
}
