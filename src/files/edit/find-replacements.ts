// Finds the places in one file that a `replace` changes, and the text that each of them gets.
import { DowserError } from '../../base/errors.js';
import { WorkerPool } from '../../pool/worker-pool.js';
import { clip } from '../../text/clip.js';
import type { ExactEdit } from './exact-edits.js';
import { patternMatches, type MatchTask, type PatternMatches } from './pattern-matches.js';
import { patternFor, templateOf, type Replacement } from './replacement.js';
import { findMatches, type Match } from './splice.js';
import type { TextFile } from './text-file.js';

export interface Replacements {
  edits: (Match & ExactEdit)[];
  /** Longer names that contain the word, which `whole_word` left alone. */
  spared: string[];
}

const REGEX_SECONDS = 10;
const SPARED_SHOWN = 3;

const threads = new WorkerPool<{ patternMatches: typeof patternMatches }>('edits');

/** Refuses a bad `old_text` or `new_text` before any file is looked at. */
export function checkReplacement(edit: Replacement): void {
  if (edit.regex || edit.old_text === '') templateOf(edit, patternFor(edit));
}

/** Without `replace_all` the caller wants a unique match, so overlapping matches of plain text are reported too. */
export async function findReplacements(
  { target, bytes, encoding }: TextFile,
  { old_text, new_text, regex, whole_word, replace_all }: Replacement,
  maxBytes: number,
  signal: AbortSignal | undefined,
): Promise<Replacements> {
  const edit = { old_text, new_text, regex, whole_word };
  const task = { path: target.relative, bytes, encoding, edit, maxBytes };
  let found: PatternMatches;
  if (regex) found = await matchInThread(task, signal);
  else if (whole_word) found = patternMatches(task);
  else found = { matches: findMatches(bytes, encoding, old_text, !replace_all), spared: [] };
  // A spread would make each of these objects several times as large as edit-files.ts reckons.
  const edits = found.matches.map(({ start, end, line, crlf, text = new_text }) => ({
    start,
    end,
    line,
    crlf,
    text,
  }));
  return { edits, spared: found.spared };
}

/** A regex can backtrack for ever, so it runs in a worker thread, which can be stopped. */
async function matchInThread(task: MatchTask, cancel: AbortSignal | undefined): Promise<PatternMatches> {
  const timeout = AbortSignal.timeout(REGEX_SECONDS * 1000);
  try {
    return await threads.run('patternMatches', task, {
      signal: cancel ? AbortSignal.any([cancel, timeout]) : timeout,
    });
  } catch (error) {
    cancel?.throwIfAborted();
    // V8 throws a RangeError when backtracking outgrows its stack.
    if (!timeout.aborted && !(error instanceof RangeError)) throw error;
    throw new DowserError(
      'timeout',
      `The regex backtracks too much on ${task.path} to end within ${REGEX_SECONDS} s; avoid nested or overlapping repeats.`,
    );
  }
}

/** A sentence that names the first few of the longer names that `whole_word` left alone. */
export function sparedNote(spared: Iterable<string>): string | undefined {
  const names = [...spared];
  if (names.length === 0) return undefined;
  const shown = names.slice(0, SPARED_SHOWN).map((name) => clip(name, 80));
  return `Longer names were left as they are: ${shown.join(', ')}${names.length > shown.length ? ' and more' : ''}.`;
}
