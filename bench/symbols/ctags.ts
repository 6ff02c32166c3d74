// The referee of the symbol benchmark: the functions, methods and types that Universal Ctags finds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { timeProcess } from '../support/timing.js';

export interface Tag {
  name: string;
  path: string;
  line: number;
  kind: string;
  /** The innermost enclosing type, if Ctags knows of one. */
  owner?: string;
}

const TYPES = new Set(
  'class struct union enum interface trait object annotation record implementation'.split(' '),
);
const COUNTED = new Set([
  ...'function func method singletonMethod methodSpec generator typedef type typealias alias talias'.split(
    ' ',
  ),
  ...[...TYPES].filter((kind) => kind !== 'implementation'),
]);

/** Ctags' own mistakes, by language: lines that it tags although they define no function or type. */
const MISTAKES: Record<string, (line: string, tag: Tag) => boolean> = {
  // The parameters of lambdas.
  Kotlin: (line, { name }) =>
    !new RegExp(`\\b(?:fun|class|interface|object|typealias)\\b[^({=]*\\b${name}\\b`).test(line),
  // `where T : struct`.
  'C#': (_, { name, owner }) => name === 'T' || owner === 'T',
  // `class << object`.
  Ruby: (line) => line.includes('class <<'),
  // Imports.
  PHP: (_, { kind }) => kind === 'alias',
  // Any assignment with `function` on its line.
  Lua: (line) => !/^\s*(?:local\s+)?(?:function\b|[\w.]+\s*=\s*function\b)/.test(line),
  // Any mention of a prototype, and `module.exports = function named`.
  JavaScript: (line, { kind, name }) =>
    (kind === 'class' && !/\b(?:class|function)\b/.test(line)) || name === 'exports',
};

/** Ctags has no parser for these two, so it is taught the keywords that open their definitions. */
const TAUGHT = [
  ['Swift', 'swift', 'func|class|struct|enum|protocol|typealias'],
  ['Scala', 'scala', 'def|class|object|trait|type'],
].flatMap(([language, suffix, keywords]) => [
  `--langdef=${language}`,
  `--map-${language}=.${suffix}`,
  `--kinddef-${language}=f,function,definitions`,
  `--regex-${language}=/^[ \\t]*([@a-z][][A-Za-z]* )*(${keywords}) ([A-Za-z_][A-Za-z0-9_]*)[ (<:[]/\\3/f/`,
]);

export async function ctags(cwd: string, language: string, files: string[] = []): Promise<Tag[]> {
  const flags = [
    '-R',
    '--output-format=json',
    '--fields=+n',
    '--extras=-{anonymous}',
    '--sort=no',
    '--links=no',
  ];
  const { stdout } = await timeProcess(
    'ctags',
    [...TAUGHT, ...flags, `--languages=${language}`, '-f', '-', ...files],
    {
      cwd,
    },
  );
  const lines = new Map<string, string[]>();
  const lineAt = (path: string, line: number): string => {
    if (!lines.has(path)) lines.set(path, readFileSync(join(cwd, path), 'utf8').split('\n'));
    return lines.get(path)![line - 1] ?? '';
  };
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((row) => JSON.parse(row) as Tag & { scope?: string; scopeKind?: string })
    .filter(({ kind }) => COUNTED.has(kind) || (kind === 'member' && language === 'Python'))
    .map(({ name, path, line, kind, scope, scopeKind = '' }) => ({
      name: language === 'Sh' ? name : name.split(/[.:]/).at(-1)!,
      path,
      line,
      kind,
      // It takes `module.exports = class A` for a class named exports.
      owner: TYPES.has(scopeKind) && !scope?.endsWith('exports') ? scope?.split(/[.:\\]+/).at(-1) : undefined,
    }))
    .map((tag) => {
      // It drops the closing mark of a Ruby alias.
      const mark =
        tag.kind === 'alias' &&
        lineAt(tag.path, tag.line)
          .split(tag.name)[1]
          ?.match(/^[?!=]/);
      return mark ? { ...tag, name: tag.name + mark[0] } : tag;
    })
    .filter(({ name, path, line }) => /^[\w$-]+[?!=]?$/.test(name) && lineAt(path, line).includes(name))
    .filter((tag) => !MISTAKES[language]?.(lineAt(tag.path, tag.line), tag));
}
