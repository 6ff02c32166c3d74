// The changes to a file's contents: `write` and `replace`.
import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { DowserError } from '../../base/errors.js';
import { encode, fileEncoding, isUtf16, namedEncoding, TextDecoder } from '../../text/codec.js';
import { guardPath, type GuardedPath } from '../../workspace/guard.js';
import { assertRegular, withFile } from '../../workspace/open-file.js';
import { putInPlace, writeNew } from './atomic.js';
import {
  exclusively,
  hardLinkNote,
  noting,
  type EditOutcome,
  type ChangeOptions,
  type EditRules,
} from './change.js';
import {
  checkExpected,
  checkSize,
  checkUntouched,
  checkWritable,
  entryAt,
  needsOverwrite,
} from './checks.js';
import { describeNearest } from './nearest.js';
import type { Replacement } from './replacement.js';
import {
  checkReplacement,
  DIFFED_MATCHES,
  newBytes,
  readMatches,
  sparedNote,
  textsToDiff,
  type Matched,
} from './rewrite.js';
import { shortDiff } from './short-diff.js';

const LISTED_LINES = 20;

const decode = (bytes: Buffer, encoding: string): string => new TextDecoder(encoding).decode(bytes);

export function writeText(
  rules: EditRules,
  path: string,
  content: string,
  options: ChangeOptions,
): Promise<EditOutcome> {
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
): Promise<EditOutcome> {
  checkReplacement(edit);
  return exclusively(
    rules,
    options.signal,
    () => [guardPath(rules, path)],
    async (target) => {
      const file = await readMatches(rules, target, edit, options);
      const { bytes, matches, stats } = file;
      await checkExpected(target, options);
      checkMatches(file, edit);
      const after = newBytes(rules, file, edit, options);
      const diff = await shortDiff(...textsToDiff(file, edit));
      return noting(
        {
          ...(await save(rules, target, after, stats, options)),
          files: 1,
          replacements: matches.length,
          diff,
        },
        sparedNote([file]),
        after.equals(bytes)
          ? 'new_text is the same as old_text, so the file stays as it was.'
          : matches.length > DIFFED_MATCHES && `The diff covers the first ${DIFFED_MATCHES} replacements.`,
      );
    },
  );
}

function checkMatches(file: Matched, edit: Replacement): void {
  const {
    matches,
    target: { relative: path },
  } = file;
  if (matches.length === 0) {
    const text = decode(file.bytes, file.encoding);
    const garbled = text.includes('\ufffd')
      ? ' If the file is not UTF-8, pass encoding, such as "gb18030".'
      : '';
    const advice = edit.regex
      ? 'A regex is matched line by line, unless it holds \\n.'
      : edit.whole_word && text.includes(edit.old_text)
        ? 'It is only a part of longer words there. Leave whole_word out to change those.'
        : describeNearest(text, edit.old_text);
    throw new DowserError('not_found', `old_text is not in ${path}.${garbled} ${advice}`);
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
): Promise<EditOutcome> {
  if (old) await checkWritable(target);
  const change = noting({ path: target.relative, bytes: bytes.length }, hardLinkNote(target, old));
  if (dry_run) return change;
  await putInPlace(rules, target.absolute, async (scratch) => {
    await writeNew(scratch, bytes, old);
    await checkUntouched(target, old);
    signal?.throwIfAborted();
  });
  return { ...change, sha256: createHash('sha256').update(bytes).digest('hex') };
}
