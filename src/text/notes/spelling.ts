// How advice names an argument: as a tool takes it, or as the command line does.

export const TOOL_SPELLING = {
  search: 'search_text',
  ask: 'find_code',
  subdir: 'subdir',
  glob: 'glob',
  extensions: 'extensions',
  changed: 'changed',
  also: 'also',
  without: 'without',
  encoding: 'encoding',
  caseSensitive: 'case_sensitive',
  wholeWord: 'whole_word',
  multiline: 'multiline',
  multilineOn: 'multiline: true',
  includeIgnored: 'include_ignored: true',
  literal: 'mode "literal"',
  regex: 'mode: "regex"',
  ranked: 'mode: "ranked"',
};

export type Spelling = typeof TOOL_SPELLING;

export const FLAG_SPELLING: Spelling = {
  search: 'dowser search',
  ask: 'dowser ask',
  subdir: 'SUBDIR',
  glob: '-g',
  extensions: '-g',
  changed: '--changed',
  also: '--also',
  without: '--without',
  encoding: '--encoding',
  caseSensitive: '-s',
  wholeWord: '-w',
  multiline: '-U',
  multilineOn: '-U',
  includeIgnored: '--include-ignored',
  literal: 'no --regex',
  regex: '--regex',
  ranked: '--ranked',
};
