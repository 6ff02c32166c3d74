// What one file says about its names: its scopes, its declarations and its expressions.
//
// Facts are plain data, saved with the file's symbols. They never depend on another file, so an edit costs one parse.
// The resolver in src/code/binding follows them from file to file when a question is asked.
//
// `const s = new Scheduler(); s.close()` gives the declaration {name: 's', kind: 'variable', value: 1} and these
// expressions, which refer to one another by their index:
//
//   0 ['name', 14, 'Scheduler', 'call', 0]     2 ['name', 27, 's', 'value', 0]     4 ['call', 3, []]
//   1 ['new', 0, []]                           3 ['member', 29, 'close', 'call', 2]

/** An index into `Facts.expressions`, or `NONE`. */
export type Id = number;
/** Stands for an expression that the facts cannot describe, and for the offset of a name that is not in the text. */
export const NONE = -1;

/**
 * Where a name stands. It decides between a type, a function and a variable that share the name. A `qualifier` is a
 * type or a module before another name, and `any` is for an import, which takes whatever has the name.
 * A `fixture` is the name of a test's parameter, which asks for the fixture of that name.
 */
export type Position = 'type' | 'call' | 'value' | 'qualifier' | 'any' | 'fixture';

/** A function is a test's fixture if its body declares this operation, whose value is what the test gets. */
export const FIXTURE = '@fixture';

export type NameExpression = [op: 'name', at: number, name: string, position: Position, scope: number];
/** A name that starts with `@` is an operation, such as `@element` for what a loop over the object yields. */
export type MemberExpression = [op: 'member', at: number, name: string, position: Position, object: Id];
export type CallExpression = [op: 'call' | 'new', callee: Id, args: Id[]];

/** Written types are expressions too. A type evaluates to a value of that type. */
export type Expression =
  | NameExpression
  | MemberExpression
  | CallExpression
  /** A generic type or function with its type arguments. */
  | [op: 'apply', generic: Id, args: Id[]]
  /** `either` is a union or a conditional, `both` an intersection, and `first` the first item that can be found. */
  | [op: 'either' | 'both' | 'first' | 'tuple', items: Id[]]
  /** `instance` turns a class into a value of it, and `class` goes back. `keywords` is what a call's keywords name. */
  | [op: 'instance' | 'class' | 'await' | 'keywords', operand: Id]
  /** An argument that is passed by name. These come after a call's other arguments, and `*` stands for any name. */
  | [op: 'keyword', name: string, value: Id]
  /** A tuple's item, the type that a call expects of an argument, and the type of a function's parameter. */
  | [op: 'part' | 'argument' | 'parameter', of: Id, index: number]
  /** A function or a type that is written in place, by its index in `Facts.declarations`. */
  | [op: 'declared', declaration: number]
  | [op: 'self' | 'super', scope: number]
  /** A module, as an import spells it. */
  | [op: 'import', specifier: string]
  /** A namespace or a built-in type, by its full name with dots. */
  | [op: 'global', path: string]
  /** `null`, and whatever else has no members. */
  | [op: 'nothing'];

export type DeclarationKind =
  | 'class'
  | 'interface'
  | 'typeAlias'
  | 'typeParameter'
  | 'module'
  /** A block that adds members to the type in `type`: Rust's `impl`, or a Go method's receiver. */
  | 'extension'
  | 'function'
  | 'parameter'
  | 'variable'
  /** Another name for `value`, made by an import or an export. */
  | 'alias'
  /** Says that the variable `value` is known to have the type `type` between `from` and `until`. */
  | 'narrowing';

export interface Declaration {
  /** Empty for an anonymous function or class. */
  name: string;
  /** The offset of the name. */
  at: number;
  kind: DeclarationKind;
  /** The scope that it is declared in. */
  scope: number;
  /** The scope that it opens, which holds its type parameters, and its parameters or members. */
  body?: number;
  /** The written type, a function's written result, or a type parameter's bound. */
  type?: Id;
  /** What it is set to, or what a function returns. */
  value?: Id;
  /** The types that it extends or implements. For a function's type, this holds the type of its `this`. */
  parents?: Id[];
  /** The type that a function's first argument has if the function returns true. */
  guards?: Id;
  /** The offset from which it can be seen, if that is not its whole scope. */
  from?: number;
  /** Up to this offset, an assignment is sure to have run. */
  until?: number;
  optional?: true;
  /** A parameter that takes all the remaining arguments. */
  rest?: true;
  /** A function that is read like a field. */
  getter?: true;
  static?: true;
  /** Other files cannot name it. */
  hidden?: true;
  /** Other files may hold more of this type. */
  partial?: true;
  /** An attribute that exists because a method assigns to it through `self` or `this`. */
  assigned?: true;
}

export interface Scope {
  /** `NONE` for the file's own scope, which is the first. */
  parent: number;
  /** The declaration whose body this is. */
  owner?: number;
  /** Modules, namespaces and objects whose members can be named here, as after `from a import *`. */
  opens?: Id[];
  /** The full name of the namespace, shared with other files, that its declarations belong to. */
  namespace?: string;
}

export interface Facts {
  scopes: Scope[];
  declarations: Declaration[];
  expressions: Expression[];
  /** The scope that holds what the file gives to other files without using it itself, such as a renamed export. */
  exports?: number;
  /** The offsets of names that are both a key and a variable, as in `{ name }`. */
  shorthands: number[];
  /** The length of each line, with its line break. */
  lines: number[];
}
