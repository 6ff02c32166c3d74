// The rules by which a name is traced to its definition in Go, and which folder an import names.
import { posix } from 'node:path';
import { childOf, parentOf } from '../../base/sorted-paths.js';
import type { Dialect, Imported, Project } from '../facts/dialect.js';
import { foldersAbove } from '../facts/folders.js';
import type { Library } from '../facts/library.js';
import { GO_RULES } from './facts.js';

/** The types that the standard library's members return. ../facts/library.ts explains the notation. */
const LIBRARY: Library = {
  'slice<T>': { '@element @index': 'T', '@key': 'int' },
  'map<K, V>': { '@element @index': 'V', '@key': 'K' },
  'chan Seq<T>': { '@element @key': 'T' },
  'Pointer<T>': { 'Load Swap': '() => T' },

  'Seq2<K, V>': { '@element': 'V', '@key': 'K' },
};

/**
 * Matches the names of types outside the workspace that may be interfaces: those of the standard library, and any type
 * of another module. A package's own path, such as `gopkg.in/yaml.v3`, names no type.
 */
const INTERFACES =
  /^(?:error|[^/]*\.[^/]*\/.*\.(?!v\d+$)\w+|(?:io|io\/fs|fmt|sort|container\/heap|encoding|hash|flag|crypto\/cipher|database\/sql\/driver)\.(?!Pipe|Limited|Section|FlagSet|\w+Error$)\w+|sync\.Locker|context\.Context|net\.(?:\w*Addr(?<!(?:TCP|UDP|IP|Unix)Addr)|Conn|PacketConn|Listener|Error)|net\/http\.(?:Handler|ResponseWriter|RoundTripper|Flusher|Hijacker|Pusher|File|FileSystem|CookieJar)|os\.(?:FileInfo|DirEntry|Signal)|encoding\/\w+\.\w*arshaler|image\.Image|image\/color\.(?:Color|Model)|crypto\.\w+er|log\/slog\.(?:Handler|Leveler|LogValuer)|math\/rand\.Source|testing\.TB|go\/ast\.(?:Node|Expr|Stmt|Decl|Spec|Visitor))$/;

function packageIn(project: Project, folder: string, withTests: boolean): string[] {
  return project
    .filesIn(folder)
    .filter((path) => path.endsWith('.go') && (withTests || !path.endsWith('_test.go')));
}

function moduleName(project: Project, manifest: string): string | undefined {
  return project.parsed(manifest, (text) => /^module\s+"?([^\s"]+)/m.exec(text)?.[1]);
}

function packageOf(project: Project, path: string): string | undefined {
  const root = foldersAbove(path).find((folder) => project.hasFile(childOf(folder, 'go.mod')));
  if (root === undefined) return undefined;
  return posix.join(moduleName(project, childOf(root, 'go.mod')) ?? '', parentOf(path).slice(root.length));
}

/** The folders that an import path may name, the likeliest first. */
function foldersFor(project: Project, from: string, path: string): string[] {
  const manifests = project.named('go.mod');
  project.prefetch(manifests);
  const modules = manifests
    .map((manifest) => ({ folder: parentOf(manifest), name: moduleName(project, manifest) ?? '' }))
    .sort(
      (a, b) =>
        b.name.length - a.name.length ||
        Number(from.startsWith(b.folder)) - Number(from.startsWith(a.folder)),
    );
  const inModules = modules.flatMap(({ folder, name }) => {
    if (path === name) return [folder];
    // The standard library's own module gives its packages no prefix.
    if (name === 'std') return [childOf(folder, path)];
    return path.startsWith(`${name}/`) ? [childOf(folder, path.slice(name.length + 1))] : [];
  });
  const vendored = foldersAbove(from).map((folder) => childOf(folder, `vendor/${path}`));
  if (project.hasFile('go.mod')) return [...inModules, ...vendored];
  // The root may be a folder inside a module, and then its name is somewhere in the path.
  const at = `/${path}/`.lastIndexOf(`/${project.name}/`);
  return [...inModules, ...vendored, ...(at < 0 ? [] : [path.slice(at + project.name.length + 1)])];
}

function findModule(project: Project, from: string, path: string): Imported {
  const files = foldersFor(project, from, path)
    .map((folder) => packageIn(project, folder, false))
    .find(({ length }) => length > 0);
  if (files) return { files };
  // With no go.mod at the root, a package of the repository cannot always be told from another.
  const last = path.slice(path.lastIndexOf('/') + 1);
  const mayBeInside = !project.hasFile('go.mod') && path.includes('/') && project.named(last).length > 0;
  return mayBeInside ? undefined : 'outside';
}

export const GO: Dialect = {
  family: 'go',
  rules: GO_RULES,
  library: LIBRARY,
  findModule,
  packageOf,
  siblings: (project, path) =>
    packageIn(project, parentOf(path), path.endsWith('_test.go')).filter((each) => each !== path),
  isStructural: true,
  embedsParents: true,
  selfContained:
    /^(?:os|os\/exec|bytes|strings|bufio|time|reflect|regexp|strconv|math\/big|net\/url|encoding\/json)\./,
  outsideInterfaces: INTERFACES,
};
