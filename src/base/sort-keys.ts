// What lets the lists of several roots be merged into one order.

/** Compared number by number, the higher first. Equal keys leave results in path order. */
export type SortKey = number[];

export interface MergeRequest {
  sort_keys?: boolean;
}

export interface Mergeable {
  /** On request, one for each result. Null keeps a result with the one before it. */
  sort_keys?: (SortKey | null)[];
}

/** Negative when `a` comes first. */
export function compareKeys(a: SortKey, b: SortKey): number {
  const at = a.findIndex((value, index) => value !== (b[index] ?? value));
  return at < 0 ? 0 : b[at] - a[at];
}
