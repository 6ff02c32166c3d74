// Writes rows as strict CSV.
import { closeSync, openSync, writeFileSync } from 'node:fs';

const FLUSH_CHARS = 2 ** 20;

export function writeCsv(path: string, rows: Iterable<string[]>): void {
  const fd = openSync(path, 'w');
  try {
    // The BOM says that this is text, whatever the cells hold.
    let text = '\ufeff';
    for (const cells of rows) {
      text += `${cells.map((cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(',')}\n`;
      if (text.length < FLUSH_CHARS) continue;
      writeFileSync(fd, text);
      text = '';
    }
    writeFileSync(fd, text);
  } finally {
    closeSync(fd);
  }
}
