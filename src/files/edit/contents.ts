// The changes to a file's contents: `write` and `replace`.
import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { DowserError } from '../../base/errors.js';
import { encode, fileEncoding, isUtf16, namedEncoding, TextDecoder } from '../../text/codec.js';
import { guardPath, type GuardedPath } from '../../workspace/guard.js';
import { assertRegular, binaryFile, readWhole, withFile } from '../../workspace/open-file.js';
import { putInPlace, writeNew } from './atomic.js';
import {
  exclusively,
  hardLinkNote,
  noting,
  type Change,
  type ChangeOptions,
  type EditRules,
} from './change.js';
import { changedMeanwhile, checkExpected, checkWritable, entryAt, needsOverwrite } from './checks.js';
import { describeNearest } from './nearest.js';
import { shortDiff } from './short-diff.js';
import { checkUnknownEncoding, findMatches, splice, type Match } from './splice.js';

interface Replacement {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

const LISTED_LINES = 20;
/** A short diff has no room for more. */
const DIFFED_MATCHES = 50;

const decode = (bytes: Buffer, encoding: string): string => new TextDecoder(encoding).decode(bytes);

export function writeText(
  rules: EditRules,
  path: string,
  content: string,
  options: ChangeOptions,
): Promise<Change> {
  const encoding = namedEncoding(options.encoding);
  // Without a BOM, UTF-16 passes for binary.
  const bytes = encode(isUtf16(encoding) ? content.replace(/^\ufeff?/, '\ufeff') : content, encoding);
  checkSize(rules, path, bytes.length);
  return exclusively(
    rules,
    options.signal,
    () => [guardPath(rules, path)],
    async (target) => {
      if (/[\\/]$/.test(path)) {
        throw new DowserError(
          'invalid_input',
          `${path} names a folder. Name a file in it; its folders are made too.`,
        );
      }
      const old = await entryAt(target);
      if (old) assertRegular(target.relative, old);
      if (old && !options.overwrite) throw needsOverwrite(target);
      await checkExpected(target, options);
      const before = old ? await textIfSmall(rules, target, options.encoding) : '';
      const losesCrlf = before?.includes('\r\n') && content.includes('\n') && !content.includes('\r\n');
      const change = {
        ...(await save(rules, target, bytes, old, options)),
        created: !old,
        // The caller knows what it wrote, so a diff would only cost tokens.
        ...(options.dry_run && before !== undefined && { diff: await shortDiff(before, content) }),
      };
      return noting(
        change,
        losesCrlf && 'The old file had CRLF line ends and this content has LF; replace keeps them.',
      );
    },
  );
}

export function replaceText(
  rules: EditRules,
  path: string,
  edit: Replacement,
  options: ChangeOptions,
): Promise<Change> {
  if (edit.old_text === '') {
    throw new DowserError(
      'invalid_input',
      'old_text is empty. Give the text to replace, or use action "write".',
    );
  }
  return exclusively(
    rules,
    options.signal,
    () => [guardPath(rules, path)],
    async (target) => {
      const { bytes, encoding, stats } = await withFile(target, async (file) => {
        const encoding = fileEncoding(file.head, options.encoding);
        if (!encoding) throw binaryFile(file);
        const bytes = await readWhole(file, rules.maxFileBytes, 'Raise that setting to edit it.');
        return { bytes, encoding, stats: file.stats };
      });
      await checkExpected(target, options);
      const before = decode(bytes, encoding);
      const matches = findMatches(bytes, encoding, edit.old_text, !edit.replace_all);
      checkMatches(target.relative, before, matches, edit);
      if (!options.encoding && encoding === 'utf-8')
        checkUnknownEncoding(target.relative, bytes, matches, edit.new_text);

      const pieces = splice(bytes, encoding, matches, edit.new_text);
      checkSize(
        rules,
        target.relative,
        pieces.reduce((sum, piece) => sum + piece.length, 0),
      );
      const after = Buffer.concat(pieces);
      const sample = Buffer.concat(splice(bytes, encoding, matches.slice(0, DIFFED_MATCHES), edit.new_text));
      const diff = await shortDiff(before, decode(sample, encoding));
      return noting(
        { ...(await save(rules, target, after, stats, options)), replacements: matches.length, diff },
        after.equals(bytes)
          ? 'new_text is the same as old_text, so the file stays as it was.'
          : matches.length > DIFFED_MATCHES && `The diff covers the first ${DIFFED_MATCHES} replacements.`,
      );
    },
  );
}

function checkMatches(path: string, text: string, matches: Match[], edit: Replacement): void {
  if (matches.length === 0) {
    const garbled = text.includes('\ufffd')
      ? ' If the file is not UTF-8, pass encoding, such as "gb18030".'
      : '';
    throw new DowserError(
      'not_found',
      `old_text is not in ${path}.${garbled} ${describeNearest(text, edit.old_text)}`,
    );
  }
  if (matches.length === 1 || edit.replace_all) return;
  const lines = [...new Set(matches.map((match) => match.line))];
  const listed = lines.slice(0, LISTED_LINES).join(', ') + (lines.length > LISTED_LINES ? ' and more' : '');
  throw new DowserError(
    'conflict',
    `old_text occurs ${matches.length} times in ${path}, on line${lines.length > 1 ? 's' : ''} ${listed}. ` +
      'Add the text around one of them to make it unique, or pass replace_all: true.',
  );
}

function checkSize({ maxFileBytes }: EditRules, path: string, bytes: number): void {
  if (bytes <= maxFileBytes) return;
  throw new DowserError(
    'limit',
    `${path} would have ${bytes} bytes, over the limit of ${maxFileBytes} (MCP_MAX_FILE_BYTES). Write less, or raise it.`,
  );
}

function textIfSmall(
  rules: EditRules,
  path: GuardedPath,
  label: string | undefined,
): Promise<string | undefined> {
  return withFile(path, async ({ head, stats, handle }) => {
    const encoding = fileEncoding(head, label);
    return encoding && stats.size <= rules.maxFileBytes
      ? decode(await handle.readFile(), encoding)
      : undefined;
  });
}

async function save(
  rules: EditRules,
  target: GuardedPath,
  bytes: Buffer,
  old: Stats | undefined,
  { dry_run, signal }: ChangeOptions,
): Promise<Change> {
  if (old) await checkWritable(target);
  const change = noting({ path: target.relative, bytes: bytes.length }, hardLinkNote(target, old));
  if (dry_run) return change;
  await putInPlace(rules, target.absolute, async (scratch) => {
    await writeNew(scratch, bytes, old);
    // Editors and shells take no lock of ours, so look once more at the last moment.
    const now = await entryAt(target);
    if (now?.ino !== old?.ino || now?.size !== old?.size || now?.mtimeMs !== old?.mtimeMs) {
      throw changedMeanwhile(target, 'another program wrote it during this call');
    }
    signal?.throwIfAborted();
  });
  return { ...change, sha256: createHash('sha256').update(bytes).digest('hex') };
}
