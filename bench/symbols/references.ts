// `find_references` against the TypeScript compiler, for the names that a package defines once.
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import ts from 'typescript';
import type { Reference } from '../../src/code/api.js';
import type { BenchClient } from '../support/dowser.js';
import { allPages, groupBy, type Share } from './accuracy.js';
import { sample } from './packages.js';

const NAMES = 200;

function languageService(folder: string): ts.LanguageService {
  const files = ts.sys.readDirectory(folder, ['.ts', '.tsx']);
  return ts.createLanguageService({
    getCompilationSettings: () => ({
      target: ts.ScriptTarget.ESNext,
      moduleResolution: ts.ModuleResolutionKind.Bundler,
      types: [],
    }),
    getScriptFileNames: () => files,
    getScriptVersion: () => '1',
    getScriptSnapshot: (path) => ts.ScriptSnapshot.fromString(readFileSync(path, 'utf8')),
    getCurrentDirectory: () => folder,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    fileExists: (path) => ts.sys.fileExists(path),
    readFile: (path) => ts.sys.readFile(path),
  });
}

function isCounted(node: ts.Node): boolean {
  const tests = [
    ts.isFunctionDeclaration,
    ts.isMethodDeclaration,
    ts.isClassDeclaration,
    ts.isInterfaceDeclaration,
    ts.isTypeAliasDeclaration,
    ts.isEnumDeclaration,
  ];
  return tests.some((test) => test(node));
}

/** Members count as definitions too, since a second one makes a name ambiguous. Locals and parameters do not. */
function defines(node: ts.Node): boolean {
  const isGlobal = ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent);
  return isGlobal || isCounted(node) || ts.isClassElement(node) || ts.isTypeElement(node);
}

export async function referenceShares(
  client: BenchClient,
  folder: string,
): Promise<{ recall: Share; precision: Share }> {
  const service = languageService(folder);
  const program = service.getProgram()!;
  const definitions: ts.Identifier[] = [];
  /** Every identifier of code, which leaves out those in doc comments. */
  const lineOf = new Map<string, string>();
  for (const file of program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(folder))) {
    const visit = (node: ts.Node): void => {
      if (!ts.isIdentifier(node)) return node.forEachChild(visit);
      const { line } = file.getLineAndCharacterOfPosition(node.getStart(file));
      if (defines(node.parent) && (node.parent as ts.NamedDeclaration).name === node) definitions.push(node);
      else
        lineOf.set(
          `${file.fileName}:${node.getStart(file)}`,
          `${relative(folder, file.fileName)}:${line + 1}`,
        );
    };
    program.getTypeChecker();
    visit(file);
  }

  const once = [...groupBy(definitions, ({ text }) => text).values()].filter(
    (all) => all.length === 1 && isCounted(all[0].parent),
  );
  const [recall, precision]: Share[] = [
    { found: 0, of: 0, misses: [] },
    { found: 0, of: 0, misses: [] },
  ];
  for (const [name] of sample(once, NAMES)) {
    const found = service.getReferencesAtPosition(name.getSourceFile().fileName, name.getStart()) ?? [];
    // The compiler follows `import { a as b }` to the uses of b, which is another name.
    const spelled = found.filter(
      ({ fileName, textSpan: { start, length } }) =>
        program.getSourceFile(fileName)!.text.slice(start, start + length) === name.text,
    );
    const expected = new Set(
      spelled.flatMap(({ fileName, textSpan }) => lineOf.get(`${fileName}:${textSpan.start}`) ?? []),
    );
    const uses = await allPages<Reference>(client, 'find_references', { name: name.text, max_results: 1000 });
    const given = new Set(uses.map(({ path, line }) => `${path}:${line}`));
    for (const [share, places, referee] of [
      [recall, expected, given],
      [precision, given, expected],
    ] as const) {
      share.of += places.size;
      for (const place of places) {
        if (referee.has(place)) share.found++;
        else share.misses.push(`${name.text} ${place}`);
      }
    }
  }
  return { recall, precision };
}
