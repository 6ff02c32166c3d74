// A plain scan, written without any of the product's code, and generators of texts and queries for it to judge.
import fc from 'fast-check';

const W = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`;
const CJK = String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]`;

export const WORDS = [
  ...[
    'lock',
    'Lock',
    'LOCK',
    'loc\u212a',
    'mask',
    'ma\u017fk',
    'unlock',
    'get_user',
    'getUser',
    'x',
    'ab',
    'abc',
  ],
  ...['été', 'ÉTÉ', 'ΟΔΟΣ', 'οδος', 'straße', 'STRA\u1e9eE', 'İı', '\u2126m', 'ωm', '𐐀𐐨', '😀', '٣'],
  ...[
    '调度器',
    '进程',
    '内存管理',
    '12',
    '0xff',
    '->',
    '(',
    ')',
    ';',
    '.',
    '-',
    '\0',
    ' ',
    ' ',
    ' ',
    '\t',
    '\u3000',
  ],
];

export const line = fc.array(fc.constantFrom(...WORDS), { maxLength: 7 }).map((words) => words.join(''));

/** Filler moves the interesting lines onto the edges of 16 KB blocks and of the 192 KB reads. */
const filler = fc
  .tuple(fc.constantFrom(0, 0, 0, 0, 8000, 16_300, 196_500), fc.nat(120), fc.constantFrom(40, 3000))
  .map(([size, more, width]) =>
    size ? `${'='.repeat(width - 1)}\n`.repeat(size / width) + '='.repeat((size % width) + more) : '',
  );

const ascii = line.map((text) => text.replace(/[^ -~]/gu, ''));

export const text = fc
  .tuple(fc.boolean(), fc.constantFrom('\n', '\n', '\r\n'), fc.boolean())
  .chain(([plain, eol, closed]) =>
    fc
      .array(fc.tuple(filler, fc.array(plain ? ascii : line, { maxLength: 12 })), {
        minLength: 1,
        maxLength: 3,
      })
      .map((parts) => parts.map(([pad, lines]) => pad + lines.join(eol)).join(eol) + (closed ? eol : '')),
  )
  // Two NULs are still text.
  .map((content) =>
    content.replace(/(\0[^\0]*\0)([^]*)/, (_, kept, rest) => kept + rest.replaceAll('\0', '')),
  );

/** A regex as a user types it, and the same for JavaScript. */
type Both = [typed: string, plain: string];

const escape = (word: string) => word.replace(/[().]/g, '\\$&').replace('\0', '\\x00');
const same = (source: string): Both => [source, source];
const CLASSES: Both[] = [
  ['.', '[^\\n]'],
  ['\\w', W],
  ['\\W', `[^${W.slice(1)}`],
  ['\\d', '\\p{Nd}'],
  ['\\s', '\\p{White_Space}'],
  ['\\S', '\\P{White_Space}'],
  ['[[:alpha:]]', '[A-Za-z]'],
  ['\\p{Han}', '\\p{Script=Han}'],
  ['[\\w&&[^a-m]]', `(?:(?![a-m])${W})`],
  ['[^\\W\\d]', `(?:(?!\\p{Nd})${W})`],
  ['\\-', '-'],
  ...['[a-f]', '[ks]', '[^a]', '[éa]', '[0-9]', '[调进]', '[Ll]', 'k', 's', 'o', 'ω'].map(same),
];
const ANCHORS: Both[] = [
  ['^', '(?<=^|\\n)'],
  ['$', '(?=$|\\n)'],
  ['\\b', `(?:(?<=${W})(?!${W})|(?<!${W})(?=${W}))`],
];
const both = (parts: Both[], join: (sources: string[]) => string) =>
  [0, 1].map((side) => join(parts.map((part) => part[side]))) as Both;

const word = fc.constantFrom(...WORDS.map(escape).map(same));
const charClass = fc.constantFrom(...CLASSES);
const quantifier = fc.constantFrom('?', '*', '+', '{2}', '{1,3}', '+?');
const repeat = (body: fc.Arbitrary<Both>) =>
  fc.tuple(body, quantifier).map(([part, times]) => both([part], ([source]) => `(?:${source})${times}`));
const sequence = (part: fc.Arbitrary<Both>) =>
  fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => both(parts, (all) => all.join('')));
const choice = (part: fc.Arbitrary<Both>) =>
  fc
    .array(part, { minLength: 2, maxLength: 10 })
    .map((parts) => both(parts, (all) => `(?:${all.join('|')})`));
const look = fc
  .tuple(fc.constantFrom('=', '!', '<=', '<!'), fc.oneof(word, charClass))
  .map(([kind, part]) => both([part], ([source]) => `(?${kind}${source})`));
// One level of repeats only: the referee backtracks.
const simple = fc.oneof(word, word, word, charClass, fc.constantFrom(...ANCHORS), look);
const regex = sequence(
  fc.oneof(simple, simple, repeat(word), repeat(charClass), choice(sequence(simple)), repeat(choice(word))),
);

const literal = fc
  .tuple(fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 2 }), fc.nat(2), fc.nat(2))
  .map(([words, head, tail]) => [...words.join('')].slice(head, tail ? -tail : undefined).join(''))
  .map((keyword): Both => [keyword, escape(keyword)]);

export const query = fc
  .record({
    pattern: fc.oneof(
      literal.map((source) => ({ mode: 'literal', source })),
      regex.map((source) => ({ mode: 'regex', source })),
    ),
    case_sensitive: fc.boolean(),
    whole_word: fc.constantFrom(false, false, false, true),
    multiline: fc.constantFrom(false, false, false, true),
  })
  .filter(({ pattern }) => pattern.source[0].trim() !== '')
  .map(({ pattern: { mode, source }, ...flags }) => ({
    request: { keyword: source[0], mode, ...flags },
    plain: source[1],
  }));

type Query = typeof query extends fc.Arbitrary<infer T> ? T : never;

/** `path:line` of every matching line, in path order. */
export function plainScan(files: Map<string, string>, { request, plain }: Query) {
  // The last test keeps V8 out of the middle of a surrogate pair.
  const edge = (test: string) => `(?:(?${test}${W})|(?<=${CJK})|(?=${CJK}))(?=$|[^])`;
  const source = request.whole_word ? `${edge('<!')}(?:${plain})${edge('!')}` : plain;
  const matcher = new RegExp(source, request.case_sensitive ? 'gu' : 'giu');
  return [...files.keys()].sort().flatMap((path) => {
    const content = files.get(path)!.replaceAll('\r\n', '\n');
    const lines = content.split('\n');
    if (lines.at(-1) === '') lines.pop();
    const found = new Set<number>();
    if (request.multiline) {
      let [at, number] = [0, 0];
      const lineAt = (offset: number) => {
        for (; at < offset; at++) if (content[at] === '\n') number++;
        return number;
      };
      for (const { index, 0: match } of content.matchAll(matcher)) {
        for (let n = lineAt(index); n <= lineAt(index + Math.max(0, match.length - 1)); n++) found.add(n);
      }
    } else {
      const known = new Map<string, boolean>();
      lines.forEach((each, n) => {
        if (!known.has(each)) known.set(each, each.search(matcher) >= 0);
        if (known.get(each)) found.add(n);
      });
    }
    return [...found].filter((n) => n < lines.length).map((n) => `${path}:${n + 1}`);
  });
}
