// Works out what the expressions of a repository's files mean, on demand, and remembers the results.
//
// It never guesses. Where a chain of names, imports and types breaks, the result is `unknown`.
import { parentOf } from '../../base/sorted-paths.js';
import {
  NONE,
  type CallExpression,
  type Expression,
  type Id,
  type Position,
} from '../../languages/facts/facts.js';
import {
  expectedArgument,
  hasOwnConstructor,
  operate,
  parameterOf,
  typeParametersOf,
  valueOfCall,
} from './calls.js';
import type { Context, Wanted } from './context.js';
import { fixtureValue } from './fixtures.js';
import { boundOf, computeLineage, parentsOf } from './lineage.js';
import { findMember } from './members.js';
import { Memo } from './memo.js';
import { importModule, inLibrary, isOwnSymbol } from './modules.js';
import { passedFor } from './passed.js';
import type { Repository } from './repository.js';
import { holdsMembers, lookUp, narrowed, selfIn } from './scopes.js';
import { isType, type Declared, type SourceFile } from './source-file.js';
import {
  classOf,
  either,
  found,
  instanceOf,
  mapOptions,
  NOTHING,
  objectOf,
  substitute,
  UNKNOWN,
} from './values.js';
import type { Found, Meaning, Value } from './values.js';

export class Resolver implements Context {
  readonly #memo = new Memo();

  constructor(readonly repository: Repository) {}

  once<Result>(subject: object, topic: string | number, meanwhile: Result, compute: () => Result): Result {
    return this.#memo.once(subject, topic, meanwhile, compute);
  }

  valueOf(file: SourceFile, id: Id | undefined): Value {
    if (id === undefined || id === NONE) return UNKNOWN;
    const expression = file.facts.expressions[id];
    // In `node = node.next`, the second value of `node` is worked out from its first.
    const meanwhile = expression[0] === 'either' ? this.#soFar(file, expression[1][0]) : UNKNOWN;
    return this.once(file, id, meanwhile, () => this.#evaluate(file, id, expression));
  }

  meaningOf(file: SourceFile, id: Id): Meaning {
    if (id === NONE) return UNKNOWN;
    const expression = file.facts.expressions[id];
    if (expression[0] === 'declared') return found([file.declarations[expression[1]]]);
    if (expression[0] === 'global')
      return inLibrary({ name: expression[1], from: file }) ?? { is: 'outside', path: expression[1] };
    if (expression[0] === 'first') {
      for (const item of expression[1]) {
        const meaning = this.meaningOf(file, item);
        if (meaning.is !== 'unknown' && meaning.is !== 'nothing') return meaning;
      }
      return UNKNOWN;
    }
    if (expression[0] !== 'name' && expression[0] !== 'member') return this.valueOf(file, id);
    return this.once<Meaning>(file, ~id, UNKNOWN, () => {
      const [, , name, position] = expression;
      const call = position === 'call' && file.dialect.hasOverloads ? file.callOf(id) : undefined;
      const wanted = {
        name,
        position,
        from: file,
        args: call === undefined ? undefined : file.argumentsOf(call),
      };
      if (expression[0] === 'name') return lookUp(this, expression, wanted);
      return this.memberOf(this.valueOf(file, expression[4]), wanted) ?? UNKNOWN;
    });
  }

  memberOf(value: Value, wanted: Wanted): Meaning | undefined {
    return findMember(this, value, wanted);
  }

  lineageOf(type: Declared): readonly Value[] {
    return this.once(type, 'lineage', [objectOf(type)], () => computeLineage(this, type));
  }

  valueOfMeaning(meaning: Meaning, position: Position): Value {
    if (meaning.is === 'several')
      return either(meaning.options.map((each) => this.valueOfMeaning(each, position)));
    const value = meaning.is === 'found' ? this.#valueOfFound(meaning) : meaning;
    return position === 'type' && value.is !== 'function' ? instanceOf(value) : value;
  }

  keyOf(declared: Declared): string {
    const { file, name, scope, kind, at } = declared;
    // Anonymous types of one scope have no offset, and differ only in their bodies.
    const own = `${file.path} ${scope} ${name || `${at} ${declared.body}`}`;
    return this.once(declared, 'key', own, () => {
      const { dialect } = file;
      const owner = this.ownerOf(declared);
      const isCallable = kind === 'function' && dialect.hasSeparateMethods;
      if (owner && name) return `${this.keyOf(owner)}.${name}${isCallable ? '()' : ''}`;
      const { namespace } = file.facts.scopes[scope];
      if (declared.hidden || !name) return own;
      if (namespace !== undefined && dialect.namespaces === 'nested' && !isOwnSymbol(declared))
        return `${dialect.family} ${isType(declared) ? 'type ' : ''}${namespace}.${name}`;
      if (scope === 0 && dialect.siblings) return `${parentOf(file.path)}/ ${name}`;
      return declared.from === undefined || dialect.isDynamic ? own : `${own} ${at}`;
    });
  }

  /** The type that a member belongs to, also where it is declared in an extension of that type. */
  ownerOf({ file, scope }: Declared): Declared | undefined {
    const owner = file.ownerOf(scope);
    if (!owner || !holdsMembers(owner)) return undefined;
    if (owner.kind !== 'extension') return owner;
    const extended = this.valueOf(file, owner.type);
    return extended.is === 'object' ? extended.type : owner;
  }

  #soFar(file: SourceFile, id: Id): Value {
    const value = this.#memo.has(file, id)
      ? this.once(file, id, UNKNOWN, () => UNKNOWN)
      : this.valueOf(file, id);
    return value.is === 'nothing' ? UNKNOWN : value;
  }

