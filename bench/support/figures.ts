// Summing up measurements, and showing them.
import { availableParallelism, cpus, totalmem } from 'node:os';

/** By nearest rank; `share` is from 0 to 1. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(Math.ceil(share * values.length) - 1, 0)];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Whole numbers in full, and others to three digits. */
export function figure(value: number): string {
  return Number.isInteger(value) || Math.abs(value) >= 100
    ? Math.round(value).toLocaleString('en-US')
    : value.toPrecision(3);
}

/** Columns of numbers are aligned to the right. */
export function markdownTable(header: string[], rows: (string | number)[][]): string {
  const cells = [header, ...rows].map((row) =>
    row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell.replaceAll('|', '\\|'))),
  );
  const widths = header.map((_, column) => Math.max(3, ...cells.map((row) => row[column]?.length ?? 0)));
  const numeric = header.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  cells.splice(
    1,
    0,
    widths.map((width, column) => (numeric[column] ? ':' : '-').padStart(width, '-')),
  );
  const line = (row: string[]): string =>
    widths.map((width, at) => (row[at] ?? '')[numeric[at] ? 'padStart' : 'padEnd'](width)).join(' | ');
  return cells.map((row) => `| ${line(row)} |`).join('\n');
}

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${availableParallelism()} cores of ${cpus()[0]?.model}, ${memory}, ${process.platform}, Node ${process.versions.node}`;
}
