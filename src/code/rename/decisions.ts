// Decides for each written name whether a rename changes it, reports it as left, or passes over it as another symbol's.
import { NONE } from '../../languages/facts/facts.js';
import { previewOf } from '../../text/preview.js';
import type { Binder } from '../binding/binder.js';
import { DOUBT, Judge, type Sought } from '../binding/matching.js';
import type { Resolver } from '../binding/resolver.js';
import type { FileRenames, LeftLine } from './api.js';
import type { Family } from './family.js';
import { declarationsIn, settleAll, type Occurrence, type Sense } from './occurrences.js';

export interface Decision {
  occurrence: Occurrence;
  /** The senses that get the new name. It is absent if the word stays, and empty for a word that has no senses. */
  renamed?: Sense[];
  /** Set if the word, or the key in a shorthand, may mean the symbol and stays. */
  left?: Pick<LeftLine, 'reason' | 'doubt'> & { senses: Sense[] };
}

const IN_MODULE_PATH = /(?:\bfrom|\bimport\(?|\brequire\(|#include)\s*["'<][^"']*$/;
/** The start of Python's list of exported names, up to a quote that opens one of them. */
const IN_EXPORT_LIST = /^__all__\b[^=\n]*=\s*[[(][^\])]*["']$/m;

function textBefore({ holder: { text }, offset }: Occurrence): string {
  const start = Math.max(0, offset - 300);
  const near = text.slice(start, offset);
  return near.slice(near.lastIndexOf('\n') + 1);
}

/** Whether the word is an entry of `__all__` in a Python module that has the symbol under that name. */
function isExportEntry(
  resolver: Resolver,
  family: Family,
  { holder: { source, text }, offset, written }: Occurrence,
): boolean {
  if (source?.dialect.family !== 'python' || !/["']/.test(text[offset + written.length])) return false;
  const listStart = text.lastIndexOf('\n__all__', offset) + 1;
  const list = IN_EXPORT_LIST.exec(text.slice(listStart, offset));
  if (list?.index !== 0 || list[0].length !== offset - listStart) return false;
  const module = { is: 'module' as const, scopes: [{ file: source, scope: 0 }], from: source };
  const meaning = resolver.memberOf(module, { name: written, position: 'any', from: source });
  return meaning !== undefined && declarationsIn(meaning).some((each) => family.hasKey(resolver.keyOf(each)));
}

function decide(
  resolver: Resolver,
  judge: Judge,
  family: Family,
  name: string,
  occurrence: Occurrence,
): Decision {
  const { holder, senses, isProse, written } = occurrence;
  const { source } = holder;
  if (senses.length === 0) {
    if (isExportEntry(resolver, family, occurrence)) return { occurrence, renamed: [] };
    const before = textBefore(occurrence);
    if (isProse && IN_MODULE_PATH.test(before)) return { occurrence };
    const reason = !isProse ? 'by_name' : holder.isComment(occurrence.offset) ? 'comment' : 'string';
    // A string that is nothing but the name is likeliest to be looked up by a program.
    const isAlone = /["'`.:]$/.test(before) && /["'`]/.test(holder.text[occurrence.offset + written.length]);
    const doubt = isProse ? Number(!isAlone) : judge.byName(source!).doubt;
    return { occurrence, left: { reason, doubt, senses } };
  }
  const verdicts = senses.map((sense) => {
    const { id, meaning } = sense;
    if (family.isMeantBy(meaning)) return { sense, match: 'resolved', doubt: 0 };
    const { match, doubt } = judge.verdictOn(source!, id, meaning);
    // A name that is surely bound to another declaration keeps its meaning, even if that one holds or builds ours.
    const isOthers = meaning.is === 'found' && meaning.declarations[0].file.path && match !== 'by_name';
    const isVariable = id !== NONE && source!.written(id)[0] === 'name';
    return { sense, match: isOthers && (isVariable || match !== 'dynamic') ? 'other' : match, doubt };
  });
  const parts = new Set(verdicts.filter(({ match }) => match === 'resolved').map(({ sense }) => sense.part));
  const unsure = verdicts
    .filter(({ match, sense }) => !parts.has(sense.part) && (match === 'dynamic' || match === 'by_name'))
    .sort((a, b) => a.doubt - b.doubt);
  // Another spelling of the name, such as a tag with hyphens, cannot be replaced by the new name as it is.
  if (parts.size > 0 && written !== name)
    return { occurrence, left: { reason: 'by_name', doubt: DOUBT.likely, senses } };
  const [first] = unsure;
  return {
    occurrence,
    ...(parts.size > 0 && { renamed: senses.filter(({ part }) => parts.has(part)) }),
    ...(unsure.length > 0 && {
      left: {
        reason: first.match === 'dynamic' ? 'dynamic' : 'by_name',
        doubt: first.doubt,
        senses: senses.filter(({ part }) => part === first.sense.part),
      },
    }),
  };
}

export async function decideAll(
  binder: Binder,
  family: Family,
  sought: Sought & { name: string },
  occurrences: readonly Occurrence[],
): Promise<Decision[]> {
  const [judge] = await settleAll(binder, [(resolver) => new Judge(resolver, sought)]);
  return settleAll(
    binder,
    occurrences.map((each) => (resolver) => decide(resolver, judge, family, sought.name, each)),
  );
}

/** What takes the word's place. If only half of a shorthand is renamed, the other half is written out. */
function replacementFor({ occurrence, renamed = [] }: Decision, [name, newName]: [string, string]): string {
  const stays = occurrence.senses.find((sense) => !renamed.includes(sense))?.part;
  return stays === 'key' ? `${name}: ${newName}` : stays === 'variable' ? `${newName}: ${name}` : newName;
}

/** The edits of each file. The decisions must be in the order of the text. */
export function editsFor(decisions: readonly Decision[], names: [string, string]): FileRenames[] {
  const [name] = names;
  const files = new Map<string, FileRenames & { at: number; count: number }>();
  for (const decision of decisions.filter(({ renamed }) => renamed)) {
    const { holder, offset } = decision.occurrence;
    const { file, text, checksum } = holder;
    if (!files.has(file.path))
      files.set(file.path, { path: file.path, checksum, edits: [], at: text.indexOf(name), count: 0 });
    const own = files.get(file.path)!;
    for (; own.at >= 0 && own.at < offset; own.count++) own.at = text.indexOf(name, own.at + name.length);
    own.edits.push([own.count, replacementFor(decision, names)]);
  }
  return [...files.values()].map(({ path, checksum, edits }) => ({ path, checksum, edits }));
}

/** The line of each occurrence, which must be in the order of the text. */
export function linesOf(occurrences: readonly Occurrence[]): Map<Occurrence, number> {
  const lines = new Map<Occurrence, number>();
  let [line, end] = [0, -1];
  for (const [index, each] of occurrences.entries()) {
    const { holder, offset } = each;
    if (occurrences[index - 1]?.holder !== holder) [line, end] = [0, -1];
    for (; end < offset; line++) end = (holder.text.indexOf('\n', end + 1) + 1 || holder.text.length + 1) - 1;
    lines.set(each, line);
  }
  return lines;
}

export function previewAt({ holder: { text }, offset, written }: Occurrence): string {
  const start = text.lastIndexOf('\n', offset) + 1;
  const end = text.indexOf('\n', offset);
  return previewOf(
    text.slice(start, end < 0 ? undefined : end),
    offset - start,
    offset - start + written.length,
  );
}
