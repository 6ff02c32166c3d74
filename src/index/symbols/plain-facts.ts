// Makes the facts (scopes, declarations and expressions) of a file whose language has no rules for extracting them.
// They are made from its symbols and its words, and are enough to bind `self.name`, `Type.name` and a bare name to what
// the same file defines.
import { NONE, type DeclarationKind, type Facts, type Id } from '../../languages/facts/facts.js';
import { FactsWriter, lineLengths, unwritten, type Word } from '../../languages/facts/writer.js';
import type { RegionMap } from './regions.js';
import type { ParsedFile, ParsedSymbol } from './symbol.js';

const WORD = /[\p{L}_][\p{L}\p{N}_]*(?:[?!](?![=.:]))?/gu;
const ACCESS = /(?:[?!&]?(?<!\.)\.|->|::|(?<=\w):)\s*$/;
const SELF = /^(?:self|Self|this)$/;

function kindOf({ kind }: ParsedSymbol): DeclarationKind {
  if (kind === 'function' || kind === 'method' || kind === 'macro' || kind === 'test') return 'function';
  return kind === 'variable' || kind === 'field' || kind === 'constant' ? 'variable' : 'class';
}

type Input = Pick<ParsedFile, 'symbols' | 'locals'> & { text: string; regions: RegionMap };

export function plainFacts({ text, symbols, locals, regions }: Input): Facts {
  const writer = new FactsWriter();
  writer.facts.lines = lineLengths(text);
  const { lines, declarations } = writer.facts;
  const lineStarts = [0];
  for (const length of lines) lineStarts.push(lineStarts.at(-1)! + length);
  const localStarts = new Set(locals.filter((_, index) => index % 2 === 0));
  const names = new Set(symbols.map(({ name }) => name));

  // The words and the symbols are walked together, so that each word is written in the scope that holds it.
  const open: { end: number; scope: number; symbol: ParsedSymbol }[] = [];
  let next = 0;
  const enter = (symbol: ParsedSymbol): void => {
    const start = lineStarts[symbol.line - 1];
    const word: Word = { text: symbol.name, start: Math.max(start, text.indexOf(symbol.name, start)) };
    const declare = (): number => {
      writer.define(symbol.kind === 'test' ? undefined : word, kindOf(symbol), {}, () => undefined);
      return declarations.at(-1)!.body!;
    };
    const owner = symbol.owner.split('.').at(-1)!;
    let scope = 0;
    // Lua's `function Stack:push()` names its owner instead of standing inside it.
    if (!owner || open.at(-1)?.symbol.name === owner) scope = declare();
    else {
      const type = writer.define(undefined, 'class', {}, () => undefined);
      // A parameter or a local of that name has no body that could hold members.
      const holder = declarations.find(
        ({ name, kind, body }) => name === owner && kind !== 'function' && body !== undefined,
      );
      const holding = holder ?? Object.assign(declarations.at(-1)!, { name: owner, type });
      holding.kind = 'class';
      scope = writer.inScope(holding.body!, declare);
    }
    open.push({ end: lineStarts[symbol.endLine] ?? Infinity, scope, symbol });
  };
  const moveTo = (offset: number): void => {
    for (;;) {
      const start = next < symbols.length ? lineStarts[symbols[next].line - 1] : Infinity;
      while (open.length > 0 && open.at(-1)!.end <= Math.min(start, offset)) open.pop();
      if (start <= offset) open.length = Math.min(open.length, symbols[next].depth);
      writer.scope = open.at(-1)?.scope ?? 0;
      if (start > offset) return;
      enter(symbols[next++]);
    }
  };

  let previous: { end: number; id: Id } = { end: 0, id: NONE };
  for (const { 0: written, index: start } of text.matchAll(WORD)) {
    const region = regions.at(start);
    if (region === 'prose') continue;
    moveTo(start);
    const word = { text: names.has(written) ? written : written.replace(/[?!]$/, ''), start };
    const access = ACCESS.exec(text.slice(Math.max(0, start - 40), start))?.[0];
    let id = NONE;
    if (localStarts.has(start)) writer.declare(word, 'parameter');
    else if (SELF.test(written)) id = writer.add('self', writer.scope);
    // A name that this file does not define cannot be bound, and a label such as `name:` does not refer to anything.
    else if (region !== 'definition' && names.has(word.text)) {
      if (access) id = writer.member(previous.end === start - access.length ? previous.id : NONE, word);
      else if (!/^:\s/.test(text.slice(start + written.length, start + written.length + 2)))
        id = writer.name(word, 'any');
      const child = region === 'extends' ? writer.enclosing('class') : undefined;
      if (child)
        (child.parents ??= []).push(
          writer.inScope(child.scope, () => writer.name(unwritten(word.text), 'type')),
        );
    }
    previous = { end: start + written.length, id };
  }
  return writer.facts;
}
