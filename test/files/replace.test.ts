import { chmodSync, linkSync, statSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findMatches, splice } from '../../src/files/edit/splice.js';
import { runs } from '../support/engine.js';
import { bytes, GBK, numberedLines, sha256, sharedServer, utf16, WRITE } from './support.js';

const ws = sharedServer({}, WRITE);
let files = 0;

/** Replaces in a new file that holds `content`. */
async function replace(content: string | Buffer, old_text: string, new_text: string, args = {}) {
  const path = `file${++files}.txt`;
  ws.box.write({ [path]: content });
  const reply = await ws.server.call('file_operation', {
    action: 'replace',
    path,
    old_text,
    new_text,
    ...args,
  });
  if (reply.isError) expect(sha256(ws.read(path))).toBe(sha256(content));
  return { ...reply, after: ws.read(path) };
}

/** `淺` in GBK. Its second byte is `\`. */
const SHALLOW = Buffer.from([0x9c, 0x5c]);

test.each([
  ['dollar signs', 'a b c', 'b', '$& $$ $1', {}, 'a $& $$ $1 c'],
  ['LF text in a CRLF file', 'a\r\nb\r\nc\r\n', 'a\nb', 'x\ny\nz', {}, 'x\r\ny\r\nz\r\nc\r\n'],
  ['a new line in a CRLF file', 'a\r\nb', 'b', 'b\nc', {}, 'a\r\nb\r\nc'],
  ['text that starts with a line end', 'a\r\nb\r\n', '\nb', '', {}, 'a\r\n'],
  ['mixed line ends', 'a\r\nb\nc\r\n', 'b', 'b\nx', {}, 'a\r\nb\nx\nc\r\n'],
  ['a CR that is spelled out', 'a\r\nb\n', '\r\n', '\n', { replace_all: true }, 'a\nb\n'],
  ['CRLF text in an LF file', 'a\nb\n', 'a\r\nb', 'c', {}, 'c\n'],
  ['a BOM', '\ufeffa = 1', 'a', 'b', {}, '\ufeffb = 1'],
  ['UTF-16', utf16('一\r\nb\r\n'), '一\nb', '二\nc', {}, utf16('二\r\nc\r\n')],
  ['UTF-16BE', utf16('a b').swap16(), 'b', '二', {}, utf16('a 二').swap16()],
  ['a GBK comment', bytes('// ', GBK, '\nint a;'), 'int a', 'long a', {}, bytes('// ', GBK, '\nlong a;')],
  ['GBK text', bytes('// ', GBK), '中文', '淺', { encoding: 'gbk' }, bytes('// ', SHALLOW)],
  ['half a GBK character', bytes(SHALLOW, '\\'), '\\', '/', { encoding: 'gbk' }, bytes(SHALLOW, '/')],
  ['every occurrence', 'aaa a', 'a', 'aa', { replace_all: true }, 'aaaaaa aa'],
])('keeps every other byte: %s', async (_, before, oldText, newText, args, after) => {
  const reply = await replace(before, oldText, newText, args);
  expect(reply.after).toEqual(bytes(after));
  expect(reply.data.sha256).toBe(sha256(bytes(after)));
});

test.each([
  ['two matches', 'x = 1\ny\nx = 1\n', 'x = 1', 'z', {}, /2 times in .*, on lines 1, 3\..*replace_all/],
  ['overlapping matches', 'aaa', 'aa', 'b', {}, /2 times/],
  [
    'other indentation',
    'top\n\tif (a)\n\t\tb();\n',
    '  if (a)\n    b();',
    'z',
    {},
    /white space.*\n2\t\tif \(a\)\n3\t\t\tb\(\);$/,
  ],
  [
    'a typo',
    'one\nconst total = add(a, b);\n',
    'const totl = add(a, b);',
    'z',
    {},
    /nearest text is:\n2\tconst total/,
  ],
  ['nothing alike', 'one\ntwo\n', 'completely different', 'z', {}, /Nothing there is like it/],
  ['empty old_text', 'a', '', 'z', {}, /old_text is empty/],
  ['a misspelled dry_run', 'a', 'a', 'b', { dryRun: true }, /dryRun[^]*dry_run/],
  ["another action's argument", 'a', 'a', 'b', { action: 'delete' }, /takes no old_text or new_text/],
  ['a stale hash', 'a', 'a', 'b', { expected_sha256: sha256('b') }, /changed since it was read/],
  ['a shortened hash', 'a', 'a', 'b', { expected_sha256: sha256('a').slice(0, 8) }, /all 64/],
  ['copied line numbers', 'a\nb\n', '1\ta\n2\tb', 'z', {}, /line numbers that read_file shows/],
  ['LF in a file of bare CRs', 'a\rb\r', 'a\nb', 'z', {}, /bare CR/],
  ['a binary file', 'a\0\0\0', 'a', 'b', {}, /binary/],
  ['UTF-8 into GBK', bytes(GBK, ' a'), 'a', '文', {}, /Pass encoding/],
  ['a match that may be half a character', bytes(SHALLOW, ' '), '\\', '/', {}, /Pass encoding/],
  [
    'a character that the encoding lacks',
    'a',
    'a',
    '文',
    { encoding: 'latin1' },
    /WINDOWS-1252 cannot store/,
  ],
  ['half a surrogate pair', 'a', 'a', '\ud83d', {}, /cannot store/],
  ['too many matches', 'a'.repeat(200_001), 'a', 'b', { replace_all: true }, /over 200000 times/],
  ['a file over the limit', 'a'.repeat(2_100_000), 'a', 'b', {}, /MCP_MAX_FILE_BYTES/],
  [
    'a result over the limit',
    'a'.repeat(100_000),
    'a',
    'b'.repeat(100_000),
    { replace_all: true },
    /MCP_MAX_FILE_BYTES/,
  ],
])('refuses %s', async (_, content, oldText, newText, args, message) => {
  const { isError, text } = await replace(content, oldText, newText, args);
  expect({ isError, text }).toEqual({ isError: true, text: expect.stringMatching(message) });
});

