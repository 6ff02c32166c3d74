// A source's answers to the questions that the walk of a trace asks. api.ts describes them.
import type { FileEntry } from '../../catalog/file-entry.js';
import { qualifiedName } from '../../index/symbols/symbol.js';
import { note, noteError, type Note } from '../../notes/note.js';
import { didYouMeanNote } from '../absence.js';
import { MATCHES } from '../api.js';
import { Binder } from '../binding/binder.js';
import { namesImported } from '../binding/imported.js';
import { lastName } from '../binding/values.js';
import type { Corpus } from '../corpus.js';
import { toCodeSymbol, type LocatedSymbol } from '../definitions.js';
import { bareCrNotes } from '../line-ends.js';
import { definitionsOf } from '../meant.js';
import { parseName } from '../name-query.js';
import { findSubject } from '../reference-subject.js';
import type { OutsideUse, Question, Step, Steps, SymbolHandle, TraceRequest } from './api.js';
import { Callees, type Reached } from './callees.js';
import { Callers } from './callers.js';
import { familyOf, stepTo, symbolsOf, type Neighbour } from './handles.js';
import { importedSubtypes, subtypes, supertypes } from './hierarchy.js';

type Asking<Kind> = Extract<Question, { kind: Kind }>;

const EXAMPLES = 3;

/** Answers one question in one repository, and adds what it finds to `answer`. */
class RepositoryAnswer {
  constructor(
    private readonly binder: Binder,
    private readonly request: TraceRequest,
    private readonly answer: Steps & { outside: OutsideUse[] },
  ) {}

  /** `definedIn` is a path in this source. */
  async named(name: string, definedIn?: string): Promise<void> {
    const { subject, namesakes } = await findSubject(this.binder, { name }, definedIn);
    const bodies = new Set(
      subject.symbols.filter(({ symbol }) => !symbol.declaration).map(({ symbol }) => qualifiedName(symbol)),
    );
    const symbols = subject.symbols.filter(
      ({ symbol }) => !symbol.declaration || !bodies.has(qualifiedName(symbol)),
    );
    if (symbols.length === 0 && definedIn !== undefined) {
      const examples = namesakes.slice(0, EXAMPLES).map(toCodeSymbol);
      throw noteError('not_found', note('not_defined_in', { name, path: definedIn, examples }));
    }
    if (symbols.length === 0)
      this.answer.notes.push(await didYouMeanNote(this.binder.files, parseName(name).name, namesakes));
    await this.#add(
      0,
      symbols.map((symbol) => ({ symbol, line: symbol.symbol.line, match: 'resolved' })),
    );
  }

  async neighbours(
    { direction, of, isStart }: Asking<'neighbours'>,
    isOwn: (handle: SymbolHandle) => boolean,
  ): Promise<void> {
    const { binder, answer } = this;
    const [callers, callees] = [new Callers(binder), new Callees(binder)];
    const places: { file: FileEntry; line: number }[] = [];
    const meet = ({ file, symbol }: LocatedSymbol): void => void places.push({ file, line: symbol.endLine });
    const reach = async (handle: SymbolHandle): Promise<Reached | Neighbour[]> => {
      if (!isOwn(handle)) {
        if (direction === 'callers' && (handle.package || isStart))
          return callers.ofImported(handle, isStart);
        return direction === 'subtypes' && handle.package ? importedSubtypes(binder, handle) : [];
      }
      const symbols = await symbolsOf(binder, handle);
      if (symbols.length === 0) return [];
      meet(symbols[0]);
      if (direction === 'callers') return callers.of(symbols);
      if (direction === 'callees') return callees.of(symbols, isStart);
      return (direction === 'subtypes' ? subtypes : supertypes)(binder, symbols[0]);
    };
    for (const [from, handle] of of.entries()) {
      binder.files.limit.signal?.throwIfAborted();
      if (performance.now() > (binder.files.limit.deadline ?? Infinity)) {
        answer.partial = true;
        answer.notes.push(note('trace_timed_out'));
        break;
      }
      binder.supply.trim();
      const reached = await reach(handle);
      const { neighbours, outside } = Array.isArray(reached) ? { neighbours: reached, outside: [] } : reached;
      await this.#add(from, neighbours);
      for (const { symbol } of neighbours) meet(symbol);
      const firstUses = new Map(outside.toReversed().map(({ name, line }) => [name, line]));
      for (const [name, line] of firstUses) answer.outside.push({ name, line, from, family: handle.family });
    }
    answer.notes.push(...(await bareCrNotes(binder.files, places)));
    const unbound = [...callees.unbound];
    if (unbound.length > 0)
      answer.notes.push(note('trace_unbound', { examples: unbound.slice(0, EXAMPLES) }));
    if (binder.supply.ranOut) {
      answer.total_exact = false;
      answer.notes.push(note('not_followed'));
    }
  }

  async imported(uses: OutsideUse[]): Promise<void> {
    const { binder } = this;
    for (const name of new Set(uses.map((use) => lastName(use.name)))) {
      if (!/^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name) || (await binder.files.offered(name)).length === 0)
        continue;
      for (const symbol of await definitionsOf(binder.files, name)) {
        if (symbol.renamesAt !== undefined || symbol.symbol.kind === 'test') continue;
        const owner = symbol.symbol.owner.split('.').at(-1);
        const imported = { name: owner || name, packages: [(await binder.packageOf(symbol)) ?? []].flat() };
        for (const [from, use] of uses.entries()) {
          const fullName = owner ? use.name.slice(0, -name.length - 1) : use.name;
          if (
            lastName(use.name) === name &&
            use.family === familyOf(symbol.file) &&
            namesImported(fullName, imported)
          )
            await this.#add(from, [{ symbol, line: use.line, match: 'resolved' }]);
        }
      }
    }
  }

  /** Adds each symbol once, with the surest and then the first of its uses. */
  async #add(from: number, neighbours: Neighbour[]): Promise<void> {
    const { root = '', isShared = false } = this.request;
    const seen = new Set<string>();
    neighbours.sort(
      (a, b) =>
        MATCHES.indexOf(a.match) - MATCHES.indexOf(b.match) ||
        (a.doubt ?? 0) - (b.doubt ?? 0) ||
        a.line - b.line,
    );
    for (const each of neighbours) {
      const { file, symbol } = each.symbol;
      if (seen.size < seen.add(`${file.path}:${symbol.line} ${symbol.name}`).size)
        this.answer.result.push(await stepTo(this.binder, each, { from, root, isShared }));
    }
  }
}

