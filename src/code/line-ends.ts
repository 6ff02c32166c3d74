// Says so when a reply's line numbers are all 1 because a file ends its lines in a bare CR.
import type { FileEntry } from '../catalog/file-entry.js';
import { note, type Note } from '../notes/note.js';
import { endsLinesInCr } from '../text/bare-cr.js';
import type { ParsedFiles } from './reading.js';

/** A reply with very many rows on first lines is most likely about minified files, which are costly to read. */
const MAX_FILES = 5;

/** `places` are the last lines of a reply's rows. Only a file whose row ends on its first line is read. */
export async function bareCrNotes(
  reading: ParsedFiles,
  places: readonly { file: FileEntry; line: number }[],
): Promise<Note[]> {
  const files = new Set(places.flatMap(({ file, line }) => (line === 1 ? file : [])));
  for (const file of [...files].slice(0, MAX_FILES))
    if (endsLinesInCr((await reading.text(file)) ?? '')) return [note('bare_cr')];
  return [];
}