  #valueOfFound({ declarations, bindings }: Found): Value {
    const [first] = declarations;
    const { file, kind } = first;
    if (isType(first)) {
      // Of C#'s `Task` and `Task<T>`, the bare name means the first.
      const type = declarations.find((each) => isType(each) && typeParametersOf(each).length === 0) ?? first;
      return { ...objectOf(type), isStatic: true };
    }
    if (kind === 'typeParameter')
      return substitute({ is: 'placeholder', of: first, isStatic: true }, bindings);
    if (kind === 'typeAlias') return classOf(substitute(this.valueOf(file, first.type), bindings));
    if (kind === 'module' && first.body === undefined) return this.valueOf(file, first.value);
    if (kind === 'module')
      return {
        is: 'module',
        from: file,
        scopes: declarations
          .filter((each) => each.kind === kind)
          .map(({ file, body }) => ({ file, scope: body! })),
      };
    const getter = declarations.find((each) => each.getter);
    if (kind === 'function' && !getter)
      return { is: 'function', overloads: declarations.filter((each) => each.kind === kind), bindings };
    const typed = getter ?? declarations.find((each) => each.type !== undefined && each.kind !== 'function');
    const values = (typed ? [typed] : declarations).map((each) => this.#valueOfVariable(each));
    const value = substitute(values.length === 1 ? values[0] : either(values), bindings);
    // In Python, reading a class's attribute that is a descriptor gives what the descriptor's `__get__` returns.
    const mayBeDescriptor =
      file.dialect.isDynamic && !first.assigned && file.ownerOf(first.scope)?.kind === 'class';
    return mayBeDescriptor && !first.name.startsWith('@') ? this.#through(value, '@get', file) : value;
  }

