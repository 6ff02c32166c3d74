// A Dialect describes one language to the resolver (code/binding), which works out what each name refers to: how its
// imports find files, and how its scopes, members and types behave.
import type { Library } from './library.js';
import type { Rule } from './reader.js';

/** The repository, as a language's import rules see it. Paths are relative to its root, which is ''. */
export interface Project {
  /** The name of the root folder. */
  readonly name: string;
  hasFile(path: string): boolean;
  hasFolder(path: string): boolean;
  /** The paths of the files directly in a folder. */
  filesIn(folder: string): readonly string[];
  /** The paths of the files and folders that have this name. */
  named(name: string): readonly string[];
  /** Says that these files are about to be parsed, so that they are fetched together. */
  prefetch(paths: readonly string[]): void;
  /** What `parse` makes of a file's text, or undefined if there is no such file. It is parsed only once. */
  parsed<Content>(path: string, parse: (text: string) => Content): Content | undefined;
}

/** The files whose top-level names make up a module, and the folder that holds its submodules, if it can have any. */
export interface ModulePlace {
  files: readonly string[];
  folder?: string;
}

/** `outside` says that the module is surely not in the repository. Undefined says that it could not be found. */
export type Imported = ModulePlace | 'outside' | undefined;

export interface Dialect {
  /** Languages of one family can name each other's symbols. */
  family: string;
  rules?: ReadonlyMap<string, Rule>;
  library?: Library;
  /** Finds the module that the file `from` imports. */
  findModule?: (project: Project, from: string, specifier: string) => Imported;
  findSubmodule?: (project: Project, folder: string, name: string) => ModulePlace | undefined;
  /** The name by which other repositories import a file's package, where that is not its namespace. */
  packageOf?: (project: Project, path: string) => string | undefined;
  /** The other files whose top-level names a file can use without an import. */
  siblings?: (project: Project, path: string) => readonly string[];
  /** The other files whose fixtures a file's tests can ask for, the nearest first. */
  fixtureFiles?: (project: Project, path: string) => readonly string[];
  /**
   * Where several files define a name, the one that is closest to the file `from` is meant. If some are equally close,
   * any of them may be. By default this is the number of folders that the two paths share.
   */
  closeness?: (from: string, path: string) => number;
  /** An undeclared name may be a module's, as a crate's is in Rust. */
  namesModules?: boolean;
  /** An undeclared name may be defined anywhere, so it is not taken for a built-in one. */
  hasUnseenNames?: boolean;
  /**
   * How files share names without importing each other. `global` is one namespace for all, `named` is packages, and
   * `nested` is namespaces that also see those around them, and in which a symbol may be declared in several files.
   */
  namespaces?: 'global' | 'named' | 'nested';
  /** The words of an import that holds for all files, such as C#'s `global using`. */
  sharedImport?: string;
  /** A method can name the members of its type without `this`. */
  hasImplicitThis?: boolean;
  /** A method and a field may share a name, and a call means the method. */
  hasSeparateMethods?: boolean;
  /** Methods of one name differ by their parameters, also between a type and its parents. */
  hasOverloads?: boolean;
  /** A variable has the type of whatever was last assigned to it. */
  isDynamic?: boolean;
  /** A type implements every interface whose members it has. */
  isStructural?: boolean;
  /** A parent is only embedded, so a call of the parent's method never reaches the child's. */
  embedsParents?: boolean;
  /** Where extensions are, beside the type's own file: in files that name the type, or that define the member. */
  extensionsAre?: 'with the type name' | 'with the member name';
  /** A generic type from outside may pass on the members of its argument, as a smart pointer does. */
  hasWrappers?: boolean;
  /** Calling a class makes an instance of it, with no `new`. */
  callsConstruct?: boolean;
  /** The name of a constructor, where it is not the name of its class. */
  constructorName?: string;
  /**
   * Matches the full names in the standard library that never hand out one of the repository's objects, however many
   * members and calls follow them.
   */
  selfContained?: RegExp;
  /** Matches the full names of the types outside the repository that a type inside may implement without saying so. */
  outsideInterfaces?: RegExp;
}
