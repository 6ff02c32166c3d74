// Makes the reply of `trace`: it finds the start, decides how far to walk, and cuts a page out of what was found.
import type { CallOptions } from '../../base/call.js';
import { DowserError } from '../../base/errors.js';
import { parentOf } from '../../base/sorted-paths.js';
import { isFiltered } from '../../code/filters.js';
import { Paging } from '../../code/paging.js';
import { MAX_DEPTH, USUAL_DEPTH, USUAL_TRACE_ROWS } from '../../code/trace/api.js';
import type { Direction, Step, Steps, TracedSymbol, TraceReply, TraceRequest } from '../../code/trace/api.js';
import { qualifiedName } from '../../index/symbols/symbol.js';
import type { SymbolPlace } from '../../notes/code.js';
import { note, type Note } from '../../notes/note.js';
import type { List, Sources } from '../contract.js';
import { identityOf, openPlaces, sealPlaces } from '../cursor.js';
import { Asker } from './asker.js';
import { idOf, Walk, type Visit } from './walk.js';

interface Outcome {
  direction: Direction;
  /** In the order of the reply. */
  visits: Visit[];
  /** Whether the walk went everywhere that was asked for. */
  isWhole: boolean;
  notes: Note[];
}

const EXAMPLES = 3;
/** Once the page is full, a level is still walked for an exact total if it starts from no more symbols than this. */
const CHEAP_LEVEL = 60;
/** This many of the start's own `by_name` steps keep their place. All others come after the sure steps of every depth. */
const EARLY_GUESSES = 10;

function placeOf({ name, path, handle: { symbol } }: Step): SymbolPlace {
  return { name, path, kind: symbol.kind, line: symbol.line };
}

function rowOf(visit: Visit, { direction, to }: Pick<TraceRequest, 'direction' | 'to'>): TracedSymbol {
  const { depth, parent, otherParents, line, match, test } = visit;
  const holder = direction === 'callers' || direction === 'subtypes' ? visit : parent!;
  return {
    ...placeOf(visit),
    kind: visit.handle.symbol.kind,
    depth,
    from: parent!.name,
    ...(to &&
      otherParents.length > 0 && { also_from: otherParents.slice(0, EXAMPLES).map(({ name }) => name) }),
    at: `${holder.path}:${line}`,
    match,
    test,
  };
}

/** Everything within the depth, or enough of it for the rows up to `end`. */
async function spread(asker: Asker, start: Step[], request: TraceRequest, end: number): Promise<Outcome> {
  const { direction = 'callers', depth = USUAL_DEPTH } = request;
  const walk = new Walk(asker, direction, start);
  let [early, late]: Visit[][] = [[], []];
  const hasLevelsLeft = (): boolean => walk.depth < depth && walk.frontier.length > 0;
  while (hasLevelsLeft() && (early.length <= end || walk.frontier.length <= CHEAP_LEVEL)) {
    const added = await walk.advance();
    const level = isFiltered(request) ? await asker.inScope(added) : added;
    const sure = level.filter(({ match }) => match !== 'by_name').length;
    const kept = sure + (walk.depth === 1 ? EARLY_GUESSES : 0);
    [early, late] = [early.concat(level.slice(0, kept)), late.concat(level.slice(kept))];
  }
  const visits = early.concat(late);
  const hidden = walk.listed.length - visits.length;
  const outside = direction === 'supertypes' && !start[0].handle.symbol.owner ? [...walk.undefinedNames] : [];
  const notes = [
    walk.listed.length === 0 &&
      asker.isExact &&
      !asker.isPartial &&
      note('trace_empty', { direction, examples: [placeOf(start[0])] }),
    hidden > 0 && note('trace_filtered', { count: hidden, depth: walk.depth }),
    isFiltered(request) &&
      walk.depth === depth &&
      walk.frontier.length > 0 &&
      note('trace_goes_on', { depth }),
    outside.length > 0 && note('trace_outside', { examples: outside.slice(0, 2 * EXAMPLES) }),
    walk.cut,
  ];
  return { direction, visits, isWhole: !walk.cut && !hasLevelsLeft(), notes: notes.filter((each) => !!each) };
}

/** Whether a symbol is one of the goals, or a member of one. Go and Rust may define a member in another file. */
function goalTest(goals: Step[]): (step: Step) => boolean {
  const ids = new Set(goals.map(idOf));
  const types = new Set(goals.map(({ path, handle }) => `${parentOf(path)} ${qualifiedName(handle.symbol)}`));
  return (step) => ids.has(idOf(step)) || types.has(`${parentOf(step.path)} ${step.handle.symbol.owner}`);
}

