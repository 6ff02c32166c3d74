// `replace` in every file of a folder.
import { jsonBytes, takeWithin } from '../../base/budget.js';
import { DowserError } from '../../base/errors.js';
import { byteSize, counted } from '../../text/amounts.js';
import { explained } from '../../workspace/failures.js';
import { guardPath, type GuardedPath } from '../../workspace/guard.js';
import {
  exclusively,
  hardLinkNote,
  noting,
  type EditOutcome,
  type ChangeOptions,
  type EditRules,
} from './change.js';
import { checkWritable } from './checks.js';
import type { Replacement } from './replacement.js';
import { checkReplacement, newBytes, readMatches, sparedNote, textsToDiff, type Matched } from './rewrite.js';
import { shortDiff } from './short-diff.js';
import { HalfDone, replaceTogether, type Rewrite } from './together.js';

/** What a search of the folder found. */
export interface Candidates {
  paths: string[];
  /** Says what the search left out. */
  note?: string;
  partial?: true;
}

/** Each is synced to the disk, which must end within a call's deadline. */
export const MAX_FILES = 2000;
/** Old and new contents are both held until the last file is in place. */
const MAX_BYTES = 512 * 1024 * 1024;
const MATCH_BYTES = 100;
/** For a dry run, its counts, one file's diff, and the counts after a change. A rename should cost a model few tokens. */
const ROOM = { preview: 1750, counts: 1300, file: 400, done: 200 };

/** `find` is called under the lock, so that it sees the changes that were asked for before this one. */
export async function replaceAcross(
  rules: EditRules,
  folder: string,
  edit: Replacement,
  options: ChangeOptions,
  find: () => Promise<Candidates>,
): Promise<EditOutcome> {
  checkReplacement(edit);
  const path = folder || '.';
  let found: Candidates;
  const resolve = async (): Promise<GuardedPath[]> => {
    found = await find();
    if (found.paths.length <= MAX_FILES) return found.paths.map((each) => guardPath(rules, each));
    throw new DowserError(
      'limit',
      `old_text is in over ${MAX_FILES} files. Take them in parts, by path or glob.`,
    );
  };
  try {
    return await exclusively(rules, options.signal, resolve, async (...targets) => {
      const read = await readAll(rules, targets, edit, options);
      const notes = [sparedNote(read), found.note];
      if (read.every(({ matches }) => matches.length === 0)) {
        const absent = `old_text is in no file of ${path}; letter case counts.`;
        throw new DowserError('not_found', [absent, ...notes].filter(Boolean).join(' '));
      }
      const files = read.filter(({ bytes, after }) => !after.equals(bytes));
      if (!options.dry_run) await replaceTogether(rules, files, options.signal);
      const linked = files.find(({ stats }) => stats.nlink > 1);
      return noting(
        { path, ...(await summaryOf(files, edit, options)), ...(found.partial && { partial: true }) },
        files.length === 0 && 'new_text is the same as old_text, so the files stay as they were.',
        linked && hardLinkNote(linked.target, linked.stats),
        ...notes,
      );
    });
  } catch (error) {
    if (!(error instanceof DowserError) || error instanceof HalfDone) throw error;
    throw new DowserError(error.code, `${error.message} No file is changed.`, { cause: error });
  }
}

async function readAll(
  rules: EditRules,
  targets: GuardedPath[],
  edit: Replacement,
  options: ChangeOptions,
): Promise<(Matched & Rewrite)[]> {
  const files: (Matched & Rewrite)[] = [];
  let held = 0;
  for (const target of targets) {
    options.signal?.throwIfAborted();
    const file = await readOne(rules, target, edit, options);
    files.push(file);
    held += file.bytes.length + file.after.length + MATCH_BYTES * file.matches.length;
    if (held > MAX_BYTES) {
      const reason = `This change would take over ${byteSize(MAX_BYTES)} of memory.`;
      throw new DowserError('limit', `${reason} Take it in parts, by path or glob.`);
    }
  }
  return files;
}

async function readOne(
  rules: EditRules,
  target: GuardedPath,
  edit: Replacement,
  options: ChangeOptions,
): Promise<Matched & Rewrite> {
  try {
    const file = await readMatches(rules, target, edit, options, true);
    const after = file.matches.length > 0 ? newBytes(rules, file, edit, options) : file.bytes;
    if (!after.equals(file.bytes)) await explained(`edit ${target.relative}`, () => checkWritable(target));
    return { ...file, after };
  } catch (error) {
    if (!(error instanceof DowserError)) throw error;
    const where = error.message.includes(target.relative) ? '' : `${target.relative}: `;
    throw new DowserError(
      error.code,
      `${where}${error.message} A glob that starts with ! leaves a file out.`,
      {
        cause: error,
      },
    );
  }
}

async function summaryOf(
  files: (Matched & Rewrite)[],
  edit: Replacement,
  { dry_run }: ChangeOptions,
): Promise<Omit<EditOutcome, 'path'>> {
  const counts = files.map(({ target, matches }) => [target.relative, matches.length] as const);
  const by_file = Object.fromEntries(takeWithin(counts, dry_run ? ROOM.counts : ROOM.done));
  const summary = {
    files: files.length,
    replacements: counts.reduce((sum, [, count]) => sum + count, 0),
    bytes: files.reduce((sum, { after }) => sum + after.length, 0),
    by_file,
    written: counts.map(([path]) => path),
  };
  if (!dry_run) return summary;
  const parts: string[] = [];
  let room = ROOM.preview - jsonBytes(by_file);
  for (const file of files) {
    const diff = await shortDiff(...textsToDiff(file, edit), {
      context: 0,
      bytes: Math.min(room, ROOM.file),
    });
    const part = `--- ${file.target.relative}\n${diff}`;
    room -= jsonBytes(part);
    if (room < 0 && parts.length > 0) break;
    parts.push(part);
  }
  const rest = files.length - parts.length;
  if (rest > 0) parts.push(`(The diff leaves out ${counted(rest, 'file')}. A narrower path shows them.)`);
  return { ...summary, diff: parts.join('\n') };
}
