// Works out what a `replace` makes of a file, without changing it.
import { isAscii, isUtf8 } from 'node:buffer';
import type { Stats } from 'node:fs';
import { DowserError } from '../../base/errors.js';
import { WorkerPool } from '../../pool/worker-pool.js';
import { clip } from '../../text/clip.js';
import { fileEncoding, TextDecoder } from '../../text/codec.js';
import type { GuardedPath } from '../../workspace/guard.js';
import { binaryFile, readWhole, withFile } from '../../workspace/open-file.js';
import type { ChangeOptions, EditRules } from './change.js';
import { checkSize } from './checks.js';
import { patternMatches, type PatternMatches, type MatchTask } from './pattern-matches.js';
import { patternFor, templateOf, type Replacement } from './replacement.js';
import { checkUnknownEncoding, findMatches, splice } from './splice.js';

/** A file as it was read, and the matches in it. */
export interface Matched extends PatternMatches {
  target: GuardedPath;
  stats: Stats;
  bytes: Buffer;
  encoding: string;
}

/** A short diff has no room for more. */
export const DIFFED_MATCHES = 50;
const REGEX_SECONDS = 10;
const SPARED_SHOWN = 3;

const threads = new WorkerPool<{ patternMatches: typeof patternMatches }>('edits');

/** Refuses a bad `old_text` or `new_text` before any file is looked at. */
export function checkReplacement(edit: Replacement): void {
  if (edit.regex || edit.old_text === '') templateOf(edit, patternFor(edit));
}

/** With `amongMany`, the `encoding` option is for the legacy files of a folder, and a UTF-8 one stays UTF-8. */
export async function readMatches(
  rules: EditRules,
  target: GuardedPath,
  edit: Replacement,
  { encoding: label, signal }: ChangeOptions,
  amongMany = false,
): Promise<Matched> {
  const file = await withFile(target, async (file) => {
    const encoding = fileEncoding(file.head, label);
    if (!encoding) throw binaryFile(file);
    const bytes = await readWhole(file, rules.maxFileBytes, 'Raise that setting to edit it.');
    const staysUtf8 = amongMany && !isAscii(bytes) && isUtf8(bytes);
    return { target, bytes, stats: file.stats, encoding: staysUtf8 ? 'utf-8' : encoding };
  });
  const { bytes, encoding } = file;
  const { old_text, new_text, regex, whole_word, replace_all } = edit;
  const task = {
    path: target.relative,
    bytes,
    encoding,
    edit: { old_text, new_text, regex, whole_word },
    maxBytes: rules.maxFileBytes,
  };
  if (regex) return { ...file, ...(await inThread(task, signal)) };
  if (whole_word) return { ...file, ...patternMatches(task) };
  return { ...file, matches: findMatches(bytes, encoding, old_text, !replace_all && !amongMany), spared: [] };
}

async function inThread(task: MatchTask, cancel: AbortSignal | undefined): Promise<PatternMatches> {
  const timeout = AbortSignal.timeout(REGEX_SECONDS * 1000);
  try {
    return await threads.run('patternMatches', task, {
      signal: cancel ? AbortSignal.any([cancel, timeout]) : timeout,
    });
  } catch (error) {
    // V8 throws a RangeError when backtracking outgrows its stack.
    if (!timeout.aborted && !(error instanceof RangeError)) throw error;
    throw new DowserError(
      'timeout',
      `The regex backtracks too much on ${task.path} to end within ${REGEX_SECONDS} s; avoid nested or overlapping repeats.`,
    );
  }
}

export function newBytes(rules: EditRules, file: Matched, edit: Replacement, options: ChangeOptions): Buffer {
  const { target, bytes, encoding, matches } = file;
  if (!options.encoding && encoding === 'utf-8')
    checkUnknownEncoding(target.relative, bytes, matches, edit.new_text);
  const pieces = splice(bytes, encoding, matches, edit.new_text);
  const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
  checkSize(rules, target.relative, size);
  return Buffer.concat(pieces);
}

/** The file's text as it is, and with its first matches replaced. */
export function textsToDiff({ bytes, encoding, matches }: Matched, edit: Replacement): [string, string] {
  const decoder = new TextDecoder(encoding);
  const sample = splice(bytes, encoding, matches.slice(0, DIFFED_MATCHES), edit.new_text);
  return [decoder.decode(bytes), decoder.decode(Buffer.concat(sample))];
}

export function sparedNote(files: PatternMatches[]): string | undefined {
  const names = [...new Set(files.flatMap(({ spared }) => spared))];
  if (names.length === 0) return undefined;
  const shown = names.slice(0, SPARED_SHOWN).map((name) => clip(name, 80));
  return `Longer names were left as they are: ${shown.join(', ')}${names.length > shown.length ? ' and more' : ''}.`;
}
