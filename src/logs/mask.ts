// Masks what differs between two reports of the same thing: times, numbers and ids.

const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d\b| [AP]M\b)?`;
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const DATE = String.raw`\d{4}[-/]\d\d?[-/]\d\d?[T ]|${MONTH} +\d\d?,?(?: \d{4})? |\d\d[-/ ]${MONTH}[-/ ]\d{4}[: ]`;
const TIME = new RegExp(String.raw`\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:${DATE})?${CLOCK}`, 'g');

const VALUE = new RegExp(
  `(?<![a-zA-Z\\d])(?:${[
    String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`,
    String.raw`[\w.+-]{1,64}@[a-z][\w-]*\.[a-z.]+\b`,
    String.raw`[a-f]{8,}\b`,
    String.raw`[a-zA-Z]*\d[a-zA-Z\d]*(?:[.,]\d+[a-zA-Z]*)*`,
  ].join('|')})`,
  'g',
);
/** `user17` and `worker3` keep their word. One made of hexadecimal letters alone is likelier part of an id. */
const NUMBERED_WORD = /^(?![a-fA-F]+\d)([A-Z]?[a-z]+|[A-Z]+)\d+$/;

/**
 * Numbers and ids share one mask, since a hexadecimal id is now and then all digits.
 *
 * @example mask('12:00:01 order 7f3a failed after 30ms') === 'order <*> failed after <*>'
 */
export function mask(message: string): string {
  return message
    .replace(TIME, '<time>')
    .replace(VALUE, (value) => `${NUMBERED_WORD.exec(value)?.[1] ?? ''}<*>`)
    .replace(/^\s*\[?<time>\]?,?|\s\s+|[^\S ]/g, ' ')
    .trim();
}
