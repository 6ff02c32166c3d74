// The thread that watches over the SQL process from inside.
import { watchProcess } from '../src/pool/sql/watchdog.js';

watchProcess();
