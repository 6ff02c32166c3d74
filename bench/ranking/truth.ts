// Where functions are really defined, according to tools that parse the code.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

export interface Tag {
  name: string;
  path: string;
  line: number;
}

export interface Truth {
  by: string;
  reads: RegExp;
  functionsIn: (root: string, paths: string[]) => Tag[];
}

export const CTAGS: Truth = {
  by: 'Universal Ctags',
  reads: /\.[ch]$/,
  functionsIn(root, paths) {
    const flags = ['--language-force=C', '--kinds-C=f', '--excmd=number', '--sort=no', '-f', '-', '-L', '-'];
    const output = execFileSync('ctags', flags, { cwd: root, input: paths.join('\n'), maxBuffer: 2 ** 30 });
    return [...output.toString().matchAll(/^(\w+)\t(.+?)\t(\d+);/gm)].map(([, name, path, line]) => ({
      name,
      path,
      line: Number(line),
    }));
  },
};

/** The name of a function or method with a body, or of a variable that holds a function. */
function functionName(node: ts.Node): ts.Node | undefined {
  if (ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node)) return node.body && node.name;
  if (!ts.isVariableDeclaration(node) || !node.initializer) return undefined;
  const holdsFunction = ts.isArrowFunction(node.initializer) || ts.isFunctionExpression(node.initializer);
  return holdsFunction ? node.name : undefined;
}

export const COMPILER: Truth = {
  by: `TypeScript ${ts.version}`,
  reads: /\.tsx?$/,
  functionsIn: (root, paths) =>
    paths.flatMap((path) => {
      const source = ts.createSourceFile(
        path,
        readFileSync(join(root, path), 'utf8'),
        ts.ScriptTarget.Latest,
      );
      const tags: Tag[] = [];
      const visit = (node: ts.Node): void => {
        const name = functionName(node);
        if (name && ts.isIdentifier(name)) {
          const { line } = source.getLineAndCharacterOfPosition(name.getStart(source));
          tags.push({ name: name.text, path, line: line + 1 });
        }
        ts.forEachChild(node, visit);
      };
      visit(source);
      return tags;
    }),
};
