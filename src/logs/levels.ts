// Decides whether a plain log line reports an error: by its level if it has one, and else by its words.

/**
 * Every error line, plain or JSON, matches one of these, and the scanner skips all other lines; so each rule in this
 * folder that can make a line an error needs its part here. V8 runs them faster singly than joined into one.
 */
export const ERROR_HINTS = [
  /err(?:o|\b)|exception|traceback|fata|ftl\b|panic|fail|crit|severe|emerg|alert|seg(?:mentation )?fault|out of memory|stack/i,
  /"level": ?(?:[56]0|[0-3])\b/,
  /[EF](?:\d\d\d\d \d\d:|[ /](?<=\d ..)|[\] ](?<=\[..))/,
  /HTTP\/[\d.]+" 5\d\d /,
  /错误|严重|异常|失败/,
];

const SEVERE = 'error|erro|err|fatal|fata|ftl|critical|crit|severe|panic|dpanic|emerg|emergency|alert|fail';
const MILD =
  'trace|trce|trc|debug|debu|dbug|dbg|fine|finer|finest|verbose|vrb|info|inf|information|informational|notice|warn|warning|wrn';
export const LEVELS = `${SEVERE}|${MILD}`;

const SEVERE_NAME = new RegExp(`^(?:${SEVERE}|[ef]|5\\d\\d|错误|严重)$`, 'i');
const LEVEL_WORD = new RegExp(String.raw`\b(?:${LEVELS}|note|log)\b`, 'gi');
/** Levels that are no such word. */
const CODE = new RegExp(
  [
    String.raw`^([IWEF])(?=\d{4} \d\d:)`, // glog
    String.raw`^\d\d-\d\d [\d:. ]+ ([VDIWEF])[ /]`, // Android's logcat
    String.raw`^[\d-]+[T ]\d\d:[\d:.,+-]+ ([DIWEF]) `,
    String.raw`(?:^|[\d\]] )\[([DIWEF])(?:\]| \d)`,
    String.raw`\d:\d\d[\d.,]*\s+(错误|严重|警告|信息|调试)\s`,
    String.raw`HTTP/[\d.]+" (\d{3})(?= )`, // an access log's status
    String.raw`(错误|严重|警告|信息|调试)[:：\]】]`,
  ].join('|'),
);
/** What may stand before a word and after it, to set it apart as a field of the line. */
const FIELDS = [
  [/[[<(|\t【] *(?:\w+:)?$/, /^ *(?:[\]>|\t】]|: +\S+\])/], // [error], [php:error], | Error |
  [/\d[,;] $/, /^[,;] /],
  [/(?:^|\] )\w+\.$|^\w+(?:\.\w+)+ $/, /^: /], // Monolog's channel, and .NET's trace source
  [/(?:^|[,;])"?$/, /^"?(?:[,;]\S|[|\t])/],
  [/\d\)? \($/, /^\)/],
  [/ - $/, /^ +- /],
  [/(?:level|lvl|severity)"?(?:=|: ?)"?$/i, /^/],
  [/(?:^|[\d\]:] )$/, /^ ?:/], // main.c:3: error:
  [/ (?:kern|user|daemon|auth|authpriv|syslog|cron|mail|local\d)\.$/, /^:? /],
];
/** These start a sentence as often as they name a level. */
const EVERYDAY = /^(?:alert|fail|fine|finer|finest|note|log)$/i;
/** What dates and places a line: fields in brackets, the words of dates, and names with digits or punctuation. */
const HEADER =
  /\[[^\]]*\]|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[AP]M|UTC|GMT|[A-Z]{1,2}[SD]T)\b|(?<!\S)[A-Za-z]*[^A-Za-z\s]\S*/g;
const TIME = /\d:\d\d|\d{4}-\d\d-\d\d|^\[?\d{6}|^\[ *\d+\.\d+\]/;
/** A level stands before the message, after at most a time, a host and a thread. */
const LEVEL_WITHIN = 200;

const MENTION =
  /(?<![\w/.-]|\b(?:0|no|without) )(?:error|exception|fatal|panic|panicked|failed|failure|seg(?:mentation )?fault|out of memory)(?![\w/(]|\.\w|[=:] ?(?:0|nil|null|none|false)\b)|错误|异常|失败/i;
const EXCEPTION_NAME = /[a-zA-Z](?:Error|Exception)(?![\w(.])/;

export function isSevere(level: string): boolean {
  return SEVERE_NAME.test(level);
}

/** Whether a level's name is used as one, and is not a word of the message. */
function standsAsLevel(before: string, word: string, after: string): boolean {
  // MySQL writes `[Note]`, and PostgreSQL `LOG:`.
  if (/^(?:note|log)$/i.test(word)) return /^\[Note\]|^ LOG:/.test(before.slice(-1) + word + after);
  if (word === word.toUpperCase()) return true;
  if (FIELDS.some(([opens, closes]) => closes.test(after) && opens.test(before))) return true;
  if (EVERYDAY.test(word) || !/^(?::? (?!=)|$)/.test(after)) return false;
  // Docker Compose puts `web-1 | ` before each line.
  if (/^(?:npm |\S+ +\| )?$/.test(before)) return true;
  if (!/[\s\]]$/.test(before) || !(TIME.test(before) || /^(?:\[[^\]]*\] ?)+$/.test(before))) return false;
  // A host and a program may come first, if two signs show that no sentence has begun.
  const names = before.replace(HEADER, '').match(/\S+/g) ?? [];
  if (names.length === 0) return true;
  if (names.length > 2) return false;
  const signs = [
    /^[a-z]/.test(names[0]!),
    /^[A-Z]/.test(word),
    /^:? +[A-Z][a-z]/.test(after),
    after.startsWith('  '),
  ];
  return signs.filter(Boolean).length >= 2;
}

/**
 * The line's own level, which is the first: any later one is a word of its message.
 * `from` is where the message starts, once a prefix that only dates and places it is dropped.
 */
export function levelOf(line: string): { severe: boolean; from: number } | undefined {
  const head = line.slice(0, LEVEL_WITHIN);
  let word;
  LEVEL_WORD.lastIndex = 0;
  do word = LEVEL_WORD.exec(head);
  while (word && !standsAsLevel(head.slice(0, word.index), word[0], head.slice(LEVEL_WORD.lastIndex)));
  const before = head.slice(0, word?.index);
  const code = CODE.exec(before);
  if (code) return { severe: isSevere(code.findLast(Boolean)!), from: 0 };
  if (!word) return undefined;
  const shouted = word[0] === word[0].toUpperCase();
  const isPrefix = shouted && /\d:\d\d:\d\d/.test(before) && /[\s[]$/.test(before);
  return { severe: isSevere(word[0]), from: isPrefix ? before.lastIndexOf(' ') + 1 : 0 };
}

/** Whether the words speak of an error. `0 failed` and `/error.html` do not. */
export function mentionsError(text: string): boolean {
  return MENTION.test(text) || EXCEPTION_NAME.test(text);
}
