// The list behind `find_references`: the lines of code that use a symbol.
import {
  USUAL_ROWS,
  type CodeList,
  type FoundSymbol,
  type Reference,
  type ReferenceRequest,
} from '../../code/api.js';
import { isFiltered } from '../../code/filters.js';
import { note, noteError, type Note } from '../../notes/note.js';
import { splitTop } from '../../workspace/roots.js';
import type { List } from '../contract.js';
import { mergePage } from '../merge.js';
import { findSymbol } from './find-symbol.js';

const MAX_EXAMPLES = 3;
/** One source cannot judge these, since another may have the symbol or its uses. */
const ABOUT_EXISTENCE: Note['code'][] = ['not_defined', 'no_symbol', 'similar_symbols', 'unused'];
const ABOUT_NO_USES: Note['code'][] = ['mentions', 'in_ignored_folder', 'ignored_code'];

/** What every source is told of the definitions, so that it can know their uses without having them. */
function describe(definitions: FoundSymbol[]): ReferenceRequest['elsewhere'] {
  if (definitions.length === 0) return undefined;
  const names = new Set(definitions.map(({ name }) => name));
  return {
    name: names.size === 1 ? definitions[0].name : undefined,
    owners: [...new Set(definitions.flatMap(({ name }) => name.split('.').slice(-2, -1)))],
    packages: [...new Set(definitions.flatMap(({ package: name }) => name ?? []))],
  };
}

export const findReferences: List<ReferenceRequest, CodeList<Reference>> = {
  name: 'findReferences',
  usualSize: USUAL_ROWS.references,
  fromFiles: {
    select: ({ name }) => ({ kind: 'uses', name }),
    rows: async (corpus, request) =>
      (await import('../../code/find-references.js')).findReferences(corpus, request),
  },
  async answer(sources, request, call) {
    if (sources.alone) return (await mergePage(sources, findReferences, request, call)).page;

    // A symbol that one root defines may be used in others, so first find its definitions in all of them.
    const { name, kind, defined_in, timeout_ms } = request;
    const definitions = await findSymbol.answer(
      sources,
      { name, kind, subdir: defined_in, timeout_ms, packages: true },
      call,
    );
    if (defined_in !== undefined && definitions.total === 0)
      throw noteError('not_found', note('not_defined_in', { name, path: defined_in, examples: [] }));
    const home = defined_in === undefined ? undefined : sources.sharesOf({ subdir: defined_in }).at(0);
    const extra = {
      elsewhere: describe(definitions.result),
      ...(home && { defined_in: home.subdir ?? '.', defined_root: home.source.name }),
    };
    const { page } = await mergePage(sources, findReferences, request, call, { extra });

    const isSpread = new Set(definitions.result.map(({ path }) => splitTop(path)[0])).size > 1;
    const isStale = ({ code }: Note): boolean =>
      (ABOUT_EXISTENCE.includes(code) && definitions.total > 0) ||
      (ABOUT_NO_USES.includes(code) && page.total > 0) ||
      (code === 'namesakes' && isSpread);
    const notes = page.notes.filter((each) => !isStale(each));
    if (request.cursor) return { ...page, notes };
    const examples = definitions.result.slice(0, MAX_EXAMPLES);
    if (page.total === 0 && definitions.total > 0)
      notes.unshift(note('unused', { isFiltered: isFiltered(request), examples: examples.slice(0, 1) }));
    else if (page.total === 0 && !notes.some(({ code }) => code === 'not_defined'))
      notes.unshift(note('not_defined', { name }));
    else if (isSpread) notes.unshift(note('namesakes', { name, count: definitions.total, examples }));
    return { ...page, notes };
  },
};