  /** The result of an operation where the value has that operation, and else the value itself. */
  #through(value: Value, name: string, from: SourceFile): Value {
    return mapOptions(value, (option) => {
      const result = this.memberOf(option, { name, position: 'value', from });
      return result?.is === 'found' ? this.#valueOfFound(result) : option;
    });
  }

  #valueOfVariable(declared: Declared): Value {
    const { file, kind, type, value } = declared;
    if (kind === 'function' && !declared.getter)
      return { is: 'function', overloads: [declared], bindings: new Map() };
    const isUntyped = kind === 'parameter' && type === undefined && file.dialect.isDynamic;
    return isUntyped
      ? this.once(
          declared,
          'passed',
          UNKNOWN,
          () => fixtureValue(this, declared) ?? passedFor(this, declared),
        )
      : this.valueOf(file, type ?? value);
  }

  /** A generic type or function with the type arguments that are written after it. */
  #apply(file: SourceFile, generic: Id, args: Id[]): Value {
    const inner = file.facts.expressions[generic];
    const meaning = this.meaningOf(file, inner[0] === 'instance' ? inner[1] : generic);
    const value = this.valueOf(file, generic);
    if (value.is === 'outside' && value.isInstance && file.dialect.hasWrappers)
      return { ...value, mayHoldAnything: true };
    if (meaning.is !== 'found') return value;
    const { declarations } = meaning;
    const declared =
      declarations.find((each) => typeParametersOf(each).length === args.length) ?? declarations[0];
    const bindings = new Map(value.is === 'object' || value.is === 'function' ? value.bindings : []);
    typeParametersOf(declared).forEach((parameter, index) => {
      const arg = this.valueOf(file, args[index]);
      if (index < args.length && (arg.is !== 'nothing' || !declared.file.path)) bindings.set(parameter, arg);
    });
    if (declared.kind === 'typeAlias') {
      const aliased = substitute(this.valueOf(declared.file, declared.type), bindings);
      return value.is === 'object' && value.isStatic ? classOf(aliased) : aliased;
    }
    if (value.is === 'function') return { ...value, bindings };
    return value.is === 'object' && isType(declared) ? { ...value, type: declared, bindings } : value;
  }

  #superIn(file: SourceFile, scope: number): Value {
    const self = boundOf(this, selfIn(this, file.enclosing(scope, holdsMembers)));
    const parents = self.is === 'object' ? parentsOf(this, self.type) : [];
    return parents.length > 1
      ? { is: 'both', items: parents }
      : (parents[0] ?? { is: 'outside', path: 'Object', isInstance: true });
  }

  #evaluate(file: SourceFile, id: Id, expression: Expression): Value {
    const valueOf = (inner: Id): Value => this.valueOf(file, inner);
    switch (expression[0]) {
      case 'name':
        return (
          narrowed(this, file, expression) ?? this.valueOfMeaning(this.meaningOf(file, id), expression[3])
        );
      case 'member':
        return this.valueOfMeaning(this.meaningOf(file, id), expression[3]);
      case 'call':
      case 'new':
        return valueOfCall(this, file, expression);
      case 'apply':
        return this.#apply(file, expression[1], expression[2]);
      case 'either':
        return either(expression[1].map(valueOf));
      case 'both':
      case 'tuple':
        return { is: expression[0], items: expression[1].map(valueOf) };
      case 'first':
      case 'global':
        return this.valueOfMeaning(this.meaningOf(file, id), 'value');
      case 'instance':
        return instanceOf(valueOf(expression[1]));
      case 'class':
        return classOf(valueOf(expression[1]));
      case 'await':
        return this.#through(valueOf(expression[1]), '@await', file);
      case 'keywords':
        return mapOptions(valueOf(expression[1]), (callee) =>
          callee.is === 'function' ||
          callee.is === 'outside' ||
          (file.dialect.isDynamic && hasOwnConstructor(this, callee))
            ? { is: 'outside', path: 'keywords', isInstance: true }
            : instanceOf(callee),
        );
      case 'part':
        return mapOptions(valueOf(expression[1]), (whole) =>
          whole.is === 'tuple'
            ? (whole.items[expression[2]] ?? UNKNOWN)
            : operate(this, whole, '@element', file),
        );
      case 'argument':
        return expectedArgument(
          this,
          file,
          file.facts.expressions[expression[1]] as CallExpression,
          expression[2],
        );
      case 'parameter':
        return parameterOf(this, valueOf(expression[1]), expression[2]);
      case 'declared': {
        const declared = file.declarations[expression[1]];
        return declared.getter
          ? { is: 'function', overloads: [declared], bindings: new Map() }
          : this.#valueOfFound(found([declared]));
      }
      case 'self':
        return selfIn(this, file.enclosing(expression[1], holdsMembers));
      case 'super':
        return this.#superIn(file, expression[1]);
      case 'import':
        return importModule(this, file, expression[1]);
      case 'keyword':
        return UNKNOWN;
      case 'nothing':
        return NOTHING;
    }
  }
}
