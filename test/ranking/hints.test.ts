// The notes after a search that found nothing, and `list_files` with a query, through the built server.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Dowser, type Server } from '../support/server.js';

let dowser: Dowser;
let server: Server;

beforeAll(async () => {
  dowser = new Dowser({
    'src/user_settings.ts':
      'export function loadUserSettings(items) {\n  return items[0] + max_retry_count;\n}\n',
    'docs/guide.md': 'Nothing here.\n',
    'node_modules/pkg/index.js': 'onlyInPackage();\n',
  });
  server = await dowser.serve();
  await server.ready();
});
afterAll(() => dowser.close());

test.each([
  [{ keyword: 'foo.*bar|baz' }, /mode: "regex"/],
  [{ keyword: 'items[0]', mode: 'regex' }, /plain text, at src\/user_settings.ts:2/],
  [{ keyword: 'loadusersettings', case_sensitive: true }, /another letter case, at src\/user_settings.ts:1/],
  [{ keyword: 'loadUser', whole_word: true }, /inside a longer word/],
  [{ keyword: 'loadUser', subdir: 'docs' }, /outside the filter.*subdir/],
  [{ keyword: 'loaduser', extensions: 'md', case_sensitive: true }, /letter case and outside the filter/],
  [{ keyword: 'settings load', mode: 'ranked', subdir: 'docs' }, /outside the filter/],
  [{ keyword: 'load_user_settings' }, /Did you mean loadUserSettings \(src\/user_settings.ts:1\)/],
  [{ keyword: 'userSettingsLoad' }, /Did you mean loadUserSettings/],
  [{ keyword: 'maxRetryCount' }, /Did you mean max_retry_count/],
  [{ keyword: 'user settings' }, /mode: "ranked"/],
  [{ keyword: 'onlyInPackage' }, /not searched: node_modules\./],
])('%j', async (args, note) => {
  const { result, notes } = await server.data('search_text', args);
  expect(result).toEqual([]);
  expect(notes.join('\n')).toMatch(note);
});

test('a swap of two letters is mended wherever it falls', async () => {
  const name = 'max_retry_count';
  for (let at = 0; at < name.length - 1; at++) {
    const keyword = name.slice(0, at) + name[at + 1] + name[at] + name.slice(at + 2);
    expect((await server.data('search_text', { keyword })).notes.join(), keyword).toContain(`mean ${name}`);
  }
});

test('no guess is made without a reason', async () => {
  const { notes } = await server.data('search_text', { keyword: 'a || b(c)', subdir: 'src' });
  expect(notes).toEqual([]);
});

test('list_files takes a half-remembered name', async () => {
  const { result } = await server.data('list_files', { query: 'SetingsUser' });
  expect(result.map(({ path }: any) => path)).toEqual(['src/user_settings.ts']);
});
