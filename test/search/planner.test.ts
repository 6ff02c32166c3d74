// The regex planner: pattern in, plan out; and what it does with anything that a user might type.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DowserError } from '../../src/base/errors.js';
import { planFor as textPlanFor } from '../../src/cluster/store/text-plan.js';
import { describePlan, planFor } from '../../src/index/tokens/plan.js';
import { caseVariants, foldCase } from '../../src/text/fold.js';
import { Pattern } from '../../src/regex/pattern.js';
import { eachSpannedLine } from '../../src/regex/spanning.js';
import { runs } from '../support/engine.js';

const compile = (keyword: string, more = {}) =>
  new Pattern({ keyword, regex: true, caseSensitive: true, wholeWord: false, multiline: false, ...more });
const matches = (keyword: string, line: string) => compile(keyword).regexFor(line).test(line);

test.each([
  ['mutex_lock', '=mutex_lock'],
  ['[A-Z]+_SUSPEND', '=[26]{1,}_suspend'],
  ['\\bopen\\b', '=<open>'],
  ['.*open.*', '=open'],
  ['->', '=->'],
  ['struct page', 'struct> & <page'],
  ['static\\s+int\\s+\\w+_probe\\(', '<[63]{1,}_probe> & static> & <int> & <('],
  ['^#include <asm/', '<include> & <asm> & <#> & <<> & </'],
  ['\\t\\treturn', '<return'],
  ['foo|b', '=foo | =b'],
  ['colou?r', '=colou{0,1}r'],
  ['(get|set)Name.*async', 'getname & async | setname & async'],
  ['(abc)*', 'scan'],
  ['(abc){2,}', 'abcabc'],
  ['one(?=two)', 'one & two'],
  ['one(?!two)', 'one'],
  ['\\w+调度器', '=[63]{1,}调度器'],
  ['\\w{5}\\s+\\w{5}', 'scan'],
  ['q.z', '=q[63]z | <z & q>'],
  ['[0-9a-f]{32}', '=[16]{32,32}'],
  ['\\d{4}-\\d{2}', '#-# & [10]{4,4}> & <[10]{2,2} & <->'],
  ['\\t +\\t', '\\t {1,}\\t'],
  ['[ ]+$', ' {1,}\\r{0,1}\\n'],
  ['[ ]{4}', 'scan'],
])('%s is planned as %s', (regex, plan) => {
  expect(describePlan(planFor(compile(regex)))).toBe(plan);
});

test.each([
  ['(?i)hello', 'HELLO', 'hallo'],
  ['^[[:alpha:]]+[[:^alpha:]]$', 'ab1', 'abc'],
  ['\\p{Han}{2}', '中文', 'ひら'],
  ['\\p{greek}\\pL\\PL', 'αb1', 'ab1'],
  ['(?P<twice>ab)(?P=twice)', 'abab', 'abba'],
  ['^\\w+调度器', '进程调度器', '调度器'],
  ['\\bété\\b', 'un été', 'étés'],
  ['^\\d$', '٣', 'x'],
  ['\\<lock\\>', 'a lock', 'block'],
  ['\\Aab\\z', 'ab', 'abc'],
  ['\\x{4e2d}\\"\\-\\#\\/', '中"-#/', '中'],
  ['if \\(x\\) {', 'if (x) {', 'if (x)'],
  ['^[]a]+[\\w-.]$', ']a-', 'b-'],
  ['^[^[\\]]+$', 'plain', 'a[0]'],
  ['^[a-z--[aeiou]]+$', 'xyz', 'xaz'],
  ['(?x) a \\  b  # comment', 'a b', 'ab'],
  ['(?-u)^\\w$', 'e', 'é'],
  ['\\b{start-half}foo', 'a foo', 'afoo'],
  ['a{ 2 }', 'aa', 'a{ 2 }'],
  ['[a-c~~b-d]', 'd', 'bc~'],
  ['(?-u)\\xCE\\xB1', 'α', 'Î±'],
  ['(?-u)^.{3}$', '中', 'αβγ'],
  ['(?-u)[^\\x80-\\xFF]', 'a', 'é'],
  ['(?R)^$', '\r', 'a\r'],
  ['a(?i:b)', 'aB', 'AB'],
  ['a(?i)é|c', 'aÉ', 'AÉ'],
  ['\\p{ uppercase-letter }\\p{sc!=Greek}', 'Σa', 'Σα'],
  ['^a{,2}(?<!b)\\e\\Z', 'aa\x1b', 'aaa\x1b'],
  ['(?i)(?<n>é)\\k<n>\\1', 'éÉé', 'éeé'],
])('%s is understood', (regex, yes, no) => {
  expect([matches(regex, yes), matches(regex, no)]).toEqual([true, false]);
});

