// What the search page and its server say to each other.
import type { LineResult } from '../../../search/api.js';
import type { Content } from '../../../tools/tool.js';

/** The tools that the page may call, each with the names of its arguments. */
export type Offer = Partial<Record<string, string[]>>;

/** A tool's data or, where it has none, its content. */
export interface PageReply {
  data?: object;
  content?: Content[];
  isError?: boolean;
}

/** In UTF-16 units. */
export type Span = [start: number, end: number];

export interface MarkedLine extends LineResult {
  marks?: Span[];
}
