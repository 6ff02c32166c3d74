import { expect, test } from 'vitest';
import { bytes, GBK, sharedServer, utf16 } from './support.js';

const GUIDE = `---
title: Guide
---
# Guide

\`\`\`sh
# not a heading
\`\`\`

<!--
# nor this
-->
## Linux
### Install
apt
## The \`--fast\` flag
### Install
npm

安装说明
----
中文
`;
const OUTLINE =
  'Outline:\n4\t# Guide\n13\t## Linux\n14\t### Install\n16\t## The `--fast` flag\n17\t### Install\n20\t## 安装说明\n';

const ws = sharedServer({ 'guide.md': GUIDE });
const read = (file_path: string, args = {}) => ws.server.text('read_markdown', { file_path, ...args });
const refusal = (file_path: string, args = {}) => ws.server.error('read_markdown', { file_path, ...args });

test.each([
  ['plain.md', GUIDE],
  ['windows.md', `\ufeff${GUIDE.replaceAll('\n', '\r\n')}`],
  ['wide.md', utf16(GUIDE)],
])('%s gives the real headings, then the text', async (name, content) => {
  ws.box.write({ [name]: content });
  expect(await read(name)).toBe(`${OUTLINE}\nLines 1-22 of 22:\n${GUIDE.trimEnd()}`);
});

test.each([
  ['## LINUX', '13-15'],
  ['Linux > Install', '14-15'],
  ['L17', '17-19'],
  ['#the---fast-flag', '16-19'],
  ['安装', '20-22'],
])('the section %j is lines %s', async (section, range) => {
  const [first, last] = range.split('-').map(Number);
  const text = GUIDE.split('\n')
    .slice(first - 1, last)
    .join('\n');
  expect(await read('guide.md', { section })).toBe(`${OUTLINE}\nLines ${range} of 22:\n${text}`);
});

test('an unknown or ambiguous section shows the choices', async () => {
  expect(await refusal('guide.md', { section: 'Install' })).toMatch(
    /fits 2 sections[^]*14\t### Install\n17\t### Install/,
  );
  expect(await refusal('guide.md', { section: 'not a heading' })).toMatch(/no section[^]*13\t## Linux/);
});

test('a long document is cut at a line, and says where to go on', async () => {
  const lines = Array.from({ length: 6000 }, (_, i) => `${i % 100 ? '##' : '#'} Heading on line ${i + 1}`);
  ws.box.write({ 'long.md': lines.join('\n') });
  const text = await read('long.md');
  const [, last, next] = /line (\d+)\n\[Cut here.*start_line=(\d+)\]$/.exec(text)!;
  expect(Number(next)).toBe(Number(last) + 1);
  expect(text).toContain('5901\t# Heading on line 5901\n[5940 more headings are left out.]');
});

test('lines that end in a bare CR are named as the cause', async () => {
  ws.box.write({ 'mac.md': GUIDE.replaceAll('\n', '\r') });
  expect(await refusal('mac.md')).toMatch(/bare CR/);
  expect(await ws.server.text('read_file', { file_path: 'mac.md' })).toMatch(/bare CR/);
});

test('a legacy encoding must be named, and a huge file is refused', async () => {
  ws.box.write({ 'gbk.md': bytes('# ', GBK), 'huge.md': 'a'.repeat(2_100_000) });
  ws.box.write({ 'dense.md': '- a\n'.repeat(120_000) });
  expect(await refusal('dense.md')).toMatch(/too many blocks/);
  expect(await refusal('gbk.md')).toMatch(/not valid UTF-8. Pass encoding/);
  expect(await read('gbk.md', { encoding: 'gbk' })).toContain('1\t# 中文');
  expect(await refusal('huge.md')).toMatch(/MCP_MAX_FILE_BYTES.*read_file/);
});
