// Finds matching lines: needles pick the candidates, and a lazily built automaton judges them.
import { findNeedle, needleCount } from './needles';
import { lineEnd, lineStart } from './newlines';

/** The host works out, and stores, a transition that no line has taken yet. */
declare function transition(row: usize, byte: u32): usize;

// A transition is the address of the next state's row, 0 while unknown, or one of these verdicts.
const MATCH: usize = 1;
const UNSURE: usize = 2;
const NO_MATCH: usize = 3;

/** 256 transitions, and a cache line more so that rows do not compete for the same cache sets. */
export const ROW_STRIDE: usize = 1088;
export const ROWS: usize = memory.data(4096 * 1088, 64);
/** The last line found: its start, its end, and how many lines were counted before it. */
export const FOUND: usize = memory.data(16, 16);

let needlesDecide = false;
let keepCr = false;

export function useAutomaton(exactNeedles: bool, crIsText: bool): void {
  needlesDecide = exactNeedles;
  keepCr = crIsText;
}

function judge(at: usize, end: usize): usize {
  if (!keepCr && end > at && load<u8>(end - 1) === 13) end--;
  let row = ROWS;
  for (; at < end; at++) {
    let next = load<usize>(row + ((<usize>load<u8>(at)) << 2));
    if (next <= NO_MATCH) {
      if (!next) next = transition(row, load<u8>(at));
      if (next <= NO_MATCH) return next;
    }
    row = next;
  }
  const verdict = load<usize>(row, 10 << 2);
  return verdict ? verdict : transition(row, 10);
}

/**
 * Goes to the next line of `[from, end)` that matches or that only a full regex engine can judge, and gives
 * that verdict; 0 at the end. With `tally`, sure matches are counted and passed over.
 */
export function nextLine(from: usize, end: usize, tally: bool): usize {
  let counted = 0;
  let verdict: usize = 0;
  while (from < end) {
    const at = needleCount ? findNeedle(from, end) : from;
    if (!at) break;
    const stop = lineEnd(at, end);
    if (tally && needlesDecide) {
      counted++;
    } else {
      const start = lineStart(at, from);
      const judged = needlesDecide ? MATCH : judge(start, stop);
      if (judged === UNSURE || (judged === MATCH && !tally)) {
        store<usize>(FOUND, start);
        store<usize>(FOUND, stop, 4);
        verdict = judged;
        break;
      }
      counted += i32(judged === MATCH);
    }
    from = stop + 1;
  }
  store<i32>(FOUND, counted, 8);
  return verdict;
}
