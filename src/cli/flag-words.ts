// The engine's advice names the arguments of search_text. A person at a terminal needs the flags instead.

/** Whole phrases, so that a path or a keyword quoted in the advice stays as it is. */
const PHRASES: [advice: RegExp, flag: string][] = [
  [/\b([Uu]se) mode:? "literal"/g, '$1 no --regex'],
  [/\bmode:? "(regex|ranked)"/g, '--$1'],
  [/\binclude_ignored: true/g, '--include-ignored'],
  [/\bmultiline: true/g, '-U'],
  [/\bLeave multiline out/g, 'Leave -U out'],
  [/\bLeave case_sensitive out/g, 'Leave -s out'],
  [/\bLeave whole_word out/g, 'Leave -w out'],
  [/\b([Pp]ass) encoding\b/g, '$1 --encoding'],
  [/(?<=^|\b(?:as|a|with|Widen) )subdir(?=[ ,.])/g, 'SUBDIR'],
  [/(?<=\b(?:matches|Widen|or|go in|SUBDIR,) )glob(?=[ ,.])/g, '-g'],
];

/** @example inFlagWords('Try mode: "regex".') === 'Try --regex.' */
export function inFlagWords(advice: string): string {
  return PHRASES.reduce((text, [phrase, flag]) => text.replace(phrase, flag), advice);
}
