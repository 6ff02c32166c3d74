// The outline of a root opens with what the project's README and manifests say, and with nothing else.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readIntroduction } from '../../dist/src/markdown/introduction.js';
import { Dowser, type Server } from '../support/server.js';

const README = `<h1 align="center">Kiln</h1>

[![Build](https://ci.example/badge.svg)](https://ci.example) [English](README.md) | [中文](README.zh.md)

> [!NOTE]
> The second version is not ready yet.

Kiln bakes **images** from [recipes](docs/recipes.md).

## Install

\`\`\`sh
npm install kiln
$ make firmware  # needs a compiler
\`\`\`
`;

const FILES = {
  'shop/README.md': README,
  'shop/README.zh.md': '# 窑\n\n窑根据配方烘焙镜像。\n',
  'shop/package.json': `\uFEFF${JSON.stringify({
    name: 'kiln',
    description: 'Bakes images',
    bin: { kiln: 'bin/kiln.js' },
    exports: { '.': { types: './index.d.ts', default: './index.js' } },
    scripts: { release: 'x', 'test:e2e': 'x', test: 'x', build: 'x' },
  })}`,
  'shop/pnpm-lock.yaml': '',
  'shop/Makefile': 'CC := gcc\ntest-flags := -v\ncheck: build\n\ttrue\nclean:\n\ttrue\n',
  'shop/index.js': 'export function bake() {}\n',
  'shop/packages/oven/Cargo.toml': '[package]\r\nname = "kiln-oven"\r\ndescription = "Heats"\r\n',
  'shop/packages/oven/lib.rs': 'pub fn heat() {}\n',
  'shop/packages/broken/Cargo.toml': '[package\n',
  'shop/test/fixtures/sample/package.json': '{"name": "sample"}',
  'shop/src/README.md': '# Sources\n\nThe sources lie here.\n',
  'shop/src/mix.js': 'export function mix() {}\n',
  'tool/pyproject.toml': '[project]\nname = "ladle"\n[project.scripts]\nladle = "ladle.cli:main"\n',
  'tool/ladle/cli.py': 'def main():\n    pass\n',
};

let dowser: Dowser;
let shop: Server;
let project: any[];

beforeAll(async () => {
  dowser = new Dowser(FILES);
  shop = await dowser.serve({ flags: ['--workspace', dowser.sandbox.path('shop')] });
  ({ project } = await shop.data('outline'));
});
afterAll(() => dowser.close());

const factsOf = (file: string) => project.find(({ path }) => path === file);

test("the README gives its title, its opening and the commands that build, but not a user's install", () => {
  expect(factsOf('README.md')).toEqual({
    path: 'README.md',
    name: 'Kiln',
    purpose: 'Kiln bakes images from recipes.',
    commands: ['make firmware'],
  });
});

test("package.json gives its programs, and its scripts as the lock file's manager runs them", () => {
  expect(factsOf('package.json')).toEqual({
    path: 'package.json',
    name: 'kiln',
    purpose: 'Bakes images',
    entry_points: ['kiln = bin/kiln.js', './index.js'],
    commands: ['pnpm run build', 'pnpm run test', 'pnpm run test:e2e'],
  });
});

test("a Makefile's variables are no targets", () => {
  expect(factsOf('Makefile').commands).toEqual(['make check']);
});

test('packages are listed, a broken one by its folder, and fixtures are not', () => {
  expect(factsOf('.').packages).toEqual(['packages/broken', 'packages/oven (kiln-oven)']);
});

test('languages have their shares', () => {
  expect(factsOf('.').languages).toEqual(['JavaScript 75%', 'Rust 25%']);
});

test('the text opens with the project, and goes on with its symbols', async () => {
  expect(await shop.text('outline')).toMatch(/^README\.md: Kiln: Kiln bakes[^]*function bake/);
});

test('a package has its own description, with no command that its files do not give', async () => {
  const { project } = await shop.data('outline', { path: 'packages/oven' });
  expect(project[0]).toEqual({ path: 'packages/oven/Cargo.toml', name: 'kiln-oven', purpose: 'Heats' });
});

test.each(['src', 'index.js'])('%s is no project', async (path) => {
  expect((await shop.data('outline', { path })).project).toBeUndefined();
});

test('over several roots, each is described under its name', async () => {
  const flags = [
    '--root',
    `shop=${dowser.sandbox.path('shop')}`,
    '--root',
    `tool=${dowser.sandbox.path('tool')}`,
  ];
  const { project } = await (await dowser.serve({ flags })).data('outline');
  expect(project.slice(0, 2)).toMatchObject([
    { path: 'shop/README.md' },
    { path: 'tool/pyproject.toml', entry_points: ['ladle = ladle.cli:main'] },
  ]);
});

test.each([
  ['Chinese', '# 窑\r\n\r\n窑根据配方烘焙镜像。\r\n', '窑', '窑根据配方烘焙镜像。'],
  [
    'reStructuredText',
    '====\nKiln\n====\n\n.. image:: a.svg\n   :alt: the state of things\n\nKiln_ bakes `images <https://a.example>`_ for you.\n',
    'Kiln',
    'Kiln bakes images for you.',
  ],
  [
    'a link around several elements',
    '<a href="https://a.example">\n<div><img src="a.png"></div>\n<b>Meet more often with Acme.</b>\n</a>\n\n> Kiln bakes images.\n',
    undefined,
    'Kiln bakes images.',
  ],
  [
    'front matter',
    '---\ntitle: not this one\n---\nKiln bakes images.\n\n# Features\n',
    undefined,
    'Kiln bakes images.',
  ],
  [
    'no opening',
    '# Kiln\n\n## Install\n\nRun this line:\n\n## Licence\n\nIt is free to use.\n',
    'Kiln',
    undefined,
  ],
])('a README with %s', (_, text, title, opening) => {
  expect(readIntroduction(text)).toEqual({ title, opening, codeLines: [] });
});
