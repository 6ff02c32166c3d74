// Finds the template behind messages that differ in more than times, numbers and ids.

const ANY = '<*>';
/** Chinese has no spaces, so each of its characters is a token. */
const TOKEN = /<\*>|<time>|\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+|[^]/gu;
const NAME = String.raw`[^\s'"()[\],;]+`;

/** What is likely a value. A path keeps its first name, which tells one route or folder from another. */
const VALUE = new RegExp(
  [
    String.raw`([/\\][\w.-]{1,40}[/\\?])${NAME}`,
    String.raw`'(?<!\w')[^']*'|"(?<!\w")[^"\s]*"|\x60[^\x60]*\x60|“[^”]*”|「[^」]*」`,
    String.raw`(=)(?<!\b(?:msg|message|err|error|event|reason|code|level)=)${NAME}`,
    String.raw`( )(?<=\b(?:[Uu]ser(?:name)?|account|customer|tenant|host|file|key|table|queue|topic|for|from):? )${NAME}`,
  ].join('|'),
  'g',
);

/** The same for messages that differ only in what looks like values. */
export function shapeOf(pattern: string): string {
  return pattern.replace(VALUE, `$1$2$3${ANY}`);
}

/** For each word that may be a name, the pattern without it. The first words of a message say what it is about. */
export function withoutEachWord(pattern: string): string[] {
  const words = pattern.split(' ');
  const opens = (at: number): boolean =>
    !/\p{Ll}.*[\p{L}:]$|\p{Lo}/u.test(words[at - 1]) || words[at - 1] === 'to';
  return words.flatMap((word, at) =>
    at > 0 && (word.includes('/') || !opens(at)) ? words.with(at, '\n').join(' ') : [],
  );
}

/** Whether half the words of the shorter message are in the other. */
export function areAlike(a: string, b: string): boolean {
  const [few, many] = [a, b]
    .map((text): string[] => text.match(/\p{sc=Han}|(?:(?!\p{sc=Han})\p{L})+/gu) ?? [])
    .sort((x, y) => x.length - y.length);
  return 2 * few.filter((word) => many.includes(word)).length >= few.length;
}

function maskMiddle(a: string, b: string): string {
  if (a === b) return a;
  const [left, right] = [a, b].map((text): string[] => text.match(TOKEN) ?? []);
  const most = Math.min(left.length, right.length);
  let [head, tail] = [0, 0];
  while (head < most && left[head] === right[head]) head++;
  while (head + tail < most && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  return [...left.slice(0, head), ANY, ...left.slice(left.length - tail)].join('').replace(/(?:<\*>)+/g, ANY);
}

/** Whether a template already stands for a pattern. */
export function covers(template: string, pattern: string): boolean {
  const [first, ...rest] = template.split(ANY);
  const last = rest.pop();
  if (last === undefined) return template === pattern;
  let at = pattern.startsWith(first) ? first.length : -1;
  for (const part of rest) if (at >= 0 && (at = pattern.indexOf(part, at)) >= 0) at += part.length;
  return at >= 0 && at + last.length <= pattern.length && pattern.endsWith(last);
}

/** @example blend('GET /profile/ann failed', 'GET /profile/bob failed') === 'GET /profile/<*> failed' */
export function blend(a: string, b: string, separators = [' | ', ' ']): string {
  if (a === b || separators.length === 0) return maskMiddle(a, b);
  const [separator, ...finer] = separators;
  const [left, right] = [a.split(separator), b.split(separator)];
  if (left.length !== right.length) return maskMiddle(a, b);
  return left.map((part, at) => blend(part, right[at], finer)).join(separator);
}
