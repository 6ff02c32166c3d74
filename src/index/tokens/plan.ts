// Plans a search of the token index: cuts a pattern into pieces that each lie within one token.
//
// A line can match only if, for some alternative of the plan, it has a token for each of that alternative's pieces.
// The index may offer lines that do not match. It must never withhold one that does, so whatever is too hard to
// analyse is left out of the plan. An alternative that is `exact` needs no check: its one piece is the whole pattern.
import type { Pattern } from '../../regex/pattern.js';
import type { CharSet } from '../../regex/tree.js';
import { factsOf, kindOfAscii } from './char-kinds.js';
import { KIND } from './format.js';
import { jointsOf } from './joints.js';
import { isRepeat, sequencesOf, type Repeat, type Step } from './steps.js';

/** A run of steps that match characters of one kind of token. */
export interface Piece {
  kind: number;
  steps: Repeat[];
  /** Whether a match begins, or ends, where its token does. Only a token of ASCII is held to these. */
  startsToken: boolean;
  endsToken: boolean;
}

export interface Alternative {
  /** The most telling and the cheapest first. With none, any line may match. */
  pieces: Piece[];
  exact: boolean;
}

export interface TokenPlan {
  pattern: Pattern;
  alternatives: Alternative[];
  /** Whether every alternative is exact, so that the index alone gives the matching lines. */
  exact: boolean;
}

/** Further pieces rarely rule out anything. */
const MAX_PIECES = 6;
/** A piece that tells less than a digit does is in most lines. */
const LEAST_STRENGTH = 2.5;
/** About what three letters tell. Where no piece has this, the plan looks harder. */
const GOOD_STRENGTH = 14;
/** What each digit around a joint tells. It is more than in a word, since few marks stand between digits. */
const JOINT_DIGIT_STRENGTH = 4;
/** The strength that a piece gains, for its place in the order only, if it spells the start of a word. */
const PREFIX_BONUS = 10;
const MAX_SPLIT_STEPS = 2;

const once = (code: number, min: number): Repeat => ({ set: { ascii: [code], wide: [] }, min, max: 1 });
const LINE_END = [once(13, 0), once(10, 1)];

/** A guess at how many bits of information a piece gives about a token. */
function strengthOf({ kind, steps, startsToken, endsToken }: Piece): number {
  let bits = 0;
  for (const { set, min } of steps) bits += min * Math.log2(64 / Math.min(64, Math.max(2, set.ascii.length)));
  return (bits + Number(startsToken) + Number(endsToken)) * (kind === KIND.punctuation ? 0.6 : 1);
}

/** The tokens that start with the same letters lie together in the dictionary, so such a piece is much cheaper. */
function prefixBonusOf({ kind, startsToken, steps: [first] }: Piece): number {
  return kind === KIND.word && startsToken && first.set.ascii.length <= 2 ? PREFIX_BONUS : 0;
}

/** Whether a token of this kind must end at `from`, going by the steps from there in a direction (1 or -1). */
function isTokenEdge(steps: Step[], from: number, direction: number, kind: number): boolean {
  const [lineEdge, wordEdge] = direction < 0 ? ['start', 'notAfterWord'] : ['end', 'notBeforeWord'];
  for (let at = from; at >= 0 && at < steps.length; at += direction) {
    const step = steps[at];
    if (isRepeat(step)) {
      if (factsOf(step.set).kinds & (1 << kind)) return false;
      if (step.min > 0) return true;
    } else if (step === 'gap') return false;
    else if (step === lineEdge || (kind === KIND.word && (step === 'boundary' || step === wordEdge)))
      return true;
  }
  return false;
}

/** The index stores only the runs of blanks that end a line or mix different blanks. */
function blankPiece(steps: Repeat[], next: Step | undefined): Piece | undefined {
  const required = steps.filter(({ min }) => min > 0);
  const canBeUniform = required[0].set.ascii.some((code) =>
    required.every(({ set }) => set.ascii.includes(code)),
  );
  if (next !== 'end' && canBeUniform) return undefined;
  const all = next === 'end' ? [...steps, ...LINE_END] : steps;
  return { kind: KIND.blank, steps: all, startsToken: false, endsToken: false };
}

function piecesOf(steps: Step[], acrossLines: boolean): Piece[] {
  const pieces: Piece[] = [];
  for (let start = 0, end = 1; start < steps.length; start = end++) {
    const first = steps[start];
    const kinds = isRepeat(first) ? factsOf(first.set).kinds : 0;
    const kind = Math.log2(kinds);
    if (!Number.isInteger(kind)) continue;
    while (isRepeat(steps[end]) && factsOf((steps[end] as Repeat).set).kinds === kinds) end++;
    const run = steps.slice(start, end) as Repeat[];
    if (!run.some(({ min }) => min > 0)) continue;
    if (kind !== KIND.blank) {
      const startsToken = isTokenEdge(steps, start - 1, -1, kind);
      pieces.push({ kind, steps: run, startsToken, endsToken: isTokenEdge(steps, end, 1, kind) });
    } else if (!acrossLines) {
      const piece = blankPiece(run, steps[end]);
      if (piece) pieces.push(piece);
    }
  }
  return pieces;
}

