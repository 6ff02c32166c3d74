// The code tools' replies, as compact text grouped by file.
import type {
  CodeList,
  CodeSymbol,
  FoundSymbol,
  Match,
  OutlineReply,
  OutlineSymbol,
  Passage,
  ProjectFacts,
  Reference,
} from '../../code/api.js';
import { changedParts, wordsOf } from '../../code/signature-change.js';
import { counted } from '../../text/amounts.js';
import { clip } from '../../text/clip.js';

/** The most removed parameters, and the most added ones, that are named for one signature. */
const CHANGED_PARTS = 5;

function byFile<Item extends { path: string }>(
  items: readonly Item[],
  show: (item: Item, index: number) => string,
): string[] {
  return items.flatMap((item, index) => [
    ...(items[index - 1]?.path === item.path ? [] : [item.path]),
    show(item, index),
  ]);
}

const span = ({ line, end_line }: Pick<CodeSymbol, 'line' | 'end_line'>): string =>
  end_line > line ? `${line}-${end_line}` : `${line}`;

export function symbolLines(symbols: readonly Omit<FoundSymbol, 'score'>[]): string[] {
  return byFile(symbols, (symbol) => {
    const { kind, name, signature, source, start_line } = symbol;
    const head = `  ${span(symbol)} ${kind} ${name}`;
    if (source === undefined) return `${head}: ${signature}`;
    return [head, ...source.split('\n').map((text, index) => `${start_line + index}\t${text}`)].join('\n');
  });
}

/** `[call in Cart.total]`. With `showsTarget`, `[call of Item.price in Cart.total]`. */
export function roleLabel({ role, symbol, target }: Reference, showsTarget = false): string {
  return `[${role}${showsTarget && target ? ` of ${target}` : ''}${symbol ? ` in ${symbol}` : ''}]`;
}

const MATCH_HEADINGS: Record<Match, string> = {
  resolved: 'resolved:',
  dynamic: 'dynamic (may dispatch to it):',
  by_name: "by_name (the receiver's type is not known):",
};

function useLines(use: Reference, showsTarget: boolean): string {
  const { line, column, preview, before = [], after = [] } = use;
  const [first, ...further] = preview.split('\n');
  return [
    ...before.map((text, index) => `  ${line - before.length + index}- ${text}`),
    `  ${first.startsWith('…') ? `${line}:${column}` : line}: ${first}  ${roleLabel(use, showsTarget)}`,
    ...further.map((text, index) => `  ${line + 1 + index}: ${text}`),
    ...after.map((text, index) => `  ${line + 1 + further.length + index}- ${text}`),
  ].join('\n');
}

/** Each run of uses with one `match` has a heading. It names their target if they share one, and else each use does. */
export function referenceLines(references: readonly Reference[]): string[] {
  const starts = [...references.keys()].filter(
    (index) => references[index].match !== references[index - 1]?.match,
  );
  return starts.flatMap((start, index) => {
    const run = references.slice(start, starts[index + 1]);
    const { match, target } = run[0];
    const isShared = run.every((use) => use.target === target);
    const heading = MATCH_HEADINGS[match] + (isShared && target ? ` ${target}` : '');
    return [heading, ...byFile(run, (use) => useLines(use, !isShared))];
  });
}

export function passageLines(passages: readonly Omit<Passage, 'score'>[]): string[] {
  return passages.flatMap((passage) => [
    `${passage.path}:${span(passage)}${passage.symbol ? ` ${passage.symbol}` : ''} (${passage.why})`,
    ...passage.preview.split('\n').map((line) => `  ${line}`),
  ]);
}

export function passageTally({ result, total_exact }: CodeList<unknown>): string {
  if (result.length === 0) return 'No passages.';
  return `The best ${counted(result.length, 'passage')}${total_exact ? '' : ' of the likeliest files'}.`;
}

