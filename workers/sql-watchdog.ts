// The thread that watches over the SQL process from inside.
import { watchProcess } from '../src/tables/sql/watchdog.js';

watchProcess();
