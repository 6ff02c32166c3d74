// The distribution of a column's numbers, for quartiles: exact while it has few distinct values.

/** Distinct values in rising order, each with the number of rows that it stands for. */
export interface Spread {
  values: Float64Array;
  weights: Float64Array;
  exact: boolean;
}

export function noSpread(): Spread {
  return { values: new Float64Array(), weights: new Float64Array(), exact: true };
}

/** Collects values that arrive in rising order. */
function collector(capacity: number): {
  put(value: number, weight: number): void;
  done(exact: boolean): Spread;
} {
  const values = new Float64Array(capacity);
  const weights = new Float64Array(capacity);
  let size = 0;
  return {
    put(value, weight) {
      if (size === 0 || values[size - 1] !== value) values[size++] = value;
      weights[size - 1] += weight;
    },
    done: (exact) => ({ values: values.slice(0, size), weights: weights.slice(0, size), exact }),
  };
}

/** Of values in any order, each with its count. NaN is left out. */
export function spreadOf(values: Float64Array, counts: Int32Array): Spread {
  const spread = collector(values.length);
  // Only bare doubles sort quickly, so the counts above 1 are added afterwards. NaN sorts last.
  const sorted = values.toSorted();
  for (let at = 0; at < sorted.length && !Number.isNaN(sorted[at]); at++) spread.put(sorted[at], 1);
  const found = spread.done(true);
  for (let index = 0; index < values.length; index++) {
    if (counts[index] === 1 || Number.isNaN(values[index])) continue;
    let low = 0;
    for (let high = found.values.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (found.values[middle] < values[index]) low = middle + 1;
      else high = middle;
    }
    found.weights[low] += counts[index] - 1;
  }
  return found;
}

/** Both together. Past `limit` values, neighbours are pooled, which moves a rank by about 2 / `limit`. */
export function mergeSpreads(a: Spread, b: Spread, limit: number): Spread {
  const both = collector(a.values.length + b.values.length);
  for (let left = 0, right = 0; left < a.values.length || right < b.values.length;) {
    if (right === b.values.length || a.values[left] <= b.values[right])
      both.put(a.values[left], a.weights[left++]);
    else both.put(b.values[right], b.weights[right++]);
  }
  const merged = both.done(a.exact && b.exact);
  if (merged.values.length <= limit) return merged;
  const points = limit >> 1;
  const step = totalWeight(merged) / points;
  const pooled = collector(points);
  const valueAt = ranker(merged);
  for (let point = 0; point < points; point++) pooled.put(valueAt((point + 0.5) * step), step);
  return pooled.done(false);
}

function totalWeight({ weights }: Spread): number {
  return weights.reduce((sum, weight) => sum + weight, 0);
}

/** Gives the value at a rank from 0. Ranks must not fall from one call to the next. */
function ranker({ values, weights }: Spread): (rank: number) => number {
  let index = 0;
  let below = 0;
  return (rank) => {
    while (index < values.length - 1 && below + weights[index] <= rank) below += weights[index++];
    return values[index];
  };
}

/** The two values around a quartile and the quarters of the way between them, as in Excel's QUARTILE.INC. */
export function quartile(spread: Spread, which: 1 | 2 | 3): { low: number; high: number; quarters: number } {
  const position = (Math.round(totalWeight(spread)) - 1) * which;
  const valueAt = ranker(spread);
  return {
    low: valueAt(Math.floor(position / 4)),
    high: valueAt(Math.ceil(position / 4)),
    quarters: position % 4,
  };
}