test('a dry run gives the same short diff and changes nothing', async () => {
  const before = numberedLines(50);
  const dry = await replace(before, 'line 20\n', 'twenty\n', { dry_run: true });
  const real = await replace(before, 'line 20\n', 'twenty\n', {
    expected_sha256: sha256(before).toUpperCase(),
  });
  expect(dry.after.toString()).toBe(before);
  expect(dry.text).toMatch(/^Dry run, nothing changed/);
  expect(dry.data.diff).toBe('@@ -18,5 +18,5 @@\n line 18\n line 19\n-line 20\n+twenty\n line 21\n line 22');
  expect(real.text).toContain(dry.data.diff);
});

test('the diff stays short, and shows the change, in a huge line and for thousands of matches', async () => {
  const wide = await replace(`${'x'.repeat(300_000)}old${'y'.repeat(300_000)}`, 'old', 'new');
  expect(wide.data.diff).toMatch(/^-…x+oldy+…\n(?:.*\n)?\+…x+newy+…$/m);
  const many = await replace(numberedLines(20_000), 'line', 'row', { replace_all: true });
  expect(many.text).toMatch(/20000 occurrences[^]*\+row 1\n[^]*first 50 replacements/);
  expect(wide.text.length + many.text.length).toBeLessThan(5000);
});

test.skipIf(process.platform === 'win32')('keeps the mode', async () => {
  ws.box.write({ 'run.sh': 'echo a' });
  chmodSync(ws.box.path('run.sh'), 0o775);
  await ws.server.text('file_operation', { action: 'replace', path: 'run.sh', old_text: 'a', new_text: 'b' });
  expect(statSync(ws.box.path('run.sh')).mode & 0o777).toBe(0o775);
});

test('for any bytes around the matches, only the matches change', () => {
  const filler = fc.array(fc.constantFrom(0, 10, 13, 32, 97, 0xd6, 0xff, 0x24), { maxLength: 12 });
  const inner = fc
    .array(fc.constantFrom('a', '中', '$&', '\n', ' '), { maxLength: 4 })
    .map((parts) => parts.join(''));
  const input = fc.tuple(
    fc.array(filler, { minLength: 2, maxLength: 5 }),
    inner,
    inner,
    fc.constantFrom('\n', '\r\n'),
  );
  const check = ([fillers, oldInner, newInner, lineEnd]) => {
    // With a line break inside it, the match itself shows which line end the new text should have.
    const [oldText, newText] = [`<\n${oldInner}>`, newInner];
    const joined = (text: string) =>
      Buffer.concat(
        fillers.flatMap((part, i) => [bytes(i ? text.replaceAll('\n', lineEnd) : ''), Buffer.from(part)]),
      );
    const before = joined(oldText);
    const matches = findMatches(before, 'utf-8', oldText, false);
    expect(Buffer.concat(splice(before, 'utf-8', matches, newText))).toEqual(joined(newText));
    expect(matches.map((match) => match.line)).toEqual(
      matches.map((match) => before.toString('latin1', 0, match.start).split('\n').length),
    );
  };
  fc.assert(fc.property(input, check), runs(1000));
});

test('in GBK, matches are those of the decoded text', () => {
  const CHARS = {
    淺: SHALLOW,
    中: GBK.subarray(0, 2),
    文: GBK.subarray(2),
    形: Buffer.from([0xd0, 0xce]),
    '\\': '\\',
    a: 'a',
  };
  const char = fc.constantFrom(...Object.keys(CHARS));
  const gbk = (text: string) => bytes(...[...text].map((one) => CHARS[one]));
  const check = (chars: string[], wanted: string) => {
    const before = gbk(chars.join(''));
    const after = splice(before, 'gbk', findMatches(before, 'gbk', wanted, false), 'aa');
    expect(Buffer.concat(after)).toEqual(gbk(chars.join('').replaceAll(wanted, 'aa')));
  };
  fc.assert(fc.property(fc.array(char, { maxLength: 12 }), char, check), runs(500));
});

test.each([
  { action: 'replace', old_text: 'old', new_text: 'new' },
  { action: 'replace', old_text: 'old', new_text: 'new', dry_run: true },
  { action: 'write', content: 'new\n', overwrite: true },
  { action: 'copy', path: 'source.txt', overwrite: true },
])('%j says that it breaks a hard link', async (request) => {
  const path = `linked${++files}.txt`;
  ws.box.write({ [path]: 'old\r\n', 'source.txt': 'new' });
  linkSync(ws.box.path(path), ws.box.path(`${path}.twin`));
  const target = request.path ? { destination: path } : { path };
  const { text, data } = await ws.server.call('file_operation', { ...request, ...target });
  for (const said of [text, data.note]) expect(said).toMatch(/2 hard links.*keep the old contents/);
  expect(String(ws.read(`${path}.twin`))).toBe('old\r\n');
});