function projectLines({ path, name, purpose, ...lists }: ProjectFacts): string[] {
  const listed = (label: string, items: string[] = [], separator = ', '): string[] =>
    items.length > 0 ? [`${label}: ${items.join(separator)}`] : [];
  if (lists.languages ?? lists.packages) {
    const where = path === '.' ? '' : ` in ${path}`;
    return [...listed(`Languages${where}`, lists.languages), ...listed(`Packages${where}`, lists.packages)];
  }
  const details = [
    ...listed('Entry points', lists.entry_points),
    ...listed('Commands', lists.commands, '; '),
  ];
  return [[path, name, purpose].filter(Boolean).join(': '), ...details.map((line) => `  ${line}`)];
}

/** The words in which two texts differ. Their common start and end are left out. */
function differingWords(before: string, after: string): string[][] {
  const [removed, added] = [before, after].map(wordsOf);
  while (removed.length > 0 && removed.at(-1) === added.at(-1))
    for (const words of [removed, added]) words.pop();
  while (removed.length > 0 && removed[0] === added[0]) for (const words of [removed, added]) words.shift();
  return [removed, added].map((words) => [words.join('').replace(/^[, ]+|[, ]+$/g, '')].filter(Boolean));
}

/** What differs between two signatures: `-302 +303` within one parameter, and else the parameters, as `-a -b +c`. */
function signatureChange(before: string, after: string): string {
  const parts = changedParts(before, after);
  const [gone, come] = parts;
  const [removed, added] =
    gone.length === 1 && come.length === 1 && gone[0] !== come[0]
      ? differingWords(gone[0], come[0])
      : gone.length + come.length > 0
        ? parts
        : differingWords(before, after);
  const side = (sign: string, items: string[]): string[] => [
    ...items
      .slice(0, CHANGED_PARTS)
      .map((item) => sign + clip(item, removed.length + added.length > 2 ? 30 : 50)),
    ...(items.length > CHANGED_PARTS ? [`${sign}${items.length - CHANGED_PARTS} more`] : []),
  ];
  return [...side('-', removed), ...side('+', added)].join(' ');
}

/** `12-30 modified method Cart.total`, and what changed in its signature, since callers may then break. */
function changedSymbolLine(symbol: OutlineSymbol): string {
  const { status, kind, name, signature, old_signature: old } = symbol;
  return `  ${span(symbol)} ${status} ${kind} ${name}${old ? ` [signature ${signatureChange(old, signature)}]` : ''}`;
}

/**
 * An outline as text. Indentation shows which type holds a symbol. Where it cannot, as for Rust's methods, the
 * qualified name is added.
 */
export function outlineLines({ result, more_files: more = [], project }: OutlineReply): string[] {
  if (result[0]?.status) return byFile(result, changedSymbolLine);
  const open: string[] = [];
  const lines = byFile(result, (symbol, index) => {
    const { name, depth, signature } = symbol;
    if (result[index - 1]?.path !== symbol.path) open.length = 0;
    open[depth] = name;
    const dot = name.lastIndexOf('.');
    const plain =
      dot < 0 ||
      name.slice(0, dot) === open[depth - 1] ||
      signature.split(name.slice(dot + 1), 1)[0].includes(name.slice(0, dot));
    const shown = plain && signature.includes(name.slice(dot + 1)) ? '' : `  [${name}]`;
    return `${'  '.repeat(Math.min(depth, 8) + 1)}${span(symbol)} ${signature}${shown}`;
  });
  return [
    ...(project ? [...project.flatMap(projectLines), ''] : []),
    ...lines,
    ...(more.length > 0 ? [`Next most used: ${more.join(', ')}`] : []),
  ];
}

/** The line that ends a list, such as `3 symbols.` or `At least 40 uses, 30 shown.` */
export function tally({ result, total, total_exact }: CodeList<unknown>, noun: string): string {
  if (total === 0) return `No ${noun}s${total_exact ? '' : ' so far'}.`;
  return `${total_exact ? '' : 'At least '}${counted(total, noun)}${result.length < total ? `, ${result.length} shown` : ''}.`;
}

export function outlineTally(reply: OutlineReply): string {
  if (!reply.more_files) return tally(reply, 'symbol');
  return reply.total === 0
    ? 'No files in a language with a grammar.'
    : `The most used of ${counted(reply.total, 'code file')}.`;
}
