// What a reply says about itself: its coverage, and notes on whatever was left out.
import { counted } from '../../text/amounts.js';
import { clip } from '../../text/clip.js';
import { isAsciiText } from '../../text/fold.js';
import type { Coverage, SearchRequest } from '../api.js';
import type { Query, Searchable } from '../verify/query.js';
import type { Scope } from '../../catalog/scope.js';

export function coverageOf({ indexer }: Searchable, scope: Scope, request: Partial<SearchRequest>): Coverage {
  const { files_in_scope, skipped } = scope.tally();
  // Such files are searched as they are, which is right for ASCII.
  const asciiKeyword =
    isAsciiText(request.keyword ?? '') && !(request.mode === 'regex' && /\\[pPuUx]/.test(request.keyword!));
  if (request.encoding || asciiKeyword) delete skipped.not_utf8;
  return { files_in_scope, files_read: 0, skipped, index: indexer.state };
}

/** A sentence to follow "there is no such file", when that may be due to the ignore rules. */
export function ignoredAdvice({ ignored_files, ignored_dirs }: Coverage['skipped']): string {
  return ignored_files || ignored_dirs
    ? ' Ignored files are left out; pass include_ignored: true to take them in.'
    : '';
}

export function emptyScopeNote({ subdir = '.', glob, extensions }: Partial<SearchRequest>): string {
  const filters = Object.entries({ glob, extensions })
    .filter(([, value]) => value?.length)
    .map(([name, value]) => `${name} ${clip(JSON.stringify(value), 300)}`);
  const place = subdir === '.' ? 'the workspace' : clip(subdir, 300);
  return filters.length > 0
    ? `No file in ${place} matches ${filters.join(' and ')}, so nothing was searched. Widen the filter.`
    : `There is no file to search in ${place}.`;
}

export function notesOn(query: Query, { files_in_scope, skipped }: Coverage): string[] {
  const { scanner, unreadable, options, engine } = query;
  const [someUnreadable] = unreadable;
  const notes = [
    scanner.timedOut &&
      `Partial results: the search timed out after ${options.timeoutMs / 1000} s. ` +
        (scanner.stuckOn
          ? `The regex backtracks too much on ${clip(scanner.stuckOn, 300)}; avoid nested or overlapping repeats.`
          : 'Narrow it with subdir, glob or a longer literal.'),
    skipped.not_utf8 &&
      `${counted(skipped.not_utf8, 'file')} in scope could not be read as UTF-8. To search such files, pass encoding, such as "gb18030".`,
    skipped.unreadable &&
      `${skipped.unreadable} of the files or folders in scope could not be read` +
        `${someUnreadable ? `, such as ${clip(someUnreadable.path, 300)}` : ''}. Check their permissions and names.`,
    skipped.too_large &&
      `${counted(skipped.too_large, 'file')} went unsearched for size. Name a file over 1 GB as subdir to search it.` +
        (query.oversized.size > 0
          ? ' A file over 256 MB cannot be searched across lines or in another encoding.'
          : ''),
    files_in_scope === 1 &&
      skipped.binary &&
      'The file is binary. If it is UTF-16 without a BOM, pass encoding "utf-16le".',
    ...capNotes(engine),
  ];
  return notes.filter((note) => typeof note === 'string');
}

export function capNotes({ indexer, catalog }: Searchable): string[] {
  const notes = [
    indexer.capped &&
      'The index is at its memory cap, so some files are scanned, which is slower. Raise DOWSER_INDEX_BYTES.',
    catalog.files.overflows &&
      `The workspace is past the cap of ${catalog.options.maxFiles} files, so the rest are scanned live, which is slower. Raise DOWSER_MAX_FILES.`,
  ];
  return notes.filter((note) => note !== false);
}