/** Whether a piece is all that the steps ask for, apart from the edges of a word around it. */
function isWhole(steps: Step[], piece: Piece): boolean {
  const start = steps.indexOf(piece.steps[0]);
  const areEdges = (others: Step[], edge: Step): boolean =>
    others.every((step) => piece.kind === KIND.word && (step === 'boundary' || step === edge));
  return (
    piece.kind !== KIND.blank &&
    areEdges(steps.slice(0, start), 'notAfterWord') &&
    areEdges(steps.slice(start + piece.steps.length), 'notBeforeWord')
  );
}

/** A character such as `.` either goes on a word or ends it. These are the two cases of each of the first few. */
function splitByKind(steps: Step[]): Step[][] {
  const mixed = steps.flatMap((step, at) => {
    const kinds = isRepeat(step) && step.min === 1 && step.max === 1 ? factsOf(step.set).kinds : 0;
    return kinds & (1 << KIND.word) && kinds !== 1 << KIND.word ? [at] : [];
  });
  return mixed.slice(0, MAX_SPLIT_STEPS).reduce(
    (sequences, at) => {
      const { ascii, wide } = (steps[at] as Repeat).set;
      const parts: CharSet[] = [
        { ascii: ascii.filter((code) => kindOfAscii(code) === KIND.word), wide },
        { ascii: ascii.filter((code) => kindOfAscii(code) !== KIND.word), wide: [] },
      ];
      return sequences.flatMap((sequence) => parts.map((set) => sequence.with(at, { set, min: 1, max: 1 })));
    },
    [steps],
  );
}

/** A line matches `.*foo\d*` just if it matches `foo`. */
function withoutOptionalEnds(steps: Step[]): Step[] {
  const matters = (step: Step): boolean => !isRepeat(step) || step.min > 0;
  return steps.slice(Math.max(0, steps.findIndex(matters)), steps.findLastIndex(matters) + 1);
}

function alternativeOf(steps: Step[], acrossLines: boolean): Alternative {
  const pieces = piecesOf(steps, acrossLines);
  if (pieces.length === 1 && !acrossLines && isWhole(steps, pieces[0])) return { pieces, exact: true };
  const joints = jointsOf(steps).map(({ steps, digits }) => ({
    piece: { kind: KIND.joint, steps, startsToken: true, endsToken: true },
    strength: JOINT_DIGIT_STRENGTH * digits,
  }));
  const telling = [...joints, ...pieces.map((piece) => ({ piece, strength: strengthOf(piece) }))]
    .filter(({ strength }) => strength >= LEAST_STRENGTH)
    .sort((a, b) => b.strength + prefixBonusOf(b.piece) - a.strength - prefixBonusOf(a.piece));
  return { pieces: telling.slice(0, MAX_PIECES).map(({ piece }) => piece), exact: false };
}

export function planFor(pattern: Pattern): TokenPlan {
  const sequences = sequencesOf(pattern.root).map(withoutOptionalEnds);
  const alternatives = sequences.flatMap((steps) => {
    const plain = alternativeOf(steps, pattern.spansLines);
    const isGood = plain.exact || (plain.pieces.length > 0 && strengthOf(plain.pieces[0]) >= GOOD_STRENGTH);
    if (isGood || sequences.length > 2) return [plain];
    const split = splitByKind(steps).map((each) => alternativeOf(each, pattern.spansLines));
    return split.every(({ pieces }) => pieces.length > 0) ? split : [plain];
  });
  const open = alternatives.find(({ pieces }) => pieces.length === 0);
  return {
    pattern,
    alternatives: open ? [open] : alternatives,
    exact: alternatives.every(({ exact }) => exact),
  };
}

/** Whether the plan rules out no line at all. */
export function readsEverything({ alternatives }: TokenPlan): boolean {
  return alternatives[0].pieces.length === 0;
}

function describeStep({ set, min, max }: Repeat): string {
  const codes = set.ascii.length > 0 ? set.ascii : (set.wide ?? []);
  const chars = new Set(codes.map((code) => String.fromCodePoint(code).toLowerCase()));
  const text = chars.size === 1 ? JSON.stringify([...chars][0]).slice(1, -1) : `[${codes.length}]`;
  return min === 1 && max === 1 ? text : `${text}{${min},${max === Infinity ? '' : max}}`;
}

/**
 * A plan as text. `<` and `>` mark the edges of a token, `[10]` is a set of ten characters, `#-#` is a joint, and
 * `=` means exact.
 *
 * @example describePlan(planFor(pattern)) // 'struct> & <page' for `struct page`
 */
export function describePlan(plan: TokenPlan): string {
  if (readsEverything(plan)) return 'scan';
  const describe = ({ kind, steps, startsToken, endsToken }: Piece): string =>
    kind === KIND.joint
      ? `#${describeStep(steps[0])}#`
      : `${startsToken ? '<' : ''}${steps.map(describeStep).join('')}${endsToken ? '>' : ''}`;
  return plan.alternatives
    .map(({ pieces, exact }) => (exact ? '=' : '') + pieces.map(describe).join(' & '))
    .join(' | ');
}
