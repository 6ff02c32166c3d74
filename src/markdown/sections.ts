// Finds a section by its title as people type it: in any case, without markup, as an anchor, or only in part.
import type { Heading } from './outline.js';

const exactly = (title: string): string =>
  title
    .trim()
    .replace(/^#+\s+/, '')
    .toLowerCase();
const lettersOf = (title: string): string =>
  title
    .replace(/\]\([^()\]]*\)/g, '')
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}]/gu, '')
    .toLowerCase();

/** From strict to lenient. */
const TESTS: ((wanted: string) => (title: string) => boolean)[] = [
  (wanted) => (title) => exactly(title) === exactly(wanted),
  (wanted) => (title) => lettersOf(wanted) !== '' && lettersOf(title) === lettersOf(wanted),
  (wanted) => (title) => lettersOf(wanted) !== '' && lettersOf(title).includes(lettersOf(wanted)),
];

/** The headings that fit `query` best. It is a title, `Parent > Title`, or `L12` for the heading on that line. */
export function findSections(headings: Heading[], query: string): Heading[] {
  const onLine = headings.filter(({ line }) => query === `L${line}`);
  if (onLine.length > 0) return onLine;
  for (const test of TESTS) {
    for (const path of new Set([[query], query.split(' > ')])) {
      const [own, ...above] = path.map(test).reverse();
      const found = headings.filter((heading) => own(heading.title) && liesUnder(heading, above));
      if (found.length > 0) return found;
    }
  }
  return [];
}

/** `tests` name ancestors from the nearest up, and may skip some. */
function liesUnder(heading: Heading, tests: ((title: string) => boolean)[]): boolean {
  let passed = 0;
  for (let above = heading.parent; above && passed < tests.length; above = above.parent) {
    if (tests[passed](above.title)) passed++;
  }
  return passed === tests.length;
}
