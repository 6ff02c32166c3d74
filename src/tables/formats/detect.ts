// Tells from a file's name and first bytes whether it must be unpacked before it is CSV.

export const SIGNATURE_BYTES = 256;

/** An object that is whole on its first line, or goes on past what was read. Or an array of them, to be refused. */
const JSON_LINE = /^(?:\xef\xbb\xbf)?\s*(?:\{ ?"[^"\n]*" ?:[^\n]*(?:\}\r?\n|$)|\[\s*\{\s*")/;

export function formatOf(name: string, head: Buffer): 'gzip' | 'zip' | 'jsonl' | undefined {
  const start = head.toString('latin1');
  if (start.startsWith('\x1f\x8b')) return 'gzip';
  if (start.startsWith('PK\x03\x04')) return 'zip';
  return /\.(?:jsonl|ndjson)$/i.test(name) || JSON_LINE.test(start) ? 'jsonl' : undefined;
}