test.each(['(?:-(?=\\d)\\d){6}', '(?:-\\b\\d){6}', '(?:-[\\w&&\\d]){6}'])(
  '%s matches every time',
  (regex) => {
    const pattern = compile(regex);
    const line = 'é-3-3-3-3-3-3';
    expect([1, 2, 3].map(() => pattern.regexFor(line).test(line))).toEqual([true, true, true]);
  },
);

test('without the flag m, ^ is the start of the file when matches may span lines', () => {
  const lines: number[] = [];
  eachSpannedLine(compile('(?-m)^x', { multiline: true }), 'x\nx\n', (_, line) => lines.push(line) > 0);
  expect([lines, compile('(?-m)^x', { multiline: true }).spansLines]).toEqual([[1], true]);
});

test.each([
  ['a*', 'baab', '0,0 1,3 4,4'],
  ['(?U)a+', 'aa', '0,1 1,2'],
  ['x(?:|a)*', 'xaa', '0,1'],
  ['(?-u)\\xB1', 'aαα', '1,2 2,3'],
])('the matches of %s in %s are %s', (regex, line, spans) => {
  expect([...compile(regex).spansIn(line)].join(' ')).toBe(spans);
});

test.each([
  ['foo(', /unterminated group.*literal/],
  ['[abc', /never closed/],
  ['*a', /nothing to repeat/],
  ['\\p{Klingon}', /no Unicode property/],
  ['a\\', /ends too soon/],
  ['a\\nb', /multiline/],
  ['\\p{Age=6.0}', /no Unicode property/],
  ['(a)(?i:\\1)', /back-reference/],
  ['(a)\\2', /no group 2/],
  [' \t', /blank/],
  ['x'.repeat(10_001), /over 10000 characters/],
  [`${'('.repeat(4999)}a${')'.repeat(4999)}`, /nests too deeply/],
])('bad regex %# is refused', (regex, message) => {
  expect(() => compile(regex)).toThrow(message);
});

test('anything typed is either planned and runs, or refused with a message', () => {
  const tokens = [
    ...'ab中()[]{}|*+?^$.\\-,&:<>=!1 ',
    '(?',
    '(?P<n>',
    '[^',
    '\\p',
    '\\k',
    '\\x',
    '\\b',
    '\\w',
    '{2}',
    '[:alpha:]',
  ];
  const typed = fc.array(fc.constantFrom(...tokens), { maxLength: 14 }).map((parts) => parts.join(''));
  const property = fc.property(typed, fc.boolean(), fc.boolean(), (keyword, wholeWord, multiline) => {
    let pattern;
    try {
      pattern = compile(keyword, { wholeWord, multiline });
    } catch (error) {
      return void expect(error).toBeInstanceOf(DowserError);
    }
    expect(planFor(pattern).alternatives).not.toEqual([]);
    const plan = textPlanFor(pattern);
    const met = (part: any, text: string): boolean =>
      typeof part === 'string'
        ? text.includes(part)
        : (part.all?.every((each: any) => met(each, text)) ?? part.any.some((each: any) => met(each, text)));
    for (const line of ['', 'ab', 'aab-1 bba', 'a中b', keyword]) {
      if (pattern.regexFor(line).test(line)) expect(met(plan, foldCase(line))).toBe(true);
    }
  });
  fc.assert(property, runs(3000));
});

test('folding and case variants agree with V8 on every cased character', () => {
  const cased = Array.from({ length: 0x1f000 }, (_, code) => String.fromCodePoint(code)).filter((char) =>
    /\p{Cased}/u.test(char),
  );
  const all = cased.join('');
  const wrong = cased.filter((char) => {
    const equal = all.match(new RegExp(char, 'giu'))!;
    const variants = String.fromCodePoint(...caseVariants(char.codePointAt(0)!).sort((a, b) => a - b));
    return variants !== equal.join('') || equal.some((other) => foldCase(other) !== foldCase(char));
  });
  expect(cased.length).toBeGreaterThan(4000);
  expect(wrong).toEqual([]);
});