/** The symbols on the ways to these, with the start left out. */
function waysTo(ends: Visit[]): Visit[] {
  const onWay = new Set(ends);
  for (const { parent, otherParents } of onWay)
    for (const each of [parent ?? [], otherParents].flat()) onWay.add(each);
  return [...onWay].filter(({ depth }) => depth > 0).sort((a, b) => a.depth - b.depth);
}

/** The shortest sure ways to a goal. If there is none, those whose last step is `by_name`. */
async function shortestWays(
  asker: Asker,
  start: Step[],
  goals: Step[],
  request: TraceRequest,
): Promise<Outcome> {
  const { depth = MAX_DEPTH, to = '' } = request;
  const isGoal = goalTest(goals);
  let failure: Outcome | undefined;
  for (const direction of request.direction ? [request.direction] : (['callees', 'callers'] as const)) {
    const walk = new Walk(asker, direction, start);
    let ends: Visit[] = [];
    while (walk.depth < depth && walk.frontier.length > 0 && ends.length === 0) {
      await walk.advance();
      ends = walk.frontier.filter(isGoal);
    }
    const guesses = walk.listed.filter(isGoal);
    if (ends.length === 0) ends = guesses.filter((each) => each.depth === guesses[0].depth);
    const outcome = {
      direction,
      visits: waysTo(ends),
      isWhole: !walk.cut,
      notes: walk.cut ? [walk.cut] : [],
    };
    if (ends.length > 0) return outcome;
    const reach = { count: walk.listed.length, depth: walk.frontier.length > 0 ? depth : undefined };
    failure ??= { ...outcome, notes: [note('trace_no_way', { to, ...reach }), ...outcome.notes] };
  }
  return failure!;
}

async function outcomeOf(asker: Asker, request: TraceRequest, end: number): Promise<Outcome> {
  const { name, to, defined_in, direction = 'callers' } = request;
  const notDefined = (missing: string, notes: Note[]): Outcome => ({
    direction,
    visits: [],
    isWhole: true,
    notes: [note('not_defined', { name: missing }), ...notes],
  });
  const { symbols, notes } = await asker.named(name, defined_in);
  if (symbols.length === 0) return notDefined(name, notes);
  const start = [...new Map(symbols.map((each) => [idOf(each), each])).values()];
  const goals = to ? await asker.named(to) : undefined;
  if (goals?.symbols.length === 0) return notDefined(to!, goals.notes);

  const outcome = await (goals
    ? shortestWays(asker, start, goals.symbols, request)
    : spread(asker, start, request, end));
  // A constructor has its class's name, and is no other symbol.
  const distinct = start.filter(({ handle: { symbol } }) => symbol.owner.split('.').at(-1) !== symbol.name);
  if (distinct.length > 1)
    outcome.notes.unshift(
      note('trace_namesakes', {
        name,
        count: distinct.length,
        examples: distinct.slice(0, EXAMPLES).map(placeOf),
      }),
    );
  return goals && isFiltered(request) ? { ...outcome, visits: await asker.inScope(outcome.visits) } : outcome;
}

export async function traceOver(
  list: List<TraceRequest, Steps, unknown>,
  sources: Sources,
  request: TraceRequest,
  call: CallOptions,
): Promise<TraceReply> {
  if ((request.depth ?? 0) > MAX_DEPTH)
    throw new DowserError(
      'limit',
      `The depth can be at most ${MAX_DEPTH}. Trace on from the last symbols instead.`,
    );
  const identity = identityOf(request);
  const [from] = openPlaces(identity, request.cursor, 1);
  const paging = new Paging({ ...request, from }, USUAL_TRACE_ROWS);
  const asker = new Asker(list, sources, request, call);
  const { direction, visits, isWhole, notes } = await outcomeOf(asker, request, paging.end);
  const rows = visits
    .slice(paging.offset, paging.end)
    .map((visit) => rowOf(visit, { direction, to: request.to }));
  const summary = {
    total: visits.length,
    total_exact: isWhole && asker.isExact && !asker.isPartial,
    ...(asker.isPartial && { partial: true as const }),
    notes: [...notes, ...asker.notes()],
  };
  const { next, ...page } = paging.batch(rows, summary, () => []);
  return { direction, ...page, next_cursor: next && sealPlaces(identity, [next]) };
}