export async function answerQuestion(corpus: Corpus, request: TraceRequest): Promise<Steps> {
  const question = request.question!;
  const nothing = { result: [] as Step[], total: 0, total_exact: true, notes: [] as Note[] };
  if (question.kind === 'inScope') {
    const scope = await corpus.scope(request);
    return { ...nothing, files: question.files.filter((path) => scope.file(path) && scope.includes(path)) };
  }
  const definedIn =
    question.kind === 'named' && question.defined_in !== undefined
      ? await corpus.locate(request, question.defined_in)
      : undefined;
  const repositories = await corpus.read(request, (reading) =>
    Promise.resolve(corpus.repositoriesIn(reading, request)),
  );

  const parts: Steps[] = [];
  for (const { path } of repositories) {
    const isOwn = ({ root, file }: SymbolHandle): boolean =>
      root === (request.root ?? '') && file.startsWith(path);
    const isOutward = question.kind === 'neighbours' && /^(?:callees|supertypes)$/.test(question.direction);
    if (isOutward && !question.of.some(isOwn)) continue;
    if (definedIn !== undefined && !`${definedIn}/`.startsWith(path)) continue;
    parts.push(
      await corpus.readRepository(request, path, async (files) => {
        const answer: Steps & { outside: OutsideUse[] } = { ...nothing, result: [], notes: [], outside: [] };
        const answering = new RepositoryAnswer(new Binder(files), request, answer);
        if (question.kind === 'named') await answering.named(question.name, definedIn);
        else if (question.kind === 'imported') await answering.imported(question.uses);
        else await answering.neighbours(question, isOwn);
        // A search for definitions passes over files that only use the name, which leaves nothing out of a trace.
        const { total_exact, partial, notes } = files.account();
        if (question.kind !== 'neighbours' && !partial) return answer;
        return {
          ...answer,
          total_exact: total_exact && answer.total_exact,
          partial: partial ?? answer.partial,
          notes: [...answer.notes, ...notes],
        };
      }),
    );
  }
  const result = parts.flatMap((part) => part.result);
  return {
    result,
    total: result.length,
    total_exact: parts.every((part) => part.total_exact),
    ...(parts.some((part) => part.partial) && { partial: true }),
    notes: parts.flatMap((part) => part.notes),
    outside: parts.flatMap((part) => part.outside ?? []),
  };
}
