// Nests a file's definitions in one another, which gives each its owner and tells symbols from locals.
import type { Block, Captures, Range } from './captures.js';
import type { SymbolLanguage } from './languages.js';
import { RegionMap } from './regions.js';
import { SourceText } from './source-text.js';
import type { ParsedFile, SymbolKind } from './symbol.js';

/** What a block passes on to those inside it. */
interface Context extends Range {
  owner: string;
  namespace: string;
  depth: number;
  /** Where the innermost function around it ends, if there is one. */
  functionEnd?: number;
  /** Whether a variable here is a local one, and no member of a type. */
  inBody: boolean;
}

const VALUES = new Set(['variable', 'constant', 'field', 'parameter']);
const BODIES = new Set(['function', 'method', 'closure']);
const dotted = (...parts: string[]): string => parts.filter(Boolean).join('.');

function kindOf({ kind, name }: Block, owner: string): SymbolKind {
  if (kind === 'namespace') return 'module';
  if (kind === 'alias') return 'type';
  if (kind === 'property') return 'field';
  if (kind === 'function') return owner ? 'method' : kind;
  if (kind !== 'variable') return kind as SymbolKind;
  if (/^_*[A-Z][A-Z\d_]+$/.test(name)) return 'constant';
  return owner ? 'field' : kind;
}

export function buildParsedFile(
  text: string,
  { blocks, spans, leaders }: Captures,
  language: SymbolLanguage,
): ParsedFile {
  const regions = new RegionMap(text.length, spans);
  const source = new SourceText(text, regions, leaders);
  const file: ParsedFile = { symbols: [], regions: [], locals: [] };
  const open: Context[] = [{ start: 0, end: Infinity, owner: '', namespace: '', depth: 0, inBody: false }];

  for (const block of blocks.sort(
    (a, b) =>
      a.start - b.start || b.end - a.end || Number(!a.name) - Number(!b.name) || a.nameStart - b.nameStart,
  )) {
    // In `int a, b;` both have the whole statement for their range, and neither holds the other.
    while (
      open.at(-1)!.end <= block.start ||
      (open.at(-1)!.start === block.start && open.at(-1)!.end === block.end && block.name)
    )
      open.pop();
    const around = open.at(block.kind === 'property' ? -2 : -1) ?? open[0];
    const { kind, name, start, end } = block;
    const owner = dotted(around.owner, block.owner);
    const inner: Context = BODIES.has(kind)
      ? { ...around, start, end, owner: '', functionEnd: end, inBody: true }
      : { ...around, start, end, owner: dotted(owner, name), inBody: false };

    if (kind === 'package') around.namespace = dotted(block.owner, name);
    else if (kind === 'closure') open.push(inner);
    else if (kind === 'extension') open.push({ ...inner, owner: name });
    else if (kind === 'parameter' || (around.inBody && VALUES.has(kind))) {
      if (around.inBody) file.locals.push(block.nameStart, around.functionEnd!);
    } else if (around.inBody && block.outer && text[block.start - 1] !== '\n') {
      // After a syntax error a function may seem to hold the rest of the file, so what is not indented is kept.
      open.push(inner);
    } else {
      file.symbols.push({
        name,
        owner,
        namespace: around.namespace,
        kind: kindOf(block, owner),
        line: source.lineOf(block.nameStart),
        startLine: source.firstLineOf(block),
        endLine: source.lastLineOf(block),
        depth: around.depth,
        signature: source.signature(block),
        visibility: around.functionEnd
          ? 'local'
          : language.visibility(source.head(block), name, owner !== ''),
        declaration: block.declaration,
      });
      regions.mark({ start: block.nameStart, end: block.nameStart + name.length, region: 'definition' });
      if (kind === 'namespace')
        Object.assign(inner, { owner: '', namespace: dotted(around.namespace, block.owner, name) });
      if (kind !== 'alias') open.push({ ...inner, depth: around.depth + 1 });
    }
  }
  file.regions = regions.encode();
  return file;
}
