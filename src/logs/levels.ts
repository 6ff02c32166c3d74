// Decides whether a plain log line reports an error: by its level if it has one, and else by its words.

/**
 * Every error line, plain or JSON, matches one of these, and the scanner skips all other lines; so each rule in this
 * folder that can make a line an error needs its part here. V8 runs them faster singly than joined into one.
 */
export const ERROR_HINTS = [
  /err(?:or|\b)|exception|traceback|fatal|ftl\b|panic|fail|crit|severe|emerg|alert|seg(?:mentation )?fault|out of memory|stack/i,
  /"level": ?(?:[56]0|[0-3])\b/,
  /[EF]\d\d\d\d \d\d:/,
  /\d [EF][ /]/,
  /HTTP\/[\d.]+" 5\d\d /,
  /错误|严重|异常|失败/,
];

const SEVERE = 'error|err|fatal|ftl|critical|crit|severe|panic|dpanic|emerg|emergency|alert|fail';
const MILD = 'trace|debug|dbug|dbg|fine|verbose|info|inf|information|notice|warn|warning|wrn';
export const LEVELS = `${SEVERE}|${MILD}`;

const SEVERE_NAME = new RegExp(`^(?:${SEVERE}|[ef]|5\\d\\d|错误|严重)$`, 'i');
const SHOUTED = new RegExp(String.raw`\b(${LEVELS.toUpperCase()})\b`);
const MARKED = new RegExp(
  [
    String.raw`[[<|\t] ?(?:\w+:)?(${LEVELS}) *[\]>|\t]`, // [error], [php:error], | error |
    String.raw`\b(?:level|lvl|severity)="?(${LEVELS})\b`,
    String.raw`(?:^|[\d\]:] )(${LEVELS}) ?:`, // main.c:3: error:
    String.raw`^([iwef])(?=\d{4} \d\d:)`, // glog
    String.raw`^\d\d-\d\d [\d:. ]+ ([vdiwef])[ /]`, // Android's logcat
    String.raw`HTTP/[\d.]+" (\d{3})(?= )`, // an access log's status
    String.raw`(错误|严重|警告|信息|调试)[:：\]】]`,
  ].join('|'),
  'i',
);
/** A level stands before the message, after at most a time, a host and a thread. */
const LEVEL_WITHIN = 200;

const MENTION =
  /(?<![\w/.-]|\b(?:0|no|without) )(?:error|exception|fatal|panic|panicked|failed|failure|seg(?:mentation )?fault|out of memory)(?![\w/(]|\.\w|[=:] ?(?:0|nil|null|none|false)\b)|错误|异常|失败/i;
const EXCEPTION_NAME = /[a-zA-Z](?:Error|Exception)(?![\w(.])/;

export function isSevere(level: string): boolean {
  return SEVERE_NAME.test(level);
}

/** The line's level. `from` is where the message starts, once a prefix that only dates and places it is dropped. */
export function levelOf(line: string): { severe: boolean; from: number } | undefined {
  const head = line.slice(0, LEVEL_WITHIN);
  const shouted = SHOUTED.exec(head);
  const marked = MARKED.exec(shouted ? head.slice(0, shouted.index) : head);
  if (marked) return { severe: isSevere(marked.findLast(Boolean)!), from: 0 };
  if (!shouted) return undefined;
  const isPrefix = /\d:\d\d:\d\d/.test(head.slice(0, shouted.index)) && /[\s[]/.test(head[shouted.index - 1]);
  return { severe: isSevere(shouted[1]), from: isPrefix ? head.lastIndexOf(' ', shouted.index) + 1 : 0 };
}

/** Whether the words speak of an error. `0 failed` and `/error.html` do not. */
export function mentionsError(text: string): boolean {
  return MENTION.test(text) || EXCEPTION_NAME.test(text);
}
