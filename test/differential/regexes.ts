// Random regexes over the whole of ripgrep's syntax, and texts that they often match.
import fc from 'fast-check';

const split = (text: string) => text.trim().split(/\s+/);
const one = (text: string) => fc.constantFrom(...split(text));
const joined = (part, minLength: number, maxLength: number, glue = '') =>
  fc.array(part, { minLength, maxLength }).map((parts) => parts.join(glue));
const inOrder = (...parts) => fc.tuple(...parts).map((all) => all.join(''));
const weighted = (...pairs) => fc.oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const sometimes = (part, rarity = 3) => weighted([rarity, fc.constant('')], [1, part]);

const letter = fc.constantFrom(...'aaabbcABkKsSx1 _-,:#&~<éÉαΣςſ\u212aßǅ中😀');
const word = one('foo Foo bar abc αβγ été 12 -12- mask');
const escape = one(String.raw`
  \. \- \# \& \~ \/ \" \[ \] \^ \{ \} \\ \t \r \a \f \v \x61 \x4B \x{3b1} \u00e9 \u{4e2d} \U0001F600 \U{17f} \x20
  \xCE \xB1 \xE9 \xC3 \xFF \x80 \xE4 \xF0 \x{CE} \x{FFFD}`);
const named = one(String.raw`
  \w \W \d \D \s \S \w \W \d \s \pL \PL \pN \pl \p{Lu} \P{Ll} \p{Lt} \p{Greek} \p{han} \p{sc=Latin} \p{Script:grek}
  \p{scx=Hani} \p{gc!=L} \P{sc!=Greek} \p{uppercaseletter} \p{Is_Lower} \p{white-space} \p{Any} \p{ascii} \p{Emoji}
  \p{punct} \p{Sc} \p{LC} \p{Cf} \p{Assigned} \p{alpha} \p{XID_Start}`);
const range = one(
  String.raw`a-c b-d A-Z a-z 0-9 J-l α-ω À-ÿ \x00-\x7F \x80-\xFF \x{100}-\x{ffff} \xC0-\xDF +-- 一-龥`,
);
const posix = one('[:alpha:] [:^alpha:] [:upper:] [:^lower:] [:punct:] [:space:] [:word:] [:ascii:] [:foo:]');
const edge = one(String.raw`^ $ ^ $ \b \b \B \A \z \< \> \b{start} \b{end} \b{start-half} \b{end-half}`);
const flags = one('i i -i -i m -m s x x -x -u -u -u u U R i-u sU x-i mR');
const count = fc.oneof(
  one('* + ? * + ? {2} {0} {1,} {0,1} {1,2} {2,3} {0,}'),
  fc.constantFrom('{ 2 }', '{1 , 2}', ' +'),
);
const noise = fc.constantFrom(
  ...'[]{}()|*?^-\\ ',
  '#a\n',
  '\\n',
  '\\ ',
  '\\p{ L u }',
  '\\x 6 1',
  '\\b{2}',
  '( ?i)',
);

const { regex } = fc.letrec((tie) => {
  const nested = (leaf, branch) => fc.oneof({ maxDepth: 2, depthIdentifier: 'regex' }, leaf, leaf, branch);
  const member = weighted(
    [4, letter],
    [4, range],
    [2, named],
    [1, escape],
    [2, posix],
    [1, one('] - ^ -- . ~')],
  );
  const members = joined(nested(member, tie('bracket')), 1, 3);
  const atom = weighted(
    [8, letter],
    [4, word],
    [2, escape],
    [3, named],
    [3, edge],
    [2, one('.')],
    [4, tie('bracket')],
  );
  const opening = fc.oneof(
    one('( (?: (?P<a.b> (?<名>'),
    flags.map((each) => `(?${each}:`),
  );
  const repeat = inOrder(count, sometimes(one('? ? ? + * {2}')));
  const piece = inOrder(nested(atom, inOrder(opening, tie('regex'), one(')'))), sometimes(repeat, 2));
  const branch = joined(weighted([30, piece], [4, flags.map((each) => `(?${each})`)], [1, noise]), 1, 3);
  return {
    bracket: inOrder(one('[ [ [^'), members, sometimes(inOrder(one('&& -- ~~'), members), 2), one(']')),
    regex: weighted(
      [6, branch],
      [2, joined(branch, 2, 3, '|')],
      [1, joined(sometimes(branch, 1), 2, 3, '|')],
    ),
  };
});

export const specs = fc.record({
  keyword: inOrder(sometimes(flags.map((each) => `(?${each})`)), regex),
  regex: fc.constant(true),
  caseSensitive: fc.boolean(),
  wholeWord: fc.constantFrom(false, false, false, true),
  multiline: fc.constantFrom(false, false, false, true),
});

const ASCII = [...'aaabbcdABkKsSx12   _-,:#&~<.[]^{}\t', 'foo', 'FOO', 'bar', 'abc', '-12-', 'mask'];
const SPACED = [...ASCII, ...'éÉαΑΣσςſ\u212aßẞǅǆ😀٣€Î±\u0301\u00a0\u200d\ufffd', 'αβγ', 'été'];

function linesOf(pieces: (string | Buffer)[], end = '\n'): Buffer {
  const lines = fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 6 }), { seed: 7, numRuns: 40 });
  return Buffer.concat([...lines, []].flatMap((line) => [...line, end]).map((piece) => Buffer.from(piece)));
}

export const TEXTS = {
  ascii: Buffer.concat([linesOf(ASCII), Buffer.from('aab foo')]),
  spaced: linesOf(SPACED),
  // Without the characters that make the needles stand down.
  plain: linesOf([...ASCII, ...'éÉαΣ', 'αβγ', 'été']),
  chinese: linesOf([...'ab1 中文中ひ，α']),
  broken: linesOf([...'abk1 é', 'foo', ...[0xe9, 0xff, 0xce].map((byte) => Buffer.of(byte))]),
  crlf: linesOf([...'aab é\r', 'foo'], '\r\n'),
};
