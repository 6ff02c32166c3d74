// Finds the declarations that a request for a rename names, and refuses a name that means none.
import { DowserError } from '../../base/errors.js';
import { qualifiedName } from '../../index/symbols/symbol.js';
import { note, noteError, wordNote } from '../../notes/note.js';
import { didYouMeanNote } from '../absence.js';
import type { Binder } from '../binding/binder.js';
import type { Declared } from '../binding/source-file.js';
import { toCodeSymbol, type LocatedSymbol } from '../definitions.js';
import { parseName } from '../name-query.js';
import { findSubject } from '../reference-subject.js';
import type { RenameRequest } from './api.js';
import { declarationsIn, settleAll } from './occurrences.js';

const EXAMPLES = 3;

/** What is declared under that name on one line. It need not be a listed symbol. */
async function declaredOnLine(binder: Binder, name: string, path: string, line: number): Promise<Declared[]> {
  const file = binder.files.run.scope.file(path);
  const source = file && (await binder.sourceOf(file));
  const named = [name, `#${name}`].flatMap((each) => source?.named(each) ?? []);
  const there = named.filter(
    ({ at, kind }) => at >= 0 && source!.lineAt(at) === line && !/^(?:alias|narrowing|extension)$/.test(kind),
  );
  // In `func Size(Size int)` or `type Size struct{ Size int }`, the first is the one that the line defines.
  return there.sort((a, b) => a.at - b.at).slice(0, 1);
}

/**
 * In TypeScript, `socket.onopen = () => {}` is listed as a symbol, but declares nothing. It stands for the member that
 * it sets.
 */
async function membersSetBy(binder: Binder, { file, symbol }: LocatedSymbol): Promise<Declared[]> {
  const source = await binder.sourceOf(file);
  const id = source
    ?.usesOf(symbol.name)
    .find((each) => source.lineAt(source.written(each)[1]) === symbol.line);
  if (!source || id === undefined) return [];
  const [meaning] = await settleAll(binder, [(resolver) => resolver.meaningOf(source, id)]);
  if (meaning.is === 'outside')
    throw new DowserError(
      'invalid_input',
      `${qualifiedName(symbol)} only sets ${meaning.path}, which is not defined in this workspace and cannot be renamed.`,
    );
  return declarationsIn(meaning);
}

/** The likeliest comes first. `definedIn` is the request's `defined_in`, as the files have it. */
export async function subjectDeclarations(
  binder: Binder,
  request: RenameRequest,
  definedIn?: string,
): Promise<Declared[]> {
  const { name, defined_line } = request;
  const query = parseName(name);
  const onLine = defined_line ? await declaredOnLine(binder, query.name, definedIn!, defined_line) : [];
  if (onLine.length > 0) return onLine;

  const { subject, namesakes } = await findSubject(binder, { name }, definedIn);
  const symbols = subject.symbols.filter(({ symbol }) => !defined_line || symbol.line === defined_line);
  if (definedIn !== undefined && symbols.length === 0) {
    const examples = namesakes.slice(0, EXAMPLES).map(toCodeSymbol);
    throw noteError(
      'not_found',
      note('rename_not_there', { name, path: definedIn, line: defined_line, examples }),
    );
  }
  if (symbols.length === 0) {
    const hint = await didYouMeanNote(binder.files, query.name, namesakes);
    throw new DowserError('not_found', `${wordNote(note('not_defined', { name }))} ${wordNote(hint)}`);
  }
  const [first] = symbols;
  const bare = (text: string): string => text.replace(/^[#$]/, '');
  if (![query.name, query.written].map(bare).includes(bare(first.symbol.name)))
    throw noteError('invalid_input', note('rename_alias', { name, examples: [toCodeSymbol(first)] }));
  const own = await binder.declarationsOf(symbols);
  const declarations = own.length > 0 ? own : await membersSetBy(binder, first);
  if (declarations.length === 0)
    throw noteError('invalid_input', note('rename_unbound', { examples: [toCodeSymbol(first)] }));
  return declarations;
}
