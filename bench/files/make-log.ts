// Writes a Java service's log, the same on every run: one line in a hundred is an error, half of them with a trace.
import { closeSync, existsSync, openSync, renameSync, writeSync } from 'node:fs';

const ROUTINE = [
  'INFO  [exec-#] c.s.web.Requests - GET /api/orders/# from 10.0.#.# answered 200 in #ms',
  'INFO  [exec-#] c.s.cart.Carts - Cart # of customer # now holds # items',
  'DEBUG [pool-#] c.s.db.Pool - Connection # returned after #ms, # idle',
  'INFO  [mail-#] c.s.mail.Sender - Receipt # queued for delivery',
  'WARN  [exec-#] c.s.web.Limits - Client # is near its quota of # requests',
];
const TRACE = `java.sql.SQLException: lock wait timeout after #ms
${'\tat com.shop.db.Statements.execute(Statements.java:88)\n'.repeat(12)}Caused by: java.net.SocketTimeoutException: read timed out
\t... 12 more`;
const ERRORS = [
  'ERROR [exec-#] c.s.pay.Gateway - Payment # declined with code #',
  `ERROR [exec-#] c.s.order.Orders - Order # could not be saved\n${TRACE}`,
];

export function makeLog(path: string, bytes: number): void {
  if (existsSync(path)) return;
  let state = 1;
  const random = (below: number): number => (state = (state * 48271) % 0x7fffffff) % below;
  const file = openSync(`${path}.part`, 'w');
  for (let written = 0, time = Date.UTC(2024, 4, 1); written < bytes; time += 1000) {
    const stamp = new Date(time).toISOString().replace('T', ' ').slice(0, -1);
    const lines = Array.from({ length: 1000 }, () => {
      const forms = random(100) === 0 ? ERRORS : ROUTINE;
      return `${stamp} ${forms[random(forms.length)].replaceAll('#', () => String(random(5000)))}\n`;
    });
    written += writeSync(file, lines.join(''));
  }
  closeSync(file);
  renameSync(`${path}.part`, path);
}
